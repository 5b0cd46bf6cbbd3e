#include "hpcrun/runtime/process.hpp"

#include <sys/resource.h>
#include <sys/utsname.h>

#include <cerrno>

#include "hpcrun/base/small_file.hpp"
#include "hpcrun/store/heap_history.hpp"

namespace plumbline::run {
namespace {

using measurement::ChunkType;
using measurement::Unit;

constinit Dictionary process_dictionary;

rusage own_usage() {
  rusage usage{};
  sys(SYS_getrusage, RUSAGE_SELF, &usage);
  return usage;
}

uint64_t peak_memory(const rusage& usage) { return usage.ru_maxrss * 1024; }

// The measurement file and its indexes are in memory too, and are left out. This is called before they grow,
// so their size has not changed since the last call.
void raise_peak_memory(Process& self, uint64_t peak) {
  const uint64_t programs = peak - std::min(peak, self.file.bytes_in_memory() + index_memory.most);
  self.header().peak_resident_bytes = std::max(self.header().peak_resident_bytes, programs);
}

uint64_t find_clock_domain(std::string_view host) {
  auto boot = start_of_file<128>("/proc/sys/kernel/random/boot_id");
  if (boot.size() == 0) boot << host;
  char space[64] = {};
  sys(SYS_readlinkat, AT_FDCWD, "/proc/self/ns/time", space, sizeof space);
  return hash_combine(content_hash(boot.c_str(), boot.size()), content_hash(space, sizeof space));
}

measurement::Header describe(const Process& self, bool is_forked) {
  const Settings& settings = self.settings;
  measurement::Header header{};
  header.machine = arch::kMachine;
  header.flags = (is_forked ? measurement::kForked : 0) | (settings.traces ? measurement::kTraced : 0) |
                 (settings.unwinder == UnwinderChoice::kCheck ? measurement::kChecksUnwinder : 0) |
                 (self.placement.may_be_reordered ? measurement::kMayBeReordered : 0) |
                 (self.has_mpi ? measurement::kHasMpi : 0);
  header.job = settings.job;
  header.launch = settings.launch;
  header.launch_time = settings.launch_time;
  header.spawn = settings.spawn;
  header.rank = self.placement.rank;
  header.ranks = self.placement.ranks;
  header.process_fraction = settings.process_fraction;
  header.pid = self.pid;
  header.parent_pid = sys(SYS_getppid);
  utsname system{};
  sys(SYS_uname, &system);
  std::memcpy(header.host, system.nodename, sizeof header.host - 1);
  header.clock_domain = find_clock_domain(header.host);
  header.start_time = now();
  header.start_realtime = read_clock(CLOCK_REALTIME);
  return header;
}

}  // namespace

constinit Process process{{process_dictionary}};

void Process::define_sampled_metrics() {
  for (const Event& event : settings.sampled()) {
    const bool is_real_time = event.kind == Event::Kind::kRealTime;
    const MetricRole role = !event.is_time() ? MetricRole::kUntold
                            : is_real_time   ? MetricRole::kWallTime
                                             : MetricRole::kCpuTime;
    const MetricId metric = metrics.define(
        {event.name,
         role,
         {event.is_time() ? Unit::kNanoseconds : Unit::kCount, measurement::kSampled, event.period}});
    if (is_real_time) real_time_metric = metric;
    if (event.kind == Event::Kind::kCpuTime && cpu_time_metric == kNoMetric) cpu_time_metric = metric;
  }
  if (cpu_time_metric != kNoMetric && metrics[cpu_time_metric].record.is_time()) {
    system_time_metric =
        metrics.define({"System time (sec)", MetricRole::kSystemTime, metrics[cpu_time_metric].record});
  }
  sampled_metric_count = metrics.size();
}

void Process::define_gil_metrics() {
  gil_wait_metric = metrics.define({"GIL wait (sec)", MetricRole::kGilWait, {Unit::kNanoseconds}});
  gil_blame_metric = metrics.define({"GIL blame (sec)", MetricRole::kGilBlame, {Unit::kNanoseconds}});
  sampled_metric_count = metrics.size();
}

int Process::open_file(bool is_forked) {
  const measurement::Header first = describe(*this, is_forked);
  inherited_peak_memory = peak_memory(own_usage());
  file.before_growth = index_memory.before_rise = nullptr;
  index_memory.most = index_memory.now.load();
  heap_history = nullptr;
  // A pid comes again after exec, and in later runs.
  int error = EEXIST;
  for (uint64_t number = 0; error == EEXIST; ++number) {
    error =
        file.create(Path(folder.view(), "/", first.host, "-", first.pid, "-", number, measurement::kSuffix),
                    settings.store, first, settings.file_mode);
  }
  if (error != 0) return error;
  file.before_growth = index_memory.before_rise = [] { process.update_memory_use(); };
  if (!metrics.write_to(file)) return ENOSPC;
  file.add(ChunkType::kCommand, 1, argument_count, command.view(), {}, 1);
  file.add(ChunkType::kHost, 1, openmp_setting_count, bytes_of(settings.host), openmp_settings.view());
  return 0;
}

void Process::complete_header() {
  update_memory_use();
  if (header().peak_resident_bytes == 0) {
    const auto status = start_of_file<2048>("/proc/thread-self/status");
    raise_peak_memory(*this, status.number_after("\nVmHWM:").value_or(0) * 1024);
  }
  const auto io = start_of_file<160>("/proc/self/io");
  if (const std::optional<uint64_t> written = io.number_after("wchar:"))
    header().bytes_transferred_plus_one = io.number_after("rchar:").value_or(0) + *written + 1;
  header().transfer_calls = io.number_after("syscr:").value_or(0) + io.number_after("syscw:").value_or(0);
}

void Process::update_memory_use() {
  const rusage usage = own_usage();
  header().minor_faults = usage.ru_minflt;
  header().major_faults = usage.ru_majflt;
  if (peak_memory(usage) > inherited_peak_memory) raise_peak_memory(*this, peak_memory(usage));
}

void Process::note_heap(uint64_t bytes) {
  header().peak_heap_bytes = std::max(header().peak_heap_bytes, bytes);
  if (!heap_history) {
    measurement::Chunk* chunk = file.add(ChunkType::kHeap, 1, 0, {}, {}, sizeof *heap_history);
    if (!chunk) return;
    heap_history = reinterpret_cast<measurement::HeapHistory*>(chunk + 1);
  }
  add_to_history(*heap_history, now() - header().start_time, bytes);
}

void Process::note_mpi_library() {
  if (has_mpi.exchange(true) || !is_measured()) return;
  std::atomic_ref(header().flags) |= measurement::kHasMpi;
  file.save();
}

}  // namespace plumbline::run

#include "hpcrun/runtime/process.hpp"

#include <sys/resource.h>
#include <sys/utsname.h>

#include <cerrno>

#include "hpcrun/base/small_file.hpp"

namespace plumbline::run {
namespace {

using measurement::ChunkType;
using measurement::Unit;

struct CallMetricDescription {
  uint8_t calls;
  const char* name;
  Unit unit;
  uint32_t flags = 0;
};

// In the order of CallMetric.
constexpr CallMetricDescription kCallMetrics[] = {
    {kMpiCalls, "MPI calls", Unit::kCount},
    {kMpiCalls, "MPI time (sec)", Unit::kNanoseconds},
    {kMpiCalls, "MPI bytes sent", Unit::kBytes},
    {kIoCalls, "IO bytes read", Unit::kBytes},
    {kIoCalls, "IO bytes written", Unit::kBytes},
    {kIoCalls, "IO time (sec)", Unit::kNanoseconds},
    {kMemoryCalls, "Bytes allocated", Unit::kBytes},
    {kMemoryCalls, "Bytes leaked", Unit::kBytes, measurement::kCanFall},
};

uint64_t peak_memory() {
  rusage usage{};
  sys(SYS_getrusage, RUSAGE_SELF, &usage);
  return usage.ru_maxrss * 1024;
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
                 (loadmap::has_mpi() ? measurement::kHasMpi : 0);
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

measurement::Metric* add_metric(Process& self, const measurement::Metric& metric, std::string_view name) {
  measurement::Chunk* chunk =
      self.file.add(ChunkType::kMetric, ++self.metric_count, 0, bytes_of(metric), name, 1);
  return chunk ? reinterpret_cast<measurement::Metric*>(chunk + 1) : nullptr;
}

bool add_metrics(Process& self) {
  self.metric_count = self.traced_metric = 0;
  for (const Event& event : self.settings.sampled()) {
    const bool is_time = event.kind != Event::Kind::kCounter;
    measurement::Metric* metric = add_metric(
        self, {is_time ? Unit::kNanoseconds : Unit::kCount, measurement::kSampled, event.period}, event.name);
    if (!metric) return false;
    self.sampled_metrics[self.metric_count - 1] = metric;
    if (is_time && self.traced_metric == 0) self.traced_metric = self.metric_count;
  }
  self.traced_metric = self.settings.traces ? std::max(self.traced_metric, 1U) : 0;

  for (size_t index = 0; index < std::size(kCallMetrics); ++index) {
    const CallMetricDescription& metric = kCallMetrics[index];
    if (!(self.settings.calls & metric.calls)) continue;
    if (!add_metric(self, {metric.unit, metric.flags, 0}, metric.name)) return false;
    self.call_metrics[index] = self.metric_count;
  }
  return true;
}

}  // namespace

constinit Process process;
constinit Dictionary dictionary;

int Process::open_file(bool is_forked) {
  const measurement::Header first = describe(*this, is_forked);
  inherited_peak_memory = peak_memory();
  // A pid comes again after exec, and in later runs.
  int error = EEXIST;
  for (uint64_t number = 0; error == EEXIST; ++number) {
    error =
        file.create(Path(folder.view(), "/", first.host, "-", first.pid, "-", number, measurement::kSuffix),
                    settings.store, first, settings.file_mode);
  }
  if (error != 0) return error;
  if (!add_metrics(*this)) return ENOSPC;
  file.add(ChunkType::kCommand, 1, argument_count, command.view(), {}, 1);
  return 0;
}

void Process::find_own_peak_memory() {
  if (header().peak_resident_bytes != 0) return;
  constexpr char kField[] = "\nVmHWM:";
  const auto status = start_of_file<2048>("/proc/thread-self/status");
  const char* field = std::strstr(status.c_str(), kField);
  if (!field) return;
  uint64_t kibibytes = 0;
  std::from_chars(field + std::strcspn(field, "0123456789"), status.view().end(), kibibytes);
  header().peak_resident_bytes = kibibytes * 1024;
}

void Process::refresh_header() {
  if (const uint64_t peak = peak_memory(); peak > inherited_peak_memory) header().peak_resident_bytes = peak;
  if (loadmap::has_mpi()) std::atomic_ref(header().flags) |= measurement::kHasMpi;
}

}  // namespace plumbline::run

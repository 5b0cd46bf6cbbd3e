#include "hpcrun/runtime/process.hpp"

#include <sys/resource.h>
#include <sys/utsname.h>

#include <cerrno>
#include <optional>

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

// The number after `name` in a file of /proc.
template <size_t kCapacity>
std::optional<uint64_t> field_of(const Text<kCapacity>& text, const char* name) {
  const char* field = std::strstr(text.c_str(), name);
  if (!field) return std::nullopt;
  uint64_t number = 0;
  std::from_chars(field + std::strcspn(field, "0123456789"), text.view().end(), number);
  return number;
}

// The file is in memory too, but is not the program's. It has had its size since the last call.
void raise_peak_memory(Process& self, uint64_t peak) {
  const uint64_t programs = peak - std::min(peak, self.file.bytes_in_memory());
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
    const bool is_time = event.is_time();
    measurement::Metric* metric = add_metric(
        self, {is_time ? Unit::kNanoseconds : Unit::kCount, measurement::kSampled, event.period}, event.name);
    if (!metric) return false;
    self.sampled_metrics[self.metric_count - 1] = metric;
    if (is_time && self.traced_metric == 0) self.traced_metric = self.metric_count;
  }
  self.cpu_time_metric = self.settings.metric_of(Event::Kind::kCpuTime);
  self.real_time_metric = self.settings.metric_of(Event::Kind::kRealTime);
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
  file.before_growth = nullptr;
  // A pid comes again after exec, and in later runs.
  int error = EEXIST;
  for (uint64_t number = 0; error == EEXIST; ++number) {
    error =
        file.create(Path(folder.view(), "/", first.host, "-", first.pid, "-", number, measurement::kSuffix),
                    settings.store, first, settings.file_mode);
  }
  if (error != 0) return error;
  file.before_growth = [] { process.refresh_header(); };
  if (!add_metrics(*this)) return ENOSPC;
  file.add(ChunkType::kCommand, 1, argument_count, command.view(), {}, 1);
  return 0;
}

void Process::complete_header() {
  refresh_header();
  if (header().peak_resident_bytes == 0) {
    const auto status = start_of_file<2048>("/proc/thread-self/status");
    raise_peak_memory(*this, field_of(status, "\nVmHWM:").value_or(0) * 1024);
  }
  const auto io = start_of_file<128>("/proc/self/io");
  if (const std::optional<uint64_t> written = field_of(io, "wchar:"))
    header().bytes_transferred_plus_one = field_of(io, "rchar:").value_or(0) + *written + 1;
}

void Process::refresh_header() {
  if (const uint64_t peak = peak_memory(); peak > inherited_peak_memory) raise_peak_memory(*this, peak);
  if (loadmap::has_mpi()) std::atomic_ref(header().flags) |= measurement::kHasMpi;
}

}  // namespace plumbline::run

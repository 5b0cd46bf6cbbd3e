#include "hpcrun/settings/new_file.hpp"

#include <sys/utsname.h>

#include <cerrno>

#include "hpcrun/arch/arch.hpp"
#include "hpcrun/base/small_file.hpp"

namespace plumbline::run {
namespace {

uint64_t find_clock_domain(std::string_view host) {
  auto boot = start_of_file<128>("/proc/sys/kernel/random/boot_id");
  if (boot.size() == 0) boot << host;
  char space[64] = {};
  sys(SYS_readlinkat, AT_FDCWD, "/proc/self/ns/time", space, sizeof space);
  return hash_combine(content_hash(boot.c_str(), boot.size()), content_hash(space, sizeof space));
}

}  // namespace

bool is_chosen(const Settings& settings, const Placement& placement, long pid) {
  const uint64_t share = settings.chosen_per_billion;
  if (const int32_t rank = placement.rank; rank >= 0) {
    const auto chosen_up_to = [&](uint64_t last) { return last * share / Settings::kBillion; };
    return rank == 0 || chosen_up_to(rank) > chosen_up_to(rank - 1);
  }
  return hash_combine(hash_combine(settings.launch, pid), 0) % Settings::kBillion < share;
}

measurement::Header new_header(const Settings& settings, const Placement& placement, long pid) {
  measurement::Header header{};
  header.machine = arch::kMachine;
  header.flags = (settings.traces ? measurement::kTraced : 0) |
                 (settings.unwinder == UnwinderChoice::kCheck ? measurement::kChecksUnwinder : 0) |
                 (placement.may_be_reordered ? measurement::kMayBeReordered : 0);
  header.job = settings.job;
  header.launch = settings.launch;
  header.launch_time = settings.launch_time;
  header.spawn = settings.spawn;
  header.rank = placement.rank;
  header.ranks = placement.ranks;
  header.process_fraction = settings.process_fraction;
  header.pid = pid;
  utsname system{};
  sys(SYS_uname, &system);
  std::memcpy(header.host, system.nodename, sizeof header.host - 1);
  header.clock_domain = find_clock_domain(header.host);
  header.start_time = now();
  header.start_realtime = read_clock(CLOCK_REALTIME);
  return header;
}

int create_file(MeasurementFile& file, std::string_view folder, const Settings& settings,
                const measurement::Header& header, const char* suffix) {
  // A pid comes again after exec, and in later runs.
  int error = EEXIST;
  for (uint64_t number = 0; error == EEXIST; ++number) {
    error = file.create(Path(folder, "/", header.host, "-", header.pid, "-", number, suffix), settings.store,
                        header, settings.file_mode);
  }
  return error;
}

std::tuple<MetricId, MetricId, MetricId> define_sampled_metrics(const Settings& settings,
                                                                MetricTable& metrics) {
  using measurement::Unit;
  MetricId cpu_time{}, system_time{}, real_time{};
  for (const Event& event : settings.sampled()) {
    const bool is_real_time = event.kind == Event::Kind::kRealTime;
    const MetricRole role = !event.is_time() ? MetricRole::kUntold
                            : is_real_time   ? MetricRole::kWallTime
                                             : MetricRole::kCpuTime;
    const MetricId metric = metrics.define(
        {event.name,
         role,
         {event.is_time() ? Unit::kNanoseconds : Unit::kCount, measurement::kSampled, event.period}});
    if (is_real_time) real_time = metric;
    if (event.kind == Event::Kind::kCpuTime && cpu_time == kNoMetric) cpu_time = metric;
  }
  if (cpu_time != kNoMetric && metrics[cpu_time].record.is_time()) {
    system_time = metrics.define({"System time (sec)", MetricRole::kSystemTime, metrics[cpu_time].record});
  }
  return {cpu_time, system_time, real_time};
}

}  // namespace plumbline::run

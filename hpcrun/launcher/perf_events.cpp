#include "hpcrun/launcher/perf_events.hpp"

#include <strings.h>
#include <unistd.h>

#include <cerrno>
#include <charconv>

#include "hpcrun/base/small_file.hpp"
#include "hpcrun/launcher/core_kinds.hpp"
#include "hpcrun/sources/perf_attributes.hpp"

namespace plumbline::run {
namespace {

struct Generic {
  const char* name;
  const char* other_name;
  uint32_t type;
  uint64_t config;
  const char* description;
};

constexpr uint32_t kHardware = PERF_TYPE_HARDWARE, kSoftware = PERF_TYPE_SOFTWARE;

// clang-format off
constexpr Generic kGeneric[] = {
    {"page-faults", "faults", kSoftware, PERF_COUNT_SW_PAGE_FAULTS, "page faults"},
    {"minor-faults", "", kSoftware, PERF_COUNT_SW_PAGE_FAULTS_MIN, "page faults served from memory"},
    {"major-faults", "", kSoftware, PERF_COUNT_SW_PAGE_FAULTS_MAJ, "page faults that needed I/O"},
    {"context-switches", "cs", kSoftware, PERF_COUNT_SW_CONTEXT_SWITCHES, "times a thread left its core"},
    {"cpu-migrations", "migrations", kSoftware, PERF_COUNT_SW_CPU_MIGRATIONS, "moves to another core"},
    {"alignment-faults", "", kSoftware, PERF_COUNT_SW_ALIGNMENT_FAULTS, "accesses that the kernel realigned"},
    {"emulation-faults", "", kSoftware, PERF_COUNT_SW_EMULATION_FAULTS, "instructions that it emulated"},
    {"task-clock", "", kSoftware, PERF_COUNT_SW_TASK_CLOCK, "nanoseconds on a core"},
    {"cpu-clock", "", kSoftware, PERF_COUNT_SW_CPU_CLOCK, "nanoseconds on a core, by its own clock"},
    {"cycles", "cpu-cycles", kHardware, PERF_COUNT_HW_CPU_CYCLES, "processor cycles"},
    {"instructions", "", kHardware, PERF_COUNT_HW_INSTRUCTIONS, "instructions retired"},
    {"cache-references", "", kHardware, PERF_COUNT_HW_CACHE_REFERENCES, "accesses to the last cache"},
    {"cache-misses", "", kHardware, PERF_COUNT_HW_CACHE_MISSES, "misses in the last cache"},
    {"branches", "branch-instructions", kHardware, PERF_COUNT_HW_BRANCH_INSTRUCTIONS, "branches retired"},
    {"branch-misses", "", kHardware, PERF_COUNT_HW_BRANCH_MISSES, "branches mispredicted"},
    {"bus-cycles", "", kHardware, PERF_COUNT_HW_BUS_CYCLES, "bus cycles"},
    {"ref-cycles", "", kHardware, PERF_COUNT_HW_REF_CPU_CYCLES, "cycles at the nominal frequency"},
    {"stalled-cycles-frontend", "idle-cycles-frontend", kHardware, PERF_COUNT_HW_STALLED_CYCLES_FRONTEND,
     "cycles with nothing to issue"},
    {"stalled-cycles-backend", "idle-cycles-backend", kHardware, PERF_COUNT_HW_STALLED_CYCLES_BACKEND,
     "cycles with nothing to retire"},
};
// clang-format on

// In the order of the kernel's numbers.
constexpr const char* kCaches[] = {"L1-dcache", "L1-icache", "LLC", "dTLB", "iTLB", "branch", "node"};
constexpr const char* kCacheResults[][2] = {
    {"loads", "load-misses"}, {"stores", "store-misses"}, {"prefetches", "prefetch-misses"}};

bool is_software(const Counter& counter, std::initializer_list<uint64_t> configs) {
  return counter.type == kSoftware && std::ranges::count(configs, counter.config) > 0;
}

bool is_clock(const Counter& counter) {
  return is_software(counter, {PERF_COUNT_SW_TASK_CLOCK, PERF_COUNT_SW_CPU_CLOCK});
}

long kernel_setting(const std::string& name) {
  return std::strtol(start_of_file<32>(("/proc/sys/kernel/" + name).c_str()).c_str(), nullptr, 10);
}

std::string explain(int error, const Counter& counter, uint32_t rate) {
  const long most_paranoid = happens_in_kernel(counter) ? 1 : 2;
  if (error == EACCES || error == EPERM || error == ENOSYS) {
    const long paranoid = kernel_setting("perf_event_paranoid");
    const std::string setting = "kernel.perf_event_paranoid is " + std::to_string(paranoid);
    if (paranoid > most_paranoid) return setting + ", and must be at most " + std::to_string(most_paranoid);
    return "perf events are forbidden here, by a container or a security policy (" + setting + ")";
  }
  if (error == EINVAL && rate > kernel_setting("perf_event_max_sample_rate")) {
    return "the rate is above kernel.perf_event_max_sample_rate";
  }
  if (error == EOPNOTSUPP) return "its counter cannot interrupt on this machine";
  if (error == ENOENT || error == ENODEV || error == EINVAL)
    return "this processor or virtual machine has no such counter";
  return std::string("the kernel refuses it: ") + std::strerror(error);
}

CounterEvent on_all_cores(CounterEvent event) {
  std::vector<Counter> twins = twins_of(event.counters.front());
  // A kind of core may lack the event, and an old kernel lets no generic event name a PMU.
  std::erase_if(twins, [](const Counter& twin) { return !find_obstacle({"", "", {twin}}).empty(); });
  if (!twins.empty()) event.counters = std::move(twins);
  return event;
}

}  // namespace

std::vector<CounterEvent> generic_perf_events() {
  std::vector<CounterEvent> events;
  for (const Generic& event : kGeneric)
    events.push_back({event.name, event.description, {{event.type, 1, event.config}}});
  for (uint64_t cache = 0; cache < std::size(kCaches); ++cache) {
    for (uint64_t operation = 0; operation < std::size(kCacheResults); ++operation) {
      for (const uint64_t misses : {0, 1}) {
        events.push_back({std::string(kCaches[cache]) + "-" + kCacheResults[operation][misses],
                          "",
                          {{PERF_TYPE_HW_CACHE, 1, cache | operation << 8 | misses << 16}}});
      }
    }
  }
  return events;
}

std::optional<CounterEvent> find_perf_event(const std::string& name) {
  for (CounterEvent& event : generic_perf_events()) {
    if (strcasecmp(event.name.c_str(), name.c_str()) == 0) return on_all_cores(std::move(event));
  }
  for (const Generic& event : kGeneric) {
    if (!name.empty() && strcasecmp(event.other_name, name.c_str()) == 0) {
      return on_all_cores({event.other_name, event.description, {{event.type, 1, event.config}}});
    }
  }
  uint64_t code = 0;
  const char* end = name.data() + name.size();
  const bool is_raw =
      name.size() > 1 && name[0] == 'r' && std::from_chars(&name[1], end, code, 16).ptr == end;
  return is_raw ? std::optional(CounterEvent{name, "", {{PERF_TYPE_RAW, 1, code}}}) : std::nullopt;
}

bool happens_in_kernel(const Counter& counter) {
  return is_software(counter, {PERF_COUNT_SW_CONTEXT_SWITCHES, PERF_COUNT_SW_CPU_MIGRATIONS});
}

uint64_t default_period(const Counter& counter) {
  // The kernel's events come in bursts, which a period that adapts to a rate follows too late.
  if (counter.type != kSoftware || is_clock(counter)) return 0;
  return is_software(counter, {PERF_COUNT_SW_PAGE_FAULTS, PERF_COUNT_SW_PAGE_FAULTS_MIN}) ? 37 : 3;
}

uint64_t shortest_period(const Counter& counter) { return is_clock(counter) ? kSecond / kHighestRate : 1; }

std::string find_obstacle(const CounterEvent& event, uint64_t period, uint32_t rate) {
  if (!event.obstacle.empty()) return event.obstacle;
  for (const Counter& counter : event.counters) {
    perf_event_attr attributes =
        perf_attributes(counter, happens_in_kernel(counter), period || rate ? period : kSecond, rate);
    const long descriptor = sys(SYS_perf_event_open, &attributes, 0, -1, -1, PERF_FLAG_FD_CLOEXEC);
    if (failed(descriptor)) return explain(static_cast<int>(-descriptor), counter, rate);
    close(static_cast<int>(descriptor));
  }
  return {};
}

}  // namespace plumbline::run

#include "hpcrun/launcher/events.hpp"

#include <strings.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <charconv>
#include <numeric>

#include "hpcrun/launcher/failure.hpp"
#include "hpcrun/launcher/gpu_plugins.hpp"
#include "hpcrun/launcher/papi_events.hpp"
#include "hpcrun/launcher/perf_events.hpp"
#include "hpcrun/sources/perf_attributes.hpp"

namespace plumbline::run {
namespace {

constexpr uint32_t kDefaultRate = 200;
constexpr uint64_t kLongestPeriod = uint64_t{1} << 48;
constexpr char kSeeList[] = "`prof-run -L` lists the events that work here.";

// NAME, NAME@PERIOD or NAME@fRATE.
struct Request {
  explicit Request(const std::string& words) : text(words), name(words.substr(0, words.rfind('@'))) {
    if (name.size() == text.size()) return;
    const char* digits = text.c_str() + name.size() + 1;
    const bool is_rate = *digits == 'f' || *digits == 'F';
    const char* end = text.c_str() + text.size();
    uint64_t number = 0;
    if (std::from_chars(digits + is_rate, end, number).ptr != end || number == 0 || number > kLongestPeriod) {
      throw Failure(
          "\"" + text + "\" has no valid period or rate.",
          "Write a whole number above 0: " + name + "@5000 for a period, or " + name + "@f200 for a rate.");
    }
    if (is_rate && number > kHighestRate) throw too_frequent();
    is_rate ? rate = number : period = number;
  }

  Failure too_frequent() const {
    return {"\"" + text + "\" would leave the program no time to run.",
            "Ask for at most " + std::to_string(kHighestRate) + " samples a second."};
  }

  std::string text;
  std::string name;
  uint64_t period = 0;
  uint32_t rate = 0;
};

size_t edit_distance(std::string_view from, std::string_view to) {
  std::vector<size_t> row(to.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (const unsigned char letter : from) {
    size_t diagonal = row[0]++;
    for (size_t at = 1; at <= to.size(); ++at) {
      const size_t replaced =
          diagonal + (std::tolower(letter) != std::tolower(static_cast<unsigned char>(to[at - 1])));
      diagonal = row[at];
      row[at] = std::min({replaced, row[at] + 1, row[at - 1] + 1});
    }
  }
  return row.back();
}

Failure unknown_event(const std::string& name) {
  if (!papi().obstacle().empty() &&
      (strncasecmp(name.c_str(), "PAPI_", 5) == 0 || name.find(':') != std::string::npos)) {
    return {name + " cannot be measured: " + papi().obstacle() + ".", kSeeList};
  }
  std::vector<std::pair<size_t, std::string>> known;
  const auto consider = [&](const std::string& other) {
    known.emplace_back(edit_distance(name, other), other);
  };
  for (const BuiltInEvent& event : kBuiltInEvents) consider(event.name);
  for (const CounterEvent& event : generic_perf_events()) consider(event.name);
  std::ranges::for_each(papi().preset_names(), consider);
  std::ranges::for_each(papi().native_names(), consider);
  std::ranges::stable_sort(known, {}, [](const auto& entry) { return entry.first; });
  return {"There is no event \"" + name + "\". The nearest names are " + known[0].second + ", " +
              known[1].second + " and " + known[2].second + ".",
          kSeeList};
}

Event named_event(Event::Kind kind, const std::string& name) {
  Event event{kind};
  if (name.size() >= sizeof event.name) {
    throw Failure("The name " + name + " is too long.",
                  "Use one of under " + std::to_string(sizeof event.name) + " letters.");
  }
  name.copy(event.name, name.size());
  return event;
}

Event time_event(const BuiltInEvent& clock, const Request& request) {
  Event event = named_event(clock.kind, std::string(clock.name) + " (sec)");
  event.period =
      request.period ? request.period * 1000 : kSecond / (request.rate ? request.rate : kDefaultRate);
  event.has_default_rate = !request.period && !request.rate;
  if (event.period < kSecond / kHighestRate) throw request.too_frequent();
  return event;
}

Event counter_event(const Request& request) {
  std::optional<CounterEvent> found = find_perf_event(request.name);
  if (!found) found = papi().find(request.name);
  if (!found) throw unknown_event(request.name);

  Event event = named_event(Event::Kind::kCounter, found->name);
  if (!found->counters.empty()) {
    const Counter& first = found->counters.front();
    event.period = request.period || request.rate ? request.period : default_period(first);
    event.rate = event.period ? 0 : request.rate ? request.rate : kDefaultRate;
    event.happens_in_kernel = happens_in_kernel(first);
    // A sample wakes a thread that waits for a lock. Going back to sleep must not cause the next.
    if (event.happens_in_kernel && event.period == 1) event.period = 2;
    if (event.period != 0 && event.period < shortest_period(first)) throw request.too_frequent();
    if (event.happens_in_kernel && event.rate != 0) {
      throw Failure(found->name + " cannot be sampled at a rate.",
                    "Give it a period, as in " + found->name + "@10.");
    }
  }
  if (const std::string obstacle = find_obstacle(*found, event.period, event.rate); !obstacle.empty()) {
    throw Failure(found->name + " cannot be measured: " + obstacle + ".",
                  std::string("CPUTIME always works. ") + kSeeList);
  }
  event.counter_count = found->counters.size();
  std::ranges::copy(found->counters, event.counters);
  // Of the software events, only the clocks have no period of their own.
  const Counter& only = event.counters[0];
  if (event.counter_count == 1 && only.type == PERF_TYPE_SOFTWARE && default_period(only) == 0) {
    event.kind = Event::Kind::kCpuTime;
    if (event.period == 0) event.period = kSecond / event.rate;
  }
  return event;
}

// A later request for the same event replaces the earlier.
void add_sampled(const Event& event, Settings& settings) {
  size_t at = 0;
  while (at < settings.event_count && strcasecmp(settings.events[at].name, event.name) != 0) ++at;
  if (at == Settings::kMaxEvents) {
    throw Failure("There are too many events.",
                  "Sample at most " + std::to_string(Settings::kMaxEvents) + " in one run.");
  }
  settings.events[at] = event;
  if (at == settings.event_count) ++settings.event_count;
}

void add_event(const Request& request, Settings& settings, std::set<std::string>& counted) {
  const auto* built_in = std::ranges::find_if(kBuiltInEvents, [&](const BuiltInEvent& event) {
    return strcasecmp(event.name, request.name.c_str()) == 0;
  });
  if (built_in == std::end(kBuiltInEvents)) return add_sampled(counter_event(request), settings);
  if (!built_in->counted) return add_sampled(time_event(*built_in, request), settings);
  if (request.period || request.rate) {
    throw Failure(request.name + " counts calls, and has no period or rate.",
                  "Write -e " + request.name + ".");
  }
  counted.insert(built_in->counted);
}

// A filter may answer a call by killing the caller, so a child makes it.
bool seccomp_lets_perf_pass() {
  const perf_event_attr attributes = perf_attributes(kTaskClock, false, kSecond, 0);
  // This child sends no SIGCHLD, which the measured program would inherit.
  const long child = sys(SYS_clone, 0, nullptr);
  if (child == 0) {
    prctl(PR_SET_DUMPABLE, 0);
    _exit(failed(sys(SYS_perf_event_open, &attributes, 0, -1, -1, 0)));
  }
  int status = 0;
  return !failed(child) && waitpid(static_cast<pid_t>(child), &status, __WALL) == child && status == 0;
}

}  // namespace

std::set<std::string> add_events(const std::vector<std::string>& requests, Settings& settings) {
  std::set<std::string> counted;
  for (const std::string& request : requests) add_event(Request(request), settings, counted);
  settings.counts_mpi = counted.erase("mpi") > 0;  // Its wrappers are in the sampler itself.
  settings.counts_gpu = counted.erase("gpu") > 0;
  if (settings.counts_gpu) add_gpu_plugins(counted);
  if (settings.event_count == 0) add_event(Request("CPUTIME"), settings, counted);
  const bool is_above_tick = std::ranges::any_of(settings.sampled(), [](const Event& event) {
    return event.kind == Event::Kind::kCpuTime && event.period < tick_length();
  });
  settings.has_seccomp = prctl(PR_GET_SECCOMP) > 0;
  settings.forbids_perf = (is_above_tick || settings.has_seccomp) && !obstacle_to_high_rates().empty();
  settings.is_limited_to_tick = is_above_tick && settings.forbids_perf;
  return counted;
}

std::string obstacle_to_high_rates() {
  if (prctl(PR_GET_SECCOMP) > 0 && !seccomp_lets_perf_pass())
    return "a seccomp filter forbids perf events here";
  return find_obstacle({"", "", {kTaskClock}});
}

}  // namespace plumbline::run

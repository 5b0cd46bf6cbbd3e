#include <cstdio>
#include <map>
#include <utility>

#include "hpcrun/launcher/events.hpp"
#include "hpcrun/launcher/gpu_plugins.hpp"
#include "hpcrun/launcher/papi_events.hpp"
#include "hpcrun/launcher/perf_events.hpp"

namespace plumbline::run {
namespace {

constexpr size_t kListWidth = 100;

using NamesByObstacle = std::map<std::string, std::vector<std::string>>;

void print_event(const std::string& name, const std::string& description) {
  std::printf("  %-*s%s\n", description.empty() ? 0 : 28, name.c_str(), description.c_str());
}

void print_working(const char* heading, const std::vector<CounterEvent>& events, NamesByObstacle& others) {
  for (const CounterEvent& event : events) {
    if (const std::string obstacle = find_obstacle(event); !obstacle.empty()) {
      others[obstacle].push_back(event.name);
      continue;
    }
    if (heading) std::printf("\n%s\n", std::exchange(heading, nullptr));
    print_event(event.name, event.description);
  }
}

std::vector<CounterEvent> papi_events_named(const std::vector<std::string>& names) {
  std::vector<CounterEvent> events;
  for (const std::string& name : names) {
    CounterEvent event = papi().find(name).value_or(CounterEvent{name, "", {}, "PAPI cannot encode it"});
    // Most native events are a family, of which one member has to be named.
    if (event.obstacle.ends_with(name)) event.obstacle = "it needs a unit mask (see papi_native_avail)";
    events.push_back(std::move(event));
  }
  return events;
}

void print_wrapped(const std::vector<std::string>& names) {
  std::string line = " ";
  for (const std::string& name : names) {
    if (line.size() + 1 + name.size() > kListWidth) std::puts(std::exchange(line, " ").c_str());
    line += " " + name;
  }
  std::puts(line.c_str());
}

}  // namespace

void print_event_list() {
  std::puts("Events that work here");
  for (const BuiltInEvent& event : kBuiltInEvents) {
    const bool works =
        event.name != std::string_view("GPU") || std::ranges::any_of(kGpuPlugins, &GpuPlugin::is_built);
    if (event.description && works) print_event(event.name, event.description);
  }
  NamesByObstacle others;
  for (const GpuPlugin& plugin : kGpuPlugins) {
    if (!plugin.is_built())
      others[std::string("this Plumbline was built without ") + plugin.headers].push_back(
          std::string("GPU, for ") + plugin.title);
  }
  print_working("perf events that work here", generic_perf_events(), others);
  if (const std::string& obstacle = papi().obstacle(); obstacle.empty()) {
    print_working("PAPI presets that work here", papi_events_named(papi().preset_names()), others);
    print_working("PAPI native events that work here", papi_events_named(papi().native_names()), others);
  } else {
    others[obstacle].emplace_back("all PAPI presets and native events");
  }
  if (const std::string obstacle = obstacle_to_high_rates(); !obstacle.empty()) {
    others[obstacle].push_back("CPUTIME above " + std::to_string(kSecond / tick_length()) + " Hz");
  }
  for (const auto& [obstacle, names] : others) {
    std::printf("\nNot available: %s\n", obstacle.c_str());
    print_wrapped(names);
  }
}

}  // namespace plumbline::run

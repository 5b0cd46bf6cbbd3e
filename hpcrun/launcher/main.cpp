// prof-run checks all that it can, and then becomes the program, with the sampler preloaded.
#include <unistd.h>

#include <cerrno>
#include <cstdlib>

#include "hpcrun/launcher/event_list.hpp"
#include "hpcrun/launcher/events.hpp"
#include "hpcrun/launcher/installation.hpp"
#include "hpcrun/launcher/launch.hpp"
#include "hpcrun/launcher/options.hpp"
#include "hpcrun/launcher/output.hpp"
#include "hpcrun/launcher/program.hpp"
#include "hpcrun/settings/preload_list.hpp"

namespace plumbline::run {
namespace {

[[noreturn]] void become_program(Options& options) {
  Settings& settings = options.settings;
  const std::set<std::string> plugins = add_events(options.events, settings);
  check_program(options.command[0]);
  const std::string preload = with_sanitizer_first(options.command[0], preload_list(plugins, settings));
  const Placement placement = find_placement(environ);
  identify_launch(placement, settings);

  const bool speaks_for_job = placement.rank <= 0;
  if (const std::optional<std::string> folder = prepare_folder(options.output)) {
    store_vdso(*folder).copy(settings.vdso_name, sizeof settings.vdso_name - 1);
    settings.file_mode = measurement_mode(*folder, options.command[0]);
    setenv(kOutputVariable, folder->c_str(), 1);
    setenv(kSettingsVariable, encode(settings).c_str(), 1);
    setenv(kPreloadVariable, preload.c_str(), 1);
  } else if (speaks_for_job) {
    say("There is no room for " + options.output +
        " (a full disk or a quota), so the program runs unmeasured.");
  }
  if (settings.is_limited_to_tick && speaks_for_job) {
    say("CPUTIME is sampled at the kernel's tick, " + std::to_string(kSecond / tick_length()) +
        " Hz: " + obstacle_to_high_rates() + ".");
  }
  execvp(options.command[0], options.command);
  throw cannot_run(options.command[0], errno);
}

}  // namespace
}  // namespace plumbline::run

int main(int argc, char** argv) {
  using namespace plumbline::run;
  try {
    Options options = parse_options(argc, argv);
    switch (options.action) {
      case Options::Action::kRun: become_program(options);
      case Options::Action::kListEvents: print_event_list(); break;
      case Options::Action::kHelp: std::fputs(kUsage, stdout); break;
      case Options::Action::kVersion: std::puts("prof-run (Plumbline) " PLUMBLINE_VERSION); break;
    }
    return 0;
  } catch (const Failure& failure) {
    say(failure.what());
    return failure.status;
  } catch (const std::exception& error) {
    say(error.what());
    return Failure::kOurs;
  }
}

// The command line of prof-run.
#include <getopt.h>
#include <strings.h>

#include <cmath>
#include <cstdlib>

#include "hpcrun/launcher/events.hpp"
#include "hpcrun/launcher/failure.hpp"
#include "hpcrun/launcher/launch.hpp"

namespace plumbline::run {
namespace {

const char kUsage[] = R"(Usage: [mpiexec -n N] prof-run [OPTION]... [--] PROGRAM [ARG]...
       prof-run [OPTION]... -p PID
Runs PROGRAM, and samples the call paths of all its threads and children.

  -e, --event EVENT[@PERIOD|@fHZ]  what to measure; repeatable. The default is CPUTIME.
                                   PERIOD is in microseconds for a time, and otherwise a count.
  -t, --trace                      keep every sample's time, and with -e MPI every call and message
  -o, --output DIR                 the measurement folder (default: measurements)
  -f, --process-fraction F         measure only this share of processes: 0.1 or 1/10
  -ds, --delay-sampling            start paused, until the program calls prof_start()
      --start-after SECONDS        measure only from this long after the start,
      --duration SECONDS           and only for this long
      --unwinder NAME              own (the default), libunwind, or check to compare the two
  -p, --pid PID                    measure a running process, until it ends, --duration or Ctrl-C
      --outside                    sample from outside the process, as is done for a static program
  -L, --list-events                show the events that work here, and why others do not
  -h, --help                       show this help
  -V, --version                    show the version

PROF_STORE=mapped or checkpoint overrides the choice of storage.
The exit status is the program's; or 125 for an error of prof-run's, 126 if the program
cannot be run, and 127 if it is not found.

Examples:
  mpiexec -n 8 prof-run ./app input.dat      where does the CPU time go?
  prof-run -e REALTIME -t ./app              wall time, waiting included, with a timeline
  prof-run -e MPI -e IO -e MEMORY ./app      exact calls and bytes beside the samples
  prof-run -e cycles -e PAPI_L2_TCM@100000 ./app
Then: prof-analyze measurements/
)";

Failure usage_failure(const std::string& problem) {
  return {problem, "Run `prof-run --help` for the usage."};
}

template <typename Value>
Value choose(const char* what, const char* word,
             std::initializer_list<std::pair<const char*, Value>> choices) {
  std::string names;
  for (const auto& [name, value] : choices) {
    if (strcasecmp(word, name) == 0) return value;
    names += names.empty() ? name : std::string(", ") + name;
  }
  throw Failure(std::string(what) + " cannot be \"" + word + "\".", "Use one of: " + names + ".");
}

double parse_fraction(const char* text) {
  char* end = nullptr;
  double fraction = std::strtod(text, &end);
  if (*end == '/') fraction /= std::strtod(end + 1, &end);
  if (*end != '\0' || !(fraction > 0 && fraction <= 1)) {
    throw Failure(std::string("\"") + text + "\" is not a share of processes.",
                  "Give -f a number above 0 and up to 1, such as 0.1 or 1/10.");
  }
  return fraction;
}

// In nanoseconds.
uint64_t parse_seconds(const char* flag, const char* text, double least) {
  char* end = nullptr;
  const double seconds = std::strtod(text, &end);
  if (end == text || (*end != '\0' && std::string_view(end) != "s") || !(seconds >= least && seconds < 1e9)) {
    throw Failure(std::string(flag) + " cannot be \"" + text + "\".",
                  "Give it a number of seconds, such as 2.5.");
  }
  return std::llround(seconds * 1e9);
}

long parse_pid(const char* text) {
  char* end = nullptr;
  const long pid = std::strtol(text, &end, 10);
  if (*end != '\0' || pid <= 0 || pid > INT32_MAX)
    throw Failure(std::string("\"") + text + "\" is not a process id.",
                  "Give -p one number, as ps shows it.");
  return pid;
}

void read_variables(Settings& settings) {
  if (const char* store = std::getenv("PROF_STORE"); store && *store) {
    settings.store = choose<StoreMode>(
        "PROF_STORE", store, {{"mapped", StoreMode::kMapped}, {"checkpoint", StoreMode::kCheckpoint}});
  }
  if (const char* loadmap = std::getenv("PROF_LOADMAP"); loadmap && *loadmap) {
    settings.uses_find_object =
        choose<bool>("PROF_LOADMAP", loadmap, {{"find-object", true}, {"link-map", false}});
  }
}

void obey_command_line(int argc, char** argv) {
  constexpr int kUnwinder = 256, kDelay = 257, kStartAfter = 258, kDuration = 259, kOutside = 260;
  static const option kLong[] = {{"event", required_argument, nullptr, 'e'},
                                 {"trace", no_argument, nullptr, 't'},
                                 {"output", required_argument, nullptr, 'o'},
                                 {"process-fraction", required_argument, nullptr, 'f'},
                                 {"delay-sampling", no_argument, nullptr, kDelay},
                                 {"unwinder", required_argument, nullptr, kUnwinder},
                                 {"list-events", no_argument, nullptr, 'L'},
                                 {"help", no_argument, nullptr, 'h'},
                                 {"start-after", required_argument, nullptr, kStartAfter},
                                 {"duration", required_argument, nullptr, kDuration},
                                 {"pid", required_argument, nullptr, 'p'},
                                 {"outside", no_argument, nullptr, kOutside},
                                 {"version", no_argument, nullptr, 'V'},
                                 {}};
  Options options;
  bool lists_events = false;
  Settings& settings = options.settings;
  // "+" stops at the program's name. To getopt, -ds is -d with the value "s".
  for (int word = 1, flag = 0; (flag = getopt_long(argc, argv, "+:e:to:f:d::p:LhV", kLong, nullptr)) != -1;
       word = optind) {
    if (flag == 'd') flag = optarg && std::string_view(optarg) == "s" ? kDelay : '?';
    switch (flag) {
      case 'e': options.events.emplace_back(optarg); break;
      case 't': settings.traces = true; break;
      case 'o': options.output = optarg; break;
      case 'f':
        settings.process_fraction = parse_fraction(optarg);
        settings.chosen_per_billion = std::ceil(settings.process_fraction * Settings::kBillion);
        break;
      case kDelay: settings.starts_paused = true; break;
      case kStartAfter: settings.start_after = parse_seconds("--start-after", optarg, 0); break;
      case kDuration: settings.duration = parse_seconds("--duration", optarg, 1e-9); break;
      case kUnwinder:
        settings.unwinder = choose<UnwinderChoice>("--unwinder", optarg,
                                                   {{"own", UnwinderChoice::kOwn},
                                                    {"libunwind", UnwinderChoice::kLibunwind},
                                                    {"check", UnwinderChoice::kCheck}});
        break;
      case 'p': options.pid = parse_pid(optarg); break;
      case kOutside: options.is_outside = true; break;
      case 'L': lists_events = true; break;
      case 'h': std::fputs(kUsage, stdout); return;
      case 'V': std::puts("prof-run (Plumbline) " PLUMBLINE_VERSION); return;
      case ':': throw usage_failure(std::string(argv[word]) + " needs a value.");
      default: throw usage_failure(std::string(argv[word]) + " is not an option.");
    }
  }
  read_variables(settings);
  if (lists_events) return print_event_list();
  if (options.pid != 0 && optind != argc)
    throw usage_failure("-p measures a running process, and takes no program.");
  if (options.pid != 0) become_sampler(options);
  if (optind == argc) throw usage_failure("No program was named.");
  options.command = argv + optind;
  become_program(options);
}

}  // namespace
}  // namespace plumbline::run

int main(int argc, char** argv) {
  using namespace plumbline::run;
  try {
    obey_command_line(argc, argv);
    return 0;
  } catch (const Failure& failure) {
    say(failure.what());
    return failure.status;
  } catch (const std::exception& error) {
    say(error.what());
    return Failure::kOurs;
  }
}

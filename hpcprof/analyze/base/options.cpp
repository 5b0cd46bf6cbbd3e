#include "hpcprof/analyze/base/options.hpp"

#include <algorithm>
#include <boost/program_options.hpp>

#include "libcommon/support/command.hpp"

namespace plumbline::analyze {
namespace {

constexpr int kMaxThreads = 1024;

constexpr Help kHelp{
    "Usage: [mpiexec -n N] prof-analyze [OPTION]... MEASUREMENTS...\n"
    "Turns what prof-run measured into a database, and prints its summary.\n",
    "Examples:\n"
    "  prof-analyze measurements/                   the newest run, into ./database\n"
    "  prof-analyze --run 1 -o first measurements/  an earlier run\n"
    "  prof-analyze node*/measurements              one run, from each node's own disk\n"
    "  prof-analyze -R /build=$HOME/app measurements/\n"
    "                                               sources and binaries that have moved\n"
    "  mpiexec -n 16 prof-analyze measurements/     a large run, on several nodes\n"};

}  // namespace

Options parse_options(int argc, const char* const* argv) {
  namespace po = boost::program_options;
  using Words = std::vector<std::string>;
  Options options;
  const auto set_threads = [&](int count) {
    if (count < 1 || count > kMaxThreads) {
      throw usage_error("-j takes a number of threads from 1 to " + std::to_string(kMaxThreads) + ".");
    }
    options.threads = count;
  };
  const auto set_output = [&](const std::string& folder) {
    if (folder.empty()) throw usage_error("-o takes the name of a folder.");
    options.output = folder;
  };
  Words structures;
  Words rewrites;
  Words folders;
  po::options_description description("Options");
  auto add = description.add_options();
  add("output,o", po::value<std::string>()->value_name("DIR")->notifier(set_output),
      "where to write the database (default: database)");
  add("force", po::bool_switch(&options.force), "replace an earlier database");
  add("run",
      po::value<std::string>()->value_name("ID")->notifier([&](const std::string& id) { options.run = id; }),
      "which run of several; they count from 1 (default: the newest)");
  add("jobs,j", po::value<int>()->value_name("N")->notifier(set_threads),
      "threads (default: all allowed cores)");
  add("alone", "analyse in this one process, whatever the launcher's variables say");
  add("structure,S", po::value(&structures)->value_name("FILE"), "a file from prof-struct; repeatable");
  add("replace-path,R", po::value(&rewrites)->value_name("OLD=NEW"), "rewrite a path prefix; repeatable");
  add("include,I", po::value(&folders)->value_name("DIR"),
      "look here too for sources and binaries; repeatable");
  add("no-source", po::bool_switch(&options.no_source), "put no source text in the database or its page");
  add("no-report", po::bool_switch(&options.no_report), "make only the database: no page and no summary");

  const Words measurements = parse_command_line(argc, argv, kHelp, description);
  if (measurements.empty()) throw usage_error("Name the folder of measurements.");
  options.measurements.assign(measurements.begin(), measurements.end());
  options.structure_files.assign(structures.begin(), structures.end());
  options.search_folders.assign(folders.begin(), folders.end());
  options.rewrites = parse_rewrites(rewrites);
  return options;
}

bool asks_to_be_alone(int argc, const char* const* argv) {
  const std::vector<std::string_view> words(argv, argv + argc);
  const auto end = std::ranges::find(words, "--");
  return std::find(words.begin(), end, "--alone") != end;
}

}  // namespace plumbline::analyze

#include <unistd.h>

#include <csignal>
#include <cstdio>

#include "hpcprof/analyze/analysis.hpp"
#include "hpcprof/document/document.hpp"
#include "hpcprof/viewer/page.hpp"
#include "hpcprof/views/views.hpp"
#include "libcommon/support/command.hpp"
#include "libcommon/support/open_file.hpp"

namespace plumbline::analyze {
namespace {

// Of several copies, only the first answers --help or complains.
std::optional<Options> read_command_line(int argc, char** argv, const Launch& launch) {
  if (launch.rank == 0) return parse_options(argc, argv);
  try {
    return std::freopen("/dev/null", "w", stdout) ? parse_options(argc, argv) : std::optional<Options>();
  } catch (const Error&) {
    return std::nullopt;
  }
}

// The summary has the notes too, but whoever sends that elsewhere must still hear of trouble with the input.
void warn_of_input(const database::RunFacts& run) {
  if (isatty(STDOUT_FILENO) && isatty(STDERR_FILENO)) return;
  for (const database::Note& note : run.notes) {
    if (note.kind <= database::Note::Kind::kBinary) warn(note.text);
  }
}

// Writes the page, and returns what `prof-report DATABASE` shows. The two share most of their work.
report::Document report_on(const std::filesystem::path& database, unsigned threads) {
  const report::Run run(database);
  const report::Metric& metric = run.choose_metric({});
  const report::Findings findings = find_problems(run);
  write_file(database / report::viewer::kPageName, report::viewer::make_page(run, findings, metric, threads));
  return report::summary_with({run, metric, report::all_views().front().text_rows, true}, findings);
}

void run_analysis(const Options& options, const Launch& launch) {
  // Passing `ulimit -f` should be an error like any full disk.
  std::signal(SIGXFSZ, SIG_IGN);
  std::optional<report::Document> summary;
  {
    Team team(launch, options.threads);
    std::optional<Staging> staging;  // It must outlast the writing of every rank.
    team.run([&] {
      std::string folder;
      if (team.is_root()) folder = staging.emplace(options).folder();
      team.broadcast(folder);
      const Input input = survey(options, team);
      const Readers readers = find_readers(input, Workplace(folder).parent, team);
      const auto [run, provenance] = analyze(input, options, Workplace(folder), team);
      if (!team.is_root()) return;
      summary = report_on(Workplace(folder).database, team.threads());
      report::add_further_steps(*summary, staging->commit(readers, provenance));
      warn_of_input(run);
    });
  }
  if (summary) report::print_text(*summary);
}

}  // namespace
}  // namespace plumbline::analyze

int main(int argc, char** argv) {
  using namespace plumbline::analyze;
  return plumbline::run_command("prof-analyze", [&] {
    const Launch launch = asks_to_be_alone(argc, argv) ? Launch() : Launch::detect();
    const std::optional<Options> options = read_command_line(argc, argv, launch);
    if (options) run_analysis(*options, launch);
  });
}

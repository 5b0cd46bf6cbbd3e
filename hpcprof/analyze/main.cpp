#include <unistd.h>

#include <csignal>
#include <cstdio>

#include "hpcprof/analyze/analysis.hpp"
#include "hpcprof/analyze/base/heap.hpp"
#include "hpcprof/document/document.hpp"
#include "hpcprof/viewer/page.hpp"
#include "hpcprof/views/views.hpp"
#include "libcommon/support/command.hpp"
#include "libcommon/support/open_file.hpp"
#include "libcommon/support/parallel.hpp"

namespace plumbline::analyze {
namespace {

// Of several copies, only the first answers --help or complains.
std::optional<Options> read_command_line(int argc, char** argv, const Copy& copy) {
  if (copy.index == 0) return parse_options(argc, argv);
  try {
    return std::freopen("/dev/null", "w", stdout) ? parse_options(argc, argv) : std::optional<Options>();
  } catch (const Error&) {
    return std::nullopt;
  }
}

// The summary has these notes too, but it may have been redirected.
void warn_of_input(std::span<const database::Note> notes) {
  if (isatty(STDOUT_FILENO) && isatty(STDERR_FILENO)) return;
  for (const database::Note& note : notes) {
    if (note.kind <= database::Note::Kind::kBinary) warn(note.text);
  }
}

// Writes the page, and returns what `prof-report DATABASE` shows. The two share most of their work.
report::Document report_on(const std::filesystem::path& database, unsigned threads) {
  const report::Run run(database);
  const report::Metric& metric = run.choose_metric({});
  const auto read_values = [&] {
    for (const report::Metric& each : run.metrics()) {
      if (each.has_cost) run.values().by_context(each);
    }
  };
  report::Findings findings;
  side_by_side(threads, {[&] { findings = find_problems(run); }, read_values});

  report::Document summary;
  const auto write_page = [&] {
    write_file(database / report::viewer::kPageName,
               report::viewer::make_page(run, findings, metric, threads));
  };
  const auto summarise = [&] {
    summary = report::summary_with({run, metric, report::all_views().front().text_rows, true}, findings);
  };
  side_by_side(threads, {write_page, summarise});
  return summary;
}

void run_analysis(const Options& options, const Copy& copy) {
  // Passing `ulimit -f` should be an error like any full disk.
  std::signal(SIGXFSZ, SIG_IGN);
  keep_large_lists_out_of_heap();
  std::optional<report::Document> summary;
  {
    Workers workers(copy, options.threads);
    std::optional<Destination> destination;  // It must outlast the writing of every worker.
    workers.run([&] {
      std::string draft;
      if (workers.is_root()) draft = destination.emplace(options).draft();
      workers.broadcast(draft);
      const auto [notes, provenance] = analyze(options, draft, workers);
      if (!workers.is_root()) return;
      give_back_holes();
      if (!options.no_report) summary = report_on(draft, workers.threads());
      const std::filesystem::path database = destination->commit(provenance, report::viewer::kPageName);
      if (summary) report::add_further_steps(*summary, database);
      warn_of_input(notes);
    });
  }
  if (summary) report::print_text(*summary);
}

}  // namespace
}  // namespace plumbline::analyze

int main(int argc, char** argv) {
  using namespace plumbline::analyze;
  return plumbline::run_command("prof-analyze", [&] {
    const Copy copy = asks_to_be_alone(argc, argv) ? Copy() : Copy::detect();
    const std::optional<Options> options = read_command_line(argc, argv, copy);
    if (options) run_analysis(*options, copy);
  });
}

#include <algorithm>

#include <deque>
#include <iostream>

#include "hpcprof/report/options.hpp"
#include "hpcprof/report/passing_database.hpp"
#include "hpcprof/viewer/page.hpp"
#include "libcommon/support/command.hpp"

namespace plumbline::report {
namespace {

// The runs of some databases, under one selection.
class OpenRuns {
 public:
  OpenRuns(const std::vector<std::string>& databases, const Selection& selection) {
    for (const std::string& database : databases) runs.push_back(&owned_.emplace_back(database, selection));
  }

  Runs runs;

 private:
  std::deque<Run> owned_;
};

Request make_request(const Run& run, const Options& options, const View& view) {
  using enum View::Metrics;
  if (options.metrics.size() > 1 && view.metrics == kOne)
    throw usage_error(options.command +
                      " shows one metric. top-down, bottom-up, flat, loops, source, regions, processes and "
                      "table show several.");
  std::vector<Formula> columns;
  const auto add = [&](Formula formula) {
    if (std::ranges::count(columns, formula.name(), &Formula::name) == 0)
      columns.push_back(std::move(formula));
  };
  for (const std::string& name : options.metrics) add(run.choose_formula(name));
  if (options.metrics.empty()) {
    add(Formula(run.choose_metric({})));
    if (view.metrics != kOne) std::ranges::for_each(run.definitions(), add);
  }
  const Formula& first = columns.front();
  const Metric& metric =
      view.metrics == kAny && !run.is_metric(first) ? first.first_input() : run.choose_metric(first.name());
  const bool is_text = options.format == Format::kText;
  return {run,
          metric,
          options.top.value_or(is_text ? view.text_rows : view.data_rows),
          is_text && !options.top,
          columns,
          !options.metrics.empty()};
}

std::string selection_text(const Runs& runs, const Runs& later) {
  const std::string first = runs.front()->selection_text();
  const std::string second = later.empty() ? first : later.front()->selection_text();
  const auto or_all = [](const std::string& text) { return text.empty() ? "All of the run." : text; };
  return first == second ? first : "Before. " + or_all(first) + " After. " + or_all(second);
}

void print(Document document, const Options& options, const std::string& selection) {
  document.set("selection", selection.empty() ? Cell() : selection);
  if (!options.table.empty()) document.main_table = options.table;
  if (!selection.empty())
    document.parts.insert(document.parts.begin(),
                          Prose{.lines = {{.text = selection, .tone = Tone::kWarning}}});
  switch (options.format) {
    case Format::kText: return print_text(document);
    case Format::kJson: return print_json(document);
    case Format::kCsv: print_csv(document);
  }
  if (!selection.empty()) warn(selection);
}

void export_comparison(const Options& options, Runs runs, const Runs& later, const Metric& metric,
                       const std::string& selection) {
  const std::string page = options.command == "diff"
                               ? viewer::make_diff_page(runs, later, metric, options.scaling, selection)
                               : viewer::make_scaling_page(runs, metric, options.scaling, selection);
  runs.insert(runs.end(), later.begin(), later.end());
  exports::export_page(page, runs, options.output);
}

void obey(const Options& options) {
  const OpenRuns open(options.databases, options.selection),
      later(options.later_databases, options.later_selection);
  const Run& run = *open.runs.front();
  const std::string selection = selection_text(open.runs, later.runs);
  const auto view = std::ranges::find(all_views(), options.command, &View::name);
  const Request request = make_request(
      run, options, view != all_views().end() ? *view : View{.text_rows = 15, .data_rows = 1000});

  std::string failure;
  if (options.command == "export") {
    exports::export_run(*options.export_format, {run, request.metric, options.output});
    if (!selection.empty()) warn(selection);
  } else if (options.export_format) {
    export_comparison(options, open.runs, later.runs, request.metric, selection);
  } else if (options.command == "diff") {
    print(diff_view(request, {open.runs, later.runs, options.scaling, options.fail_above}, failure), options,
          selection);
  } else if (options.command == "scaling") {
    print(scaling_view(request, open.runs, options.scaling), options, selection);
  } else {
    print(options.grouping ? flat_view_by(request, *options.grouping) : view->make(request), options,
          selection);
  }
  if (!failure.empty() && std::cout.flush()) throw Error(failure, {}, Error::Kind::kGateFailed);
}

}  // namespace
}  // namespace plumbline::report

int main(int argc, char** argv) {
  using namespace plumbline::report;
  return plumbline::run_command("prof-report", [&] {
    Options options = parse_options(argc, argv);
    std::optional<PassingDatabase> passing;
    if (options.command == "stacks" && PassingDatabase::is_needed_for(options.databases.front()))
      options.databases = {passing.emplace(options.databases.front()).path()};
    obey(options);
  });
}

#include <algorithm>

#include "hpcprof/report/options.hpp"
#include "hpcprof/views/views.hpp"
#include "libcommon/support/command.hpp"

namespace plumbline::report {
namespace {

Document make_document(const Options& options) {
  const Run run(options.databases.front(), options.selection);
  const bool is_text = options.format == Format::kText;
  const auto request = [&](size_t text_rows, size_t data_rows) {
    return Request{run, run.choose_metric(options.metric),
                   options.top.value_or(is_text ? text_rows : data_rows), is_text && !options.top};
  };
  if (options.command == "diff") {
    return diff_view(request(15, 1000), Run(options.databases.back(), options.selection), options.scaling);
  }
  const View& view = *std::ranges::find(all_views(), options.command, &View::name);
  return view.make(request(view.text_rows, view.data_rows));
}

void export_database(const Options& options) {
  const Run run(options.databases.front(), options.selection);
  exports::export_run(*options.export_format, {run, run.choose_metric(options.metric), options.output});
}

void show_report(const Options& options) {
  Document document = make_document(options);
  if (!options.table.empty()) document.main_table = options.table;
  switch (options.format) {
    case Format::kText: return print_text(document);
    case Format::kJson: return print_json(document);
    case Format::kCsv: return print_csv(document);
  }
}

}  // namespace
}  // namespace plumbline::report

int main(int argc, char** argv) {
  using namespace plumbline::report;
  return plumbline::run_command("prof-report", [&] {
    const Options options = parse_options(argc, argv);
    options.export_format ? export_database(options) : show_report(options);
  });
}

#include "hpcprof/export/export.hpp"

#include <csignal>

#include "hpcprof/export/destination.hpp"
#include "hpcprof/export/output.hpp"
#include "hpcprof/query/source_lines.hpp"
#include "hpcprof/viewer/page.hpp"
#include "libcommon/support/parallel.hpp"

namespace plumbline::report::exports {
namespace {

void write_html(const Request& request) {
  Output out(request.path);
  out << viewer::make_page(request.run, find_problems(request.run), request.metric, allowed_cores());
}

// The files of the database that an export is made from.
std::vector<std::filesystem::path> inputs_of(const Format& format, const Run& run) {
  std::vector<std::filesystem::path> inputs = run.files();
  if (format.write != write_html) return inputs;
  for (const database::Meta::File& file : run.contexts().files) {
    if (const auto copy = file.copy.empty() ? std::nullopt : source_copy(run, file)) inputs.push_back(*copy);
  }
  return inputs;
}

void write_in_place(const std::filesystem::path& path, Format::Shape shape,
                    std::span<const std::filesystem::path> inputs,
                    const std::function<void(const std::filesystem::path& draft)>& write) {
  std::signal(SIGXFSZ, SIG_IGN);  // Passing `ulimit -f` should be an error like any full disk.
  const Destination destination(path, shape);
  try {
    write(destination.draft());
    destination.commit(inputs);
  } catch (const std::system_error& error) {
    throw destination.failure(error.code());
  }
}

}  // namespace

std::span<const Format> all_formats() {
  using enum Format::Shape;
  static constexpr Format kFormats[] = {
      {"html", "the page, as report.html in a database is", kFile, write_html},
      {"folded", "one line for each stack, for flame graph tools", kFile, write_folded},
      {"pprof", "all metrics by source line, for pprof", kFile, write_pprof},
      {"speedscope", "stacks and their costs, for speedscope", kFile, write_speedscope},
      {"perfetto", "the trace as Chrome's JSON, for Perfetto", kFile, write_perfetto},
      {"otf2", "the trace as a folder, for Vampir and other OTF2 readers", kFolder, write_otf2},
      {"paraver", "the trace as a folder, for Paraver", kFolder, write_paraver},
  };
  return kFormats;
}

void export_run(const Format& format, const Request& request) {
  const auto write = [&](const std::filesystem::path& draft) {
    format.write({request.run, request.metric, draft});
  };
  write_in_place(request.path, format.shape, inputs_of(format, request.run), write);
}

void export_page(const std::string& page, std::span<const Run* const> runs,
                 const std::filesystem::path& path) {
  std::vector<std::filesystem::path> inputs;
  for (const Run* run : runs) std::ranges::copy(run->files(), std::back_inserter(inputs));
  write_in_place(path, Format::Shape::kFile, inputs, [&](const std::filesystem::path& draft) {
    Output out(draft);
    out << page;
  });
}

}  // namespace plumbline::report::exports

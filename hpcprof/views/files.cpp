#include "hpcprof/query/files.hpp"

#include <cmath>

#include "hpcprof/views/parts.hpp"

namespace plumbline::report {

Document files_view(const Request& request) {
  const Run& run = request.run;
  std::optional<std::vector<FileCosts>> known = costs_by_file(run);
  std::vector<FileCosts> files = known.value_or(std::vector<FileCosts>());
  const bool is_whole = keep_top(files, request);
  const auto whole = [](double FileCosts::*field) {
    return [field](const FileCosts& file) { return std::llround(file.*field); };
  };
  const auto caller = [&](const FileCosts& file) {
    return run.tree().construct(run.tree().users_function(file.node)).name;
  };

  Document document;
  document.add(
      TableBuilder("rows", "I/O by file", files)
          .column("seconds", "Time", Style::kSeconds, &FileCosts::seconds)
          .column("calls", "Calls", Style::kCount, whole(&FileCosts::calls))
          .column("bytes_read", "Read", Style::kBytes, whole(&FileCosts::bytes_read))
          .column("bytes_written", "Written", Style::kBytes, whole(&FileCosts::bytes_written))
          .column("bytes_per_call", "A call", Style::kBytes,
                  [](const FileCosts& file) {
                    return file.calls > 0 ? Cell((file.bytes_read + file.bytes_written) / file.calls)
                                          : Cell();
                  })
          .data("function", caller)
          .shown("Mostly from", Style::kText, [&](const FileCosts& file) { return brief_name(caller(file)); })
          .column("path", "File", Style::kText, &FileCosts::path)
          .take());
  if (!known) {
    document.remark(run.selection().is_by_time() ? "I/O by file is unknown in a window of time."
                                                 : "The run does not tell I/O by file. Measure with -e IO.");
  } else if (files.empty()) {
    document.remark("No file was read or written.");
  }
  note_whether_whole(document, is_whole);
  return document;
}

}  // namespace plumbline::report

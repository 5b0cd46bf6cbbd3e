#include <sstream>

#include "hpcprof/views/parts.hpp"
#include "libcommon/support/short_name.hpp"

namespace plumbline::report {
namespace {

std::string hexadecimal(uint64_t number) {
  std::ostringstream text;
  text << "0x" << std::hex << number;
  return text.str();
}

Cell frames_cell(const Crash& crash) {
  return std::make_shared<const Table>(TableBuilder({}, {}, crash.frames)
                                           .data("name", &Crash::Frame::name)
                                           .place(&Crash::Frame::place)
                                           .data("inlined", &Crash::Frame::inlined)
                                           .take());
}

// A run of equal frames, as from runaway recursion, is one row. In brief, a deep stack has only its ends.
Table stack_table(const Crash& crash, bool is_brief) {
  struct Repeat {
    size_t first;
    size_t count;
  };
  std::vector<Repeat> rows;
  for (size_t i = 0; i < crash.frames.size(); ++i) {
    if (i == 0 || crash.frames[i] != crash.frames[i - 1]) rows.push_back({i, 0});
    ++rows.back().count;
  }
  constexpr size_t kAtEachEnd = 20;
  if (is_brief && rows.size() > 2 * kAtEachEnd)
    rows.erase(rows.begin() + kAtEachEnd, rows.end() - kAtEachEnd);
  return TableBuilder(
             {}, crash.headline() + (crash.is_bad_access ? ", at address " + hexadecimal(crash.address) : ""),
             rows)
      .shown("#", Style::kCount, &Repeat::first)
      .shown("Function", Style::kText,
             [&](const Repeat& row) {
               const Crash::Frame& frame = crash.frames[row.first];
               return short_name(frame.name) + (frame.inlined ? " (inlined)" : "") +
                      (row.count > 1 ? " (" + counted(row.count, "time") + ")" : "");
             })
      .shown("Where", Style::kFaint,
             [&](const Repeat& row) { return place_text(crash.frames[row.first].place); })
      .take();
}

}  // namespace

Table crash_table(const std::vector<Crash>& crashes) {
  return TableBuilder("crashes", {}, crashes)
      .data("signal", &Crash::signal)
      .data("ranks", &Crash::ranks)
      .data("threads", &Crash::threads)
      .data("address", [](const Crash& crash) { return hexadecimal(crash.address); })
      .data("error_code", &Crash::error_code)
      .data("frames", frames_cell)
      .take();
}

Document crash_view(const Request& request) {
  std::vector<Crash> crashes = group_crashes(request.run);
  const bool is_whole = keep_top(crashes, request);
  Document document{.main_table = "crashes"};
  document.add(crash_table(crashes));
  for (const Crash& crash : crashes) {
    document.add(stack_table(crash, request.is_brief));
    if (crash.frames.empty()) document.remark(crash.headline() + ": the stack is unknown.");
  }
  if (crashes.empty()) document.remark("No crash was recorded.");
  note_whether_whole(document, is_whole);
  return document;
}

}  // namespace plumbline::report

#include <sstream>

#include "hpcprof/query/open_waits.hpp"
#include "hpcprof/views/parts.hpp"
#include "libcommon/support/short_name.hpp"

namespace plumbline::report {
namespace {

std::string hexadecimal(uint64_t number) {
  std::ostringstream text;
  text << "0x" << std::hex << number;
  return text.str();
}

Cell frames_cell(const std::vector<StackFrame>& frames) {
  return std::make_shared<const Table>(TableBuilder({}, {}, frames)
                                           .data("name", &StackFrame::name)
                                           .place(&StackFrame::place)
                                           .data("inlined", &StackFrame::inlined)
                                           .take());
}

// A run of equal frames, as from runaway recursion, is one row. In brief, a deep stack has only its ends.
Table stack_table(const std::string& title, const std::vector<StackFrame>& frames, bool is_brief) {
  struct Repeat {
    size_t first;
    size_t count;
  };
  std::vector<Repeat> rows;
  for (size_t i = 0; i < frames.size(); ++i) {
    if (i == 0 || frames[i] != frames[i - 1]) rows.push_back({i, 0});
    ++rows.back().count;
  }
  constexpr size_t kAtEachEnd = 20;
  if (is_brief && rows.size() > 2 * kAtEachEnd)
    rows.erase(rows.begin() + kAtEachEnd, rows.end() - kAtEachEnd);
  return TableBuilder({}, title, rows)
      .shown("#", Style::kCount, &Repeat::first)
      .shown("Function", Style::kText,
             [&](const Repeat& row) {
               const StackFrame& frame = frames[row.first];
               return short_name(frame.name) + (frame.inlined ? " (inlined)" : "") +
                      (row.count > 1 ? " (" + counted(row.count, "time") + ")" : "");
             })
      .shown("Where", Style::kFaint, [&](const Repeat& row) { return place_text(frames[row.first].place); })
      .take();
}

std::string title_of(const Run& run, const StackGroup& group) {
  const std::string start = capitalised(group.who(run)) + ": " + std::string(group.state_name());
  if (group.frames.empty()) return start + ", and never seen.";
  if (group.first().state == LastPlace::State::kEnded) return start + ". The last sample was here";
  const database::ProcessRecord& process =
      run.facts().processes[run.job().profiles[group.first().profile].process];
  return start + (group.seconds() > 0 ? " for at least " + seconds_text(group.seconds()) : "") + ", as of " +
         seconds_text(group.age()) + (may_be_running(process) ? " ago" : " before the end");
}

Table wait_table(const std::vector<OpenWait>& waits) {
  return TableBuilder("waits", "Who waits for whom", waits)
      .data("ranks", &OpenWait::ranks)
      .data("call", &OpenWait::call)
      .data("peers", &OpenWait::peers)
      .data("tag", &OpenWait::tag)
      .data("communicator", &OpenWait::communicator)
      .data("collective",
            [](const OpenWait& wait) {
              return wait.collective ? std::optional(wait.collective) : std::nullopt;
            })
      .data("certain", &OpenWait::is_certain)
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
      .data("frames", [](const Crash& crash) { return frames_cell(crash.frames); })
      .take();
}

Document crash_view(const Request& request) {
  std::vector<Crash> crashes = group_crashes(request.run);
  const bool is_whole = keep_top(crashes, request);
  Document document{.main_table = "crashes"};
  document.add(crash_table(crashes));
  for (const Crash& crash : crashes) {
    document.add(stack_table(
        crash.headline() + (crash.is_bad_access ? ", at address " + hexadecimal(crash.address) : ""),
        crash.frames, request.is_brief));
    if (crash.frames.empty()) document.remark(crash.headline() + ": the stack is unknown.");
  }
  if (crashes.empty()) document.remark("No crash was recorded.");
  note_whether_whole(document, is_whole);
  return document;
}

Document stacks_view(const Request& request) {
  const Run& run = request.run;
  std::vector<StackGroup> groups = group_stacks(run);
  OpenWaits waits = find_open_waits(run, groups);
  const std::optional<Finding> standstill = find_standstill(run, groups);
  Document document{.main_table = "groups"};
  document.set("hung", standstill && standstill->kind == Finding::Kind::kHang);
  document.set("verdict", standstill ? std::optional(standstill->observation) : std::nullopt);
  document.set("cycle", waits.cycle);
  document.set("awaited", waits.awaited);
  if (standstill) document.add(Prose{.lines = {{.text = standstill->observation, .tone = Tone::kAlarm}}});
  if (groups.empty()) document.remark("These measurements do not say where their threads last were.");

  bool is_whole = keep_top(groups, request);
  const auto if_seen = [](auto value) {
    return [=](const StackGroup& group) {
      return group.frames.empty() ? std::nullopt : std::optional((group.*value)());
    };
  };
  document.add(TableBuilder("groups", {}, groups)
                   .data("ranks", &StackGroup::ranks)
                   .data("threads", [](const StackGroup& group) { return group.threads.size(); })
                   .data("state", &StackGroup::state_name)
                   .data("seconds", if_seen(&StackGroup::seconds))
                   .data("age", if_seen(&StackGroup::age))
                   .data("frames", [](const StackGroup& group) { return frames_cell(group.frames); })
                   .take());
  for (const StackGroup& group : groups) {
    document.add(stack_table(title_of(run, group), group.frames, request.is_brief));
    if (group.frames.empty()) document.remark(title_of(run, group));
  }
  is_whole &= keep_top(waits.list, request);
  document.add(wait_table(waits.list));
  Prose prose{.title = "Who waits for whom"};
  for (const OpenWait& wait : waits.list) prose.say(wait.text());
  if (!prose.lines.empty()) document.add(prose);
  note_whether_whole(document, is_whole);
  return document;
}

}  // namespace plumbline::report

// The view `summary`, which is also how prof-analyze ends.
#include <algorithm>

#include "hpcprof/report/findings/findings.hpp"
#include "hpcprof/report/model/job_summary.hpp"
#include "hpcprof/report/views/notices.hpp"
#include "hpcprof/report/views/parts.hpp"

namespace plumbline::report {
namespace {

std::string with_place(const std::string& text, const Place& place) {
  return place.file.empty() ? text : text + ", at " + place_text(place.file, place.line);
}

void add_crashes(Document& document, const Request& request) {
  std::vector<Crash> crashes = group_crashes(request.run);
  document.add(crash_table(crashes));
  if (crashes.empty()) return;
  const size_t stacks = crashes.size();
  keep_top(crashes, request);
  const bool has_aborted =
      std::ranges::all_of(crashes, [](const Crash& crash) { return crash.signal == "MPI_Abort"; });
  Prose prose{.title = has_aborted ? "The program aborted" : "The program crashed"};
  for (const Crash& crash : crashes) {
    // After an abort, the innermost frames are libc's.
    auto frame =
        std::find_if(crash.frames.begin(), crash.frames.end(), [](auto& each) { return each.is_users; });
    if (frame == crash.frames.end()) frame = crash.frames.begin();
    std::string text = crash_headline(crash);
    if (frame != crash.frames.end()) {
      text += " in " + with_place(brief_name(frame->name), frame->place);
      if (++frame != crash.frames.end()) text += ", called from " + brief_name(frame->name);
    }
    prose.lines.push_back({.text = text, .tone = Tone::kAlarm});
  }
  prose.lines.push_back({.text = "`prof-report crash` shows " +
                                 (stacks > 1 ? "the " + counted(stacks, "stack") : "the stack") + ".",
                         .tone = Tone::kFaint});
  document.add(prose);
}

void add_findings(Document& document, const Request& request, const Findings& findings) {
  document.set("limitation", findings.limitation);
  document.add(TableBuilder("findings", {}, findings.list)
                   .data("kind", &Finding::kind_name)
                   .data("path", &Finding::path)
                   .data("file", [](const Finding& finding) { return finding.place.file; })
                   .data("line", [](const Finding& finding) { return finding.place.line; })
                   .data("seconds", &Finding::seconds)
                   .data("text", &Finding::text)
                   .take());
  std::vector<Finding> shown = findings.list;
  const bool is_whole = keep_top(shown, request);
  Prose prose{.title = shown.empty() ? "Findings" : "Findings, with the wall time at stake"};
  for (const Finding& finding : shown) {
    std::string lead(finding.kind_name());
    lead.resize(11, ' ');
    const std::string path = path_text(finding.path);
    prose.lines.push_back({lead + seconds_text(finding.seconds), finding.observation});
    prose.lines.push_back({{}, finding.advice, Tone::kStrong});
    prose.lines.push_back(
        {{}, finding.kind == Finding::Kind::kHotLoop ? path : with_place(path, finding.place), Tone::kFaint});
  }
  if (!is_whole)
    prose.lines.push_back(
        {.text = "--top 0 shows " + std::to_string(findings.list.size() - shown.size()) + " more.",
         .tone = Tone::kFaint});
  if (!findings.limitation.empty()) {
    prose.lines.push_back({.text = findings.limitation, .tone = Tone::kWarning});
  } else if (shown.empty()) {
    prose.lines.push_back({.text = "Nothing stands out from the noise."});
  }
  document.add(prose);
}

std::string extent_text(const Run& run) {
  const Job& job = run.job();
  const uint32_t launched = run.facts() ? run.facts()->ranks : 0;
  std::string text;
  if (launched > job.ranks.size())
    text = count_text(job.ranks.size()) + " of " + counted(launched, "rank") + ", ";
  if (text.empty() && !job.ranks.empty() && job.ranks[0].number)
    text = counted(job.ranks.size(), "rank") + ", ";
  text += counted(job.profiles.size(), "thread");
  if (!run.facts()) return text;
  if (run.facts()->hosts.size() > 1) text += " on " + counted(run.facts()->hosts.size(), "host");
  if (const auto wall = job.wall_seconds()) text += ", " + seconds_text(*wall);
  const char* separator = "; ";
  for (const Metric& metric : run.metrics()) {
    if (!metric.is_sampled) continue;
    text += separator + counted(run.samples(&metric)->all, "sample") + " of " +
            std::string(plain_metric_name(metric.name));
    separator = ", ";
  }
  return text;
}

void add_run(Document& document, const Run& run) {
  using Facts = database::RunFacts;
  const std::optional<Facts>& facts = run.facts();
  const std::optional<SampleCounts> samples = run.samples();
  const std::string command(run.command());
  const auto ranks = [&](std::vector<uint32_t> Facts::*list) {
    return facts ? std::vector<int64_t>((*facts.*list).begin(), (*facts.*list).end())
                 : std::vector<int64_t>();
  };
  std::vector<std::string> metrics;
  for (const Metric& metric : run.metrics()) metrics.emplace_back(metric.name);
  const std::vector<std::string> notes = notices(run);
  document.set("metrics", metrics);
  document.set("command", command);
  document.set("ranks", run.job().ranks.size());
  document.set("threads", run.job().profiles.size());
  document.set("wall_seconds", run.job().wall_seconds());
  document.set("samples", samples ? to_cell(samples->all) : Cell());
  document.set("partial_samples", samples ? to_cell(samples->partial) : Cell());
  document.set("dropped_samples", facts ? to_cell(facts->dropped_samples) : Cell());
  document.set("missing_ranks", ranks(&Facts::missing_ranks));
  document.set("killed_ranks", ranks(&Facts::killed_ranks));
  document.set("running_ranks", ranks(&Facts::running_ranks));
  document.set("damaged_ranks", ranks(&Facts::damaged_ranks));
  if (facts && facts->checks_unwinder) {
    document.set("unwinder_checks", facts->unwinder_checks);
    document.set("unwinder_disagreements", facts->unwinder_disagreements);
  }
  document.set("notes", notes);

  constexpr size_t kLongestCommand = 180;
  Prose prose{.title = "Run"};
  prose.lines.push_back(
      {.text = command.size() > kLongestCommand ? command.substr(0, kLongestCommand) + " ..." : command});
  prose.lines.push_back({.text = extent_text(run)});
  for (const std::string& note : notes) prose.lines.push_back({.text = note, .tone = Tone::kWarning});
  document.add(prose);
}

void add_job(Document& document, const Run& run) {
  std::vector<JobMeasure> measures = summarise_job(run);
  const auto of = [](double Statistics::*part) {
    return [=](const JobMeasure& m) { return m.statistics().*part; };
  };
  const auto holder = [&](const JobMeasure& m) { return run.job().ranks[m.statistics().max_holder].number; };
  document.add(
      TableBuilder("job", {}, measures)
          .data("name", &JobMeasure::key)
          .data("unit",
                [](const JobMeasure& m) { return m.unit == Metric::Unit::kBytes ? "bytes" : "seconds"; })
          .data("share", &JobMeasure::share)
          .data("min", of(&Statistics::min))
          .data("mean", of(&Statistics::mean))
          .data("max", of(&Statistics::max))
          .data("max_rank", holder)
          .take());

  std::erase_if(measures, [](const JobMeasure& m) { return !m.is_worth_showing(); });
  const bool has_ranks = run.job().ranks.size() > 1;
  const auto text = [&](double Statistics::*part) {
    return [=](const JobMeasure& m) { return number_text(m.statistics().*part, style_of(m.unit)); };
  };
  document.add(TableBuilder({}, has_ranks ? "Time and memory of a rank" : "Time and memory", measures)
                   .shown(" ", Style::kText, &JobMeasure::label)
                   .shown(has_ranks ? "Min" : "", Style::kCount, text(&Statistics::min))
                   .shown(has_ranks ? "Mean" : "Total", Style::kCount, text(&Statistics::mean))
                   .shown(has_ranks ? "Max" : "", Style::kCount, text(&Statistics::max))
                   .shown(has_ranks ? "On rank" : "", Style::kCount, holder)
                   .shown("Share", Style::kPercent,
                          [](const JobMeasure& m) { return m.share ? Cell(*m.share) : std::string(); })
                   .shown(" ", Style::kBar, &JobMeasure::share)
                   .take());
}

void add_hot_path(Document& document, const Request& request) {
  const CallTree& tree = request.run.tree();
  const Costs& costs = request.run.costs(request.metric);
  const std::vector<NodeId> path = hot_path(tree, costs);
  const auto cost_of_node = [&](NodeId node) { return costs.inclusive[node]; };
  TableBuilder whole("hot_path", {}, path);
  add_scope_data(whole, [&](NodeId node) -> const Scope& { return tree.scope(node); });
  document.add(whole.data("inclusive", cost_of_node).take());

  // Text has the user's own frames and the one that they call last, and of a long path only the ends.
  constexpr size_t kOuter = 3;
  constexpr size_t kInner = 9;
  std::vector<NodeId> shown = path;
  const auto last_call =
      std::find_if(path.rbegin(), path.rend(), [&](NodeId node) { return tree[node].is_users; }).base();
  std::erase_if(shown, [&](NodeId node) { return !tree[node].is_users; });
  if (last_call != path.end()) shown.push_back(shown.empty() ? path.back() : *last_call);
  const auto last_loops =
      std::find_if(shown.rbegin(), shown.rend(), [&](NodeId n) { return !tree.scope(n).is_loop(); });
  if (shown.size() > kOuter + kInner) {
    shown.erase(
        std::remove_if(shown.begin(), last_loops.base(), [&](NodeId n) { return tree.scope(n).is_loop(); }),
        last_loops.base());
  }
  const size_t skipped = shown.size() - std::min(shown.size(), kOuter + kInner);
  if (skipped > 0) shown.erase(shown.begin() + kOuter, shown.end() - kInner);
  uint32_t depth = 0;
  TableBuilder table({}, title_for("Hot path", request), shown);
  add_cost_columns(table, request, {}, "Inclusive", cost_of_node);
  table.shown("Context", Style::kText, [&](NodeId node) {
    const bool follows_gap = skipped > 0 && depth == kOuter;
    return indented(depth++,
                    (follows_gap ? "... " + counted(skipped, "frame") + " ... " : "") + label_of(tree, node));
  });
  table.shown("Where", Style::kFaint,
              [&](NodeId node) { return tree.scope(node).is_loop() ? "" : where_is(tree.scope(node)); });
  document.add(table.take());
}

}  // namespace

Document summary_view(const Request& request) {
  Document summary = summary_with(request, find_problems(request.run));
  add_further_steps(summary, request.run.reader().folder());
  return summary;
}

Document summary_with(const Request& request, const Findings& findings) {
  Document document{.fields = start_document(request).fields, .main_table = "job"};
  add_crashes(document, request);
  add_findings(document, request, findings);
  add_run(document, request.run);
  add_job(document, request.run);
  add_hot_path(document, request);
  bool is_whole = true;
  document.add(loop_table(request, LoopOrder::kExclusive, "loops", "Hottest loops", is_whole));
  return document;
}

void add_further_steps(Document& summary, const std::filesystem::path& database) {
  const std::filesystem::path page = database / "report.html";
  summary.remark("For more, " + (std::filesystem::exists(page) ? "open " + page.string() + " or " : "") +
                 "run prof-report with top-down, flat, loops, source, ranks or mpi.");
}

}  // namespace plumbline::report

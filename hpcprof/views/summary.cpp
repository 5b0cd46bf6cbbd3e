// The view `summary`, which is also how prof-analyze ends.
#include <algorithm>

#include <ctime>
#include <set>

#include "hpcprof/query/builds.hpp"
#include "hpcprof/query/job_summary.hpp"
#include "hpcprof/query/python.hpp"
#include "hpcprof/views/parts.hpp"

namespace plumbline::report {
namespace {

std::string with_place(const std::string& text, const Place& place) {
  return place.file.empty() ? text : text + ", at " + place_text(place);
}

void add_crashes(Document& document, const Request& request) {
  std::vector<Crash> crashes = group_crashes(request.run);
  document.add(crash_table(crashes));
  if (crashes.empty()) return;
  const size_t stacks = crashes.size();
  keep_top(crashes, request);
  const bool has_aborted =
      std::ranges::all_of(crashes, [](const Crash& crash) { return crash.error_code.has_value(); });
  Prose prose{.title = has_aborted ? "The program aborted" : "The program crashed"};
  for (const Crash& crash : crashes) {
    // After an abort, the innermost frames are libc's.
    auto frame = std::ranges::find_if(crash.frames, &Crash::Frame::is_users);
    if (frame == crash.frames.end()) frame = crash.frames.begin();
    std::string text = crash.headline();
    if (frame != crash.frames.end()) {
      text += " in " + with_place(brief_name(frame->name), frame->place);
      if (++frame != crash.frames.end()) text += ", called from " + brief_name(frame->name);
    }
    prose.say(text, Tone::kAlarm);
  }
  prose.say(
      "`prof-report crash` shows " + (stacks > 1 ? "the " + counted(stacks, "stack") : "the stack") + ".",
      Tone::kFaint);
  document.add(prose);
}

void add_findings(Document& document, const Request& request, const Findings& findings) {
  document.set("limitation", findings.limitation);
  document.add(TableBuilder("findings", {}, findings.list)
                   .data("kind", &Finding::kind_name)
                   .data("path", &Finding::path)
                   .place(&Finding::place)
                   .data("seconds", &Finding::seconds)
                   .data("text", &Finding::text)
                   .take());
  std::vector<Finding> shown = findings.list;
  const bool is_whole = keep_top(shown, request);
  Prose prose{.title = shown.empty() ? "Findings" : "Findings, with the wall time at stake"};
  for (const Finding& finding : shown) {
    prose.lines.push_back(
        {padded(finding.kind_name(), 11) + seconds_text(finding.seconds), finding.observation});
    if (!finding.advice.empty()) prose.say(finding.advice, Tone::kStrong);
    prose.say(finding.where(), Tone::kFaint);
  }
  if (!is_whole)
    prose.say("--top 0 shows " + std::to_string(findings.list.size() - shown.size()) + " more.",
              Tone::kFaint);
  if (!findings.limitation.empty()) {
    prose.say(findings.limitation, Tone::kWarning);
  } else if (shown.empty()) {
    prose.say("Nothing stands out from the noise.");
  }
  document.add(prose);
}

std::string extent_text(const Run& run) {
  const Job& job = run.job();
  const uint32_t launched = run.facts().ranks;
  std::string text;
  if (launched > job.ranks.size())
    text = count_text(job.ranks.size()) + " of " + counted(launched, "rank") + ", ";
  if (text.empty() && !job.ranks.empty() && job.ranks[0].number)
    text = counted(job.ranks.size(), "rank") + ", ";
  text += counted(job.count_threads(job.selected), "thread");
  std::set<uint32_t> hosts;
  for (const ProfileId profile : job.selected) hosts.insert(job.profiles[profile].host);
  if (run.facts().hosts.size() > 1) text += " on " + counted(hosts.size(), "host");
  if (const auto wall = job.wall_seconds()) text += ", " + seconds_text(*wall);
  const char* separator = "; ";
  for (const Metric& metric : run.metrics()) {
    const std::optional<SampleCounts> samples =
        metric.has_own_samples() ? run.values().samples(&metric) : std::nullopt;
    if (!samples) continue;
    text += separator + counted(samples->all, "sample") + " of " + std::string(metric.label);
    separator = ", ";
  }
  return text;
}

// When, on what and how it was built and run.
void add_circumstances(Document& document, Prose& prose, const Request& request) {
  const database::Facts& facts = request.run.facts();
  std::optional<std::string> date;
  if (facts.is_timed) {
    const time_t seconds = facts.start_time / 1'000'000'000;
    std::tm parts{};
    char text[32];
    date.emplace(text, std::strftime(text, sizeof text, "%Y-%m-%dT%H:%M:%SZ", gmtime_r(&seconds, &parts)));
  }
  const std::vector<std::string> compilers = Builds(request.run).main_compilers(request.metric);
  document.set("date", date);
  document.set("hosts", facts.hosts);
  document.set("processors", facts.processors);
  document.set("compilers", compilers);
  document.set("settings", facts.settings);

  if (date) {
    prose.say(date->substr(0, 10) + " " + date->substr(11, 5) + " UTC, on " + list_of(facts.hosts) +
                  (facts.processors.empty() ? "" : ": " + list_of(facts.processors)),
              Tone::kFaint);
  }
  if (!compilers.empty()) prose.say("Built by " + list_of(compilers), Tone::kFaint);
  if (!facts.settings.empty()) prose.say(command_line(facts.settings), Tone::kFaint);
}

void add_run(Document& document, const Request& request) {
  const Run& run = request.run;
  const database::Facts& facts = run.facts();
  const std::optional<SampleCounts> samples = run.values().samples();
  const std::string& command = facts.command;
  const auto ranks = [](const std::vector<uint32_t>& list) {
    return std::vector<int64_t>(list.begin(), list.end());
  };
  std::vector<std::string> metrics;
  for (const Metric& metric : run.metrics()) metrics.emplace_back(metric.name);
  const std::vector<std::string> notes = notices(run);
  document.set("metrics", metrics);
  document.set("command", command);
  document.set("ranks", run.job().ranks.size());
  document.set("threads", run.job().count_threads(run.job().selected));
  document.set("wall_seconds", run.job().wall_seconds());
  document.set("samples", samples ? to_cell(samples->all) : Cell());
  document.set("partial_samples", samples ? to_cell(samples->partial) : Cell());
  document.set("dropped_samples", samples ? to_cell(facts.dropped_samples) : Cell());
  document.set("missing_ranks", ranks(facts.missing_ranks));
  document.set("killed_ranks", ranks(facts.killed_ranks));
  document.set("running_ranks", ranks(facts.running_ranks));
  document.set("damaged_ranks", ranks(facts.damaged_ranks));
  if (facts.checks_unwinder) {
    document.set("unwinder_checks", facts.unwinder_checks);
    document.set("unwinder_disagreements", facts.unwinder_disagreements);
  }
  document.set("notes", notes);

  constexpr size_t kLongestCommand = 180;
  Prose prose{.title = "Run"};
  prose.say(command.size() > kLongestCommand ? command.substr(0, kLongestCommand) + " ..." : command);
  prose.say(extent_text(run));
  add_circumstances(document, prose, request);
  for (const std::string& note : notes) prose.say(note, Tone::kWarning);
  document.add(prose);
}

void add_job(Document& document, const Run& run) {
  std::vector<JobMeasure> measures = summarise_job(run);
  const auto holder = [&](const JobMeasure& m) { return run.job().ranks[m.statistics.max_holder].number; };
  TableBuilder table("job", {}, measures);
  table.data("name", &JobMeasure::key).data("unit", [](const JobMeasure& m) { return unit_name(m.unit); });
  add_statistics(table.data("share", &JobMeasure::share), Style::kText, "", "", &JobMeasure::statistics);
  document.add(table.data("max_rank", holder).take());

  std::erase_if(measures, [](const JobMeasure& m) { return !m.is_worth_showing(); });
  const bool has_ranks = run.job().ranks.size() > 1;
  const auto text = [&](double Statistics::*part) {
    return [=](const JobMeasure& m) { return number_text(m.statistics.*part, style_of(m.unit)); };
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

void add_python(Document& document, const Request& request) {
  const std::optional<PythonProfile> profile = profile_python(request.run, request.metric);
  using Part = std::pair<std::string_view, double>;
  std::vector<Part> parts;
  if (const PythonCosts* costs = profile ? &profile->total : nullptr)
    parts = {
        {"interpreter", costs->interpreter}, {"extensions", costs->extensions}, {"imports", costs->imports}};
  TableBuilder table("python", "The work under Python's frames", parts);
  add_cost_columns(table.column("name", " ", Style::kText, &Part::first), request, "cost",
                   std::string(request.metric.label), &Part::second);
  document.add(table.take());
}

void add_hot_path(Document& document, const Request& request) {
  const CallTree& tree = request.run.tree();
  const Costs& costs = request.costs();
  const std::vector<NodeId> path = hot_path(tree, costs);
  const auto cost_of_node = [&](NodeId node) { return costs.inclusive[node]; };
  TableBuilder whole("hot_path", {}, path);
  add_construct_data(whole, tree, std::identity());
  document.add(whole.data("inclusive", cost_of_node).take());

  // Text has the user's own frames and the one that they call last, and of a long path only the ends.
  constexpr size_t kOuter = 3;
  constexpr size_t kInner = 9;
  std::vector<NodeId> shown = path;
  const auto last_call =
      std::find_if(path.rbegin(), path.rend(), [&](NodeId node) { return tree[node].is_users; }).base();
  std::erase_if(shown,
                [&](NodeId node) { return !tree[node].is_users && !tree.construct(node).is_region(); });
  if (last_call != path.end()) shown.push_back(shown.empty() ? path.back() : *last_call);
  const auto is_loop = [&](NodeId node) { return tree.construct(node).is_loop(); };
  const auto last_loops = std::find_if_not(shown.rbegin(), shown.rend(), is_loop).base();
  if (shown.size() > kOuter + kInner)
    shown.erase(std::remove_if(shown.begin(), last_loops, is_loop), last_loops);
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
  table.shown("Where", Style::kFaint, [&](NodeId node) { return where_is(tree, node); });
  document.add(table.take());
}

}  // namespace

Document summary_view(const Request& request) {
  Document summary = summary_with(request, find_problems(request.run));
  add_further_steps(summary, request.run.facts().folder);
  return summary;
}

Document summary_with(const Request& request, const Findings& findings) {
  Document document{.fields = start_document(request).fields, .main_table = "job"};
  add_crashes(document, request);
  // That of a job that stands still says nothing of the program.
  if (findings.list.empty() || findings.list.front().kind != Finding::Kind::kHang)
    add_efficiency(document, request.run);
  add_findings(document, request, findings);
  add_run(document, request);
  add_job(document, request.run);
  add_python(document, request);
  add_hot_path(document, request);
  bool is_whole = true;
  document.add(gpu_table(request, "gpu", is_whole));
  document.add(function_table(request, "functions", "Costliest functions", is_whole));
  document.add(loop_table(request, LoopOrder::kExclusive, "loops", "Hottest loops", is_whole));
  return document;
}

void add_further_steps(Document& summary, const std::filesystem::path& database) {
  const std::filesystem::path page = database / "report.html";
  summary.remark("For more, " + (std::filesystem::exists(page) ? "open " + page.string() + " or " : "") +
                 "run prof-report with top-down, flat, loops, source, ranks, mpi or waits.");
}

}  // namespace plumbline::report

#include <numeric>

#include "hpcprof/query/cores.hpp"
#include "hpcprof/query/job_summary.hpp"
#include "hpcprof/views/parts.hpp"

namespace plumbline::report {
namespace {

struct SpreadRow : TreeRow {
  Statistics over_ranks;
  Statistics over_threads;
};

Table spread_table(const Request& request, const std::vector<SpreadRow>& rows, const ProfileIds& threads,
                   bool of_ranks, std::string key) {
  const Run& run = request.run;
  const Style style = request.style();
  const std::string subject =
      of_ranks ? "Spread over ranks" : "Spread over " + counted(threads.size(), "thread");
  TableBuilder table(std::move(key), title_for(subject, request), rows);
  add_construct_data(table.data("depth", &SpreadRow::depth), run.tree(), &SpreadRow::node);
  table.column("sum", "Sum", style, [](const SpreadRow& row) { return row.over_ranks.sum; });
  add_statistics(table, style, "", of_ranks ? "Min" : "", &SpreadRow::over_ranks);
  table.column("max_rank", of_ranks ? "On rank" : "", Style::kCount, [&](const SpreadRow& row) {
    return run.job().ranks.empty() ? std::nullopt : run.job().ranks[row.over_ranks.max_holder].number;
  });
  add_statistics(table, style, "thread_", of_ranks ? "" : "Min", &SpreadRow::over_threads);
  table.column("max_thread", of_ranks ? "" : "On", Style::kText, [&](const SpreadRow& row) {
    return threads.empty() ? Cell() : run.profile_name(threads[row.over_threads.max_holder]);
  });
  return table
      .shown("Max/mean", Style::kRatio,
             [&](const SpreadRow& row) {
               const Statistics& spread = of_ranks ? row.over_ranks : row.over_threads;
               return spread.mean > 0 ? Cell(spread.max / spread.mean) : Cell();
             })
      .shown("Context", Style::kText,
             [&](const SpreadRow& row) { return indented(row.depth, label_of(run.tree(), row.node)); })
      .take();
}

Table rank_table(const Request& request) {
  const Job& job = request.run.job();
  std::vector<size_t> shown(job.ranks.size());
  std::iota(shown.begin(), shown.end(), 0);
  const bool is_short = shown.size() > 1 && shown.size() <= 32;
  const auto heading = [&](std::string_view text) { return is_short ? capitalised(text) : ""; };
  const std::vector<double> totals = job.sum_by_rank(request.run.by_profile(request.metric, kRoot));
  TableBuilder table("ranks", "Each rank", shown);
  table.column("rank", heading("rank"), Style::kCount, [&](size_t i) { return job.ranks[i].number; })
      .column("threads", heading("threads"), Style::kCount,
              [&](size_t i) { return job.count_threads(job.ranks[i].profiles); })
      .column("total", heading(request.metric.label), request.style(), [&](size_t i) { return totals[i]; });
  for (const JobMeasure& measure : summarise_job(request.run, true)) {
    table.column(std::string(measure.key), measure.is_worth_showing() ? heading(measure.label) : "",
                 style_of(measure.unit), [&](size_t i) { return measure.by_rank[i]; });
  }
  return table.take();
}

// The threads that wait longest for a core come first.
Table core_table(const Request& request, ProfileIds threads) {
  const Run& run = request.run;
  const auto queued = [&](ProfileId id) { return run.job().profiles[id].ledger.queued; };
  std::ranges::stable_sort(threads, std::greater(), queued);
  keep_top(threads, request);
  std::vector<std::pair<ProfileId, Cores>> rows;
  for (const ProfileId id : threads) {
    if (Cores cores = cores_of(run, id); !cores.allowed.empty()) rows.emplace_back(id, std::move(cores));
  }
  using Row = decltype(rows)::value_type;
  return TableBuilder("cores", "Cores", rows)
      .column("core_wait", "Waiting for a core", Style::kSeconds,
              [&](const Row& row) { return queued(row.first); })
      .column("thread", "Thread", Style::kText, [&](const Row& row) { return run.profile_name(row.first); })
      .data("allowed", [](const Row& row) { return row.second.allowed; })
      .data("seen_on", [](const Row& row) { return row.second.seen_on; })
      .shown("May use", Style::kText, [](const Row& row) { return ranges_text(row.second.allowed); })
      .shown("Seen on", Style::kText, [](const Row& row) { return ranges_text(row.second.seen_on); })
      .take();
}

}  // namespace

Document ranks_view(const Request& request) {
  const Run& run = request.run;
  const TreeRows tree_rows = top_down(run.tree(), request.costs(), row_limit(request));
  const ProfileIds threads = working_threads(run, request.metric);
  std::vector<SpreadRow> rows;
  for (const TreeRow& row : tree_rows.rows) {
    const ByProfile values = run.by_profile(request.metric, row.node);
    rows.push_back(
        {row, Statistics::of(run.job().sum_by_rank(values)), Statistics::of(values_of(threads, values))});
  }
  const size_t ranks = run.job().ranks.size();
  Document document = start_document(request);
  document.add(spread_table(request, rows, threads, ranks > 1, "rows"));
  if (ranks > 1 && threads.size() > ranks) document.add(spread_table(request, rows, threads, false, {}));
  document.add(rank_table(request));
  document.add(core_table(request, threads));
  note_whether_whole(document, tree_rows.is_whole);
  return document;
}

}  // namespace plumbline::report

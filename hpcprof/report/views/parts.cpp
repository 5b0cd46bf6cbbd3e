#include "hpcprof/report/views/parts.hpp"

#include "libcommon/support/short_name.hpp"

namespace plumbline::report {

Style style_of(Metric::Unit unit) {
  return unit == Metric::Unit::kSeconds ? Style::kSeconds
         : unit == Metric::Unit::kBytes ? Style::kBytes
                                        : Style::kCount;
}

Document start_document(const Request& request) {
  Document document;
  document.set("metric", request.metric.name);
  document.set("total", request.run.costs(request.metric).total());
  if (request.run.costs(request.metric).total() == 0) {
    document.remark("Nothing was measured in " + std::string(request.metric.name) + ".");
  }
  return document;
}

std::string title_for(std::string_view subject, const Request& request) {
  const Job& job = request.run.job();
  std::string title = std::string(subject) + ": " + std::string(plain_metric_name(request.metric.name)) +
                      (request.metric.is_multiplexed ? " (scaled up from multiplexing), " : ", ") +
                      number_text(request.run.costs(request.metric).total(), style_of(request.metric.unit)) +
                      " in all";
  if (job.ranks.size() > 1) return title + " over " + counted(job.ranks.size(), "rank");
  return job.has_all_ranks() ? title : title + " on rank " + std::to_string(job.ranks[0].number.value_or(0));
}

OutlineLimit outline_limit(const Request& request) {
  constexpr double kLeastBriefShare = 0.005;
  if (!request.is_brief) return {request.rows};
  return {request.rows, kLeastBriefShare * request.run.costs(request.metric).total(), true};
}

void note_whether_whole(Document& document, bool is_whole) {
  document.set("complete", is_whole);
  if (!is_whole) document.remark("Some rows are left out. --top N shows N rows, and --top 0 all.");
}

std::string indented(uint32_t depth, const std::string& text) {
  constexpr uint32_t kWrap = 40;  // Deeper rows start again at the left, behind their depth.
  const std::string prefix = depth < kWrap ? "" : "[" + std::to_string(depth - depth % kWrap) + "+] ";
  return prefix + std::string(depth % kWrap, ' ') + text;
}

std::string label_of(const CallTree& tree, NodeId node) {
  const Scope& scope = tree.scope(node);
  return scope.is_loop() ? scope.name : short_name(scope.name) + (tree[node].inlined ? " (inlined)" : "");
}

std::string where_is(const Scope& scope) {
  return scope.file.empty() ? std::string(base_name(scope.module)) : place_text(scope.file, scope.line);
}

}  // namespace plumbline::report

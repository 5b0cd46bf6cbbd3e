#include "hpcprof/views/parts.hpp"

#include "libcommon/support/short_name.hpp"

namespace plumbline::report {

namespace {

std::optional<double> total_of_first(const Request& request) {
  return request.first().evaluate([&](const Metric& metric) { return request.run.values().total(metric); });
}

}  // namespace

Document start_document(const Request& request) {
  Document document;
  document.set("metric", request.first().name());
  document.set("total", total_of_first(request));
  if (request.total() == 0)
    document.remark("Nothing was measured in " + std::string(request.metric.name) + ".");
  return document;
}

std::string title_for(std::string_view subject, const Request& request) {
  const Job& job = request.run.job();
  const std::optional<double> total = total_of_first(request);
  std::string title = std::string(subject) + ": " +
                      (request.shows_sums() ? std::string(request.metric.label) : request.first().name()) +
                      (request.metric.is_multiplexed ? " (scaled up from multiplexing), " : ", ") +
                      (total ? number_text(*total, style_of(request.first().unit())) : "unknown") + " in all";
  if (job.ranks.size() > 1) return title + " over " + counted(job.ranks.size(), "rank");
  return job.leaves_out_only_helpers() || job.ranks.empty() || !job.ranks[0].number
             ? title
             : title + " on rank " + job.ranks[0].number_text();
}

RowLimit row_limit(const Request& request) {
  constexpr double kLeastBriefShare = 0.005;
  if (!request.is_brief) return {request.rows};
  return {request.rows, kLeastBriefShare * request.total(), true};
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
  const Construct& construct = tree.construct(node);
  if (construct.is_region()) return "region " + construct.name;
  return construct.is_loop() ? construct.name
                             : short_name(construct.name) + (tree[node].inlined ? " (inlined)" : "");
}

std::string where_is(const Construct& construct) {
  return construct.place.file.empty() ? std::string(base_name(construct.module))
                                      : place_text(construct.place);
}

std::string where_is(const CallTree& tree, NodeId node) {
  return tree.construct(node).is_loop() ? "" : where_is(tree.construct(node));
}

}  // namespace plumbline::report

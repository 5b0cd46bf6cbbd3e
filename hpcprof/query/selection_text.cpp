// Puts a run's selection into words.
#include <boost/algorithm/string/join.hpp>

#include "hpcprof/query/run.hpp"
#include "libcommon/support/wording.hpp"

namespace plumbline::report {
namespace {

std::string numbers_text(const std::string& noun, const Ranges& ranges) {
  std::vector<std::string> parts;
  for (const auto& [first, last] : ranges)
    parts.push_back(std::to_string(first) + (last > first ? "-" + std::to_string(last) : ""));
  const bool is_one = ranges.size() == 1 && ranges[0].first == ranges[0].second;
  return noun + (is_one ? " " : "s ") + boost::join(parts, ", ");
}

std::string exactness_text(const Run& run) {
  std::string text;
  if (const double step = run.values().filter().coarseness(); step > 0) {
    text = " The window is as coarse as the trace, in which a sample stands for up to " + seconds_text(step) +
           (run.facts().is_trace_thinned ? "; -t would keep every sample." : ".");
  }
  std::vector<std::string> unknown;
  for (const Metric& metric : run.metrics()) {
    if (!metric.is_known) unknown.emplace_back(metric.label);
  }
  return unknown.empty() ? text : text + " Unknown in a window: " + boost::join(unknown, ", ") + ".";
}

}  // namespace

std::string Run::selection_text() const {
  const Selection& chosen = selection_;
  std::vector<std::string> parts;
  if (!chosen.ranks.empty()) parts.push_back(numbers_text("rank", chosen.ranks));
  if (!chosen.threads.empty()) parts.push_back(numbers_text("thread", chosen.threads));
  if (chosen.process) parts.push_back("process " + std::to_string(*chosen.process));
  if (chosen.is_by_time()) {
    parts.push_back("from " + (chosen.from ? seconds_text(*chosen.from) : "the start") + " until " +
                    (chosen.until ? seconds_text(*chosen.until) : "the end"));
  }
  if (!chosen.region.empty()) parts.push_back("region `" + values_.filter().region() + "`");
  if (!chosen.focus.empty()) parts.push_back("call paths through `" + chosen.focus + "`");
  if (!chosen.hide.empty()) parts.push_back("with `" + chosen.hide + "` hidden in its callers");
  return parts.empty() ? "" : "Selected: " + boost::join(parts, "; ") + "." + exactness_text(*this);
}

}  // namespace plumbline::report

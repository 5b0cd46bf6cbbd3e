#include "hpcprof/query/cost_filter.hpp"

#include <boost/algorithm/string/join.hpp>
#include <boost/algorithm/string/predicate.hpp>
#include <boost/unordered/unordered_flat_map.hpp>
#include <set>

#include "hpcprof/query/function_pattern.hpp"
#include "libcommon/support/wording.hpp"

namespace plumbline::report {
namespace {

using database::Contexts;
using database::kRootContext;

// Its name as the run spells it.
std::string find_region(const database::Facts& facts, const std::string& name) {
  constexpr size_t kMostListed = 40;
  std::set<std::string> names;
  for (const database::RegionFacts& region : facts.regions) names.insert(region.name);
  if (!database::Rows<database::RegionRecord>(facts).is_empty()) {
    throw Error(facts.folder.string() + " has only the totals of its regions, and not their call paths.",
                "Make the database again with prof-analyze.");
  }
  if (names.contains(name)) return name;
  const auto is_alike = [&](const std::string& known) { return boost::iequals(known, name); };
  if (std::ranges::count_if(names, is_alike) == 1) return *std::ranges::find_if(names, is_alike);

  const size_t count = names.size();
  names.erase(std::next(names.begin(), std::min(count, kMostListed)), names.end());
  throw Error(facts.folder.string() + " has no region `" + name + "`.",
              count == 0 ? "It has none at all. Mark them with prof.h, or select a function with --focus."
                         : "Choose among: " + boost::join(names, ", ") +
                               (count > kMostListed ? ", and more that `prof-report regions` lists." : "."));
}

}  // namespace

TimeShares::TimeShares(const Contexts& contexts, std::vector<Event> events, double without_events)
    : contexts_(contexts), sums_(std::move(events)), without_events_(without_events) {
  std::ranges::stable_sort(sums_, {}, &Event::context);
  sums_.push_back({contexts.next_id()});
  Event sum{};
  for (Event& event : sums_) {
    const Event own = std::exchange(event, {event.context, sum.inside, sum.whole});
    sum.inside += own.inside;
    sum.whole += own.whole;
  }
}

double TimeShares::operator()(ContextIndex context) const {
  const auto share_of = [&](ContextIndex first, ContextIndex last) -> std::optional<double> {
    const Event& begin = *std::ranges::lower_bound(sums_, first, {}, &Event::context);
    const Event& end = *std::ranges::lower_bound(sums_, last, {}, &Event::context);
    if (end.whole <= begin.whole) return std::nullopt;
    return (end.inside - begin.inside) / (end.whole - begin.whole);
  };
  if (const auto own = share_of(context, ContextIndex{index_of(context) + 1})) return *own;
  for (;; context = contexts_[context].parent) {
    if (const auto share = share_of(context, contexts_[context].end)) return *share;
    if (context == kRootContext) return without_events_;
  }
}

CostFilter::CostFilter(const database::Reader& reader, const Job& job, const Selection& selection)
    : reader_(reader), job_(job) {
  if (selection.is_by_path()) choose_paths(selection);
  if (selection.is_by_time()) choose_window(selection);
}

void CostFilter::choose_paths(const Selection& selection) {
  const Contexts& contexts = reader_.contexts();
  IdVector<ContextIndex, bool> in_focus(contexts.size(), true),
      in_region(contexts.size(), selection.region.empty());
  if (!selection.focus.empty()) in_focus = FunctionPattern("--focus", selection.focus).find_calls(contexts);
  if (std::ranges::count(in_focus, true) == 0) {
    throw Error(
        "No function that was sampled in " + reader_.facts().folder.string() + " matches `" +
            selection.focus + "`.",
        "`prof-report flat --top 0` lists them. Letter case matters, unless the pattern starts with (?i).");
  }
  if (!selection.region.empty()) region_ = find_region(reader_.facts(), selection.region);

  is_kept_.resize(contexts.size());
  for (const ContextIndex i : contexts.ids(1)) {
    const ContextIndex parent = contexts[i].parent;
    const auto& [name, role] = contexts.functions[contexts[i].function];
    in_focus[i] = in_focus[i] || in_focus[parent];
    in_region[i] = in_region[parent] || (role == ContextRole::kRegion && name == region_);
    is_kept_[i] = in_focus[i] && in_region[i];
    if (is_kept_[i] && !is_kept_[parent]) tops_.push_back(i);
  }
}

std::span<const ContextIndex> CostFilter::kept_under(ContextIndex context) const {
  return {std::ranges::lower_bound(tops_, context),
          std::ranges::lower_bound(tops_, reader_.contexts()[context].end)};
}

template <class Visit>
void CostFilter::for_each_sample(ProfileId profile, Visit visit) const {
  const Contexts& contexts = reader_.contexts();
  const std::vector<database::WeightRecord> weights = (*weights_)[profile];
  auto weight = weights.begin();
  const auto& points = points_[profile];
  for (uint64_t i = 0; i < points.count; ++i) {
    const uint64_t time = points[i].time;
    while (weights.end() - weight > 1 && weight[1].time <= time) ++weight;
    const ContextIndex context = contexts.find(points[i].context).value_or(kRootContext);
    if (context != kRootContext) visit(context, time, weights.empty() ? 0 : weight->weight);
  }
  traces_.file->count_as_read(points.count * points.stride);
}

void CostFilter::choose_window(const Selection& selection) {
  const database::Facts& facts = reader_.facts();
  if (!reader_.has_traces()) {
    throw Error(facts.folder.string() + " has no trace, so it does not tell when its costs arose.",
                "Measure again with -t, or select with --region or --focus.");
  }
  traces_ = reader_.traces();
  points_.resize(job_.profiles.size());
  for (const auto& [profile, points] : traces_.list) points_[profile] = points;
  weights_.emplace(facts);
  calls_.emplace(facts);

  origin_ = facts.is_timed ? facts.start_time : traces_.header.first_time;
  const auto at = [&](double seconds) { return origin_ + std::llround(std::min(seconds, 1e9) * 1e9); };
  if (selection.from > 0) from_ = at(*selection.from);
  if (selection.until) until_ = at(*selection.until);

  uint64_t first = UINT64_MAX, last = 0;
  bool has_sample = false;
  for (const ProfileId profile : job_.selected) {
    for_each_sample(profile, [&](ContextIndex, uint64_t time, uint64_t weight) {
      first = std::min(first, time);
      last = std::max(last, time);
      if (time < from_ || time >= until_) return;
      has_sample = true;
      coarseness_ = std::max(coarseness_, weight / 1e9);
    });
  }
  if (has_sample) return;
  const auto text = [&](uint64_t time) { return seconds_text(database::seconds_between(origin_, time)); };
  throw Error("The window of time is empty: " + facts.folder.string() + " has no sample" +
                  (selection.from ? " from " + seconds_text(*selection.from) : "") +
                  (selection.until ? " until " + seconds_text(*selection.until) : "") + ".",
              first > last ? "The selected threads have none at any time."
                           : "Its samples lie between " + text(first) + " and " + text(last) + ".");
}

double CostFilter::seconds_within(uint64_t start, uint64_t end) const {
  return database::seconds_between(std::clamp(start, from_, until_),
                                   std::clamp(std::max(start, end), from_, until_));
}

double CostFilter::seconds_alive(const Profile& profile) const {
  const auto at = [&](double seconds) { return reader_.facts().start_time + std::llround(seconds * 1e9); };
  return reader_.facts().is_timed ? seconds_within(at(profile.start), at(profile.end))
                                  : seconds_within(traces_.header.first_time, traces_.header.last_time);
}

bool CostFilter::can_cut(const Metric& metric) const {
  if (!calls_ || metric.is_sampled) return true;
  return (metric.role == MetricRole::kMpiTime || metric.role == MetricRole::kMpiCalls) && !calls_->is_empty();
}

TimeShares CostFilter::time_shares(ProfileId profile, const Metric& metric) const {
  const Contexts& contexts = reader_.contexts();
  boost::unordered_flat_map<ContextIndex, TimeShares::Event> sums;
  const auto add = [&](ContextIndex context, double inside, double whole) {
    TimeShares::Event& sum = sums[context];
    sum = {context, sum.inside + inside, sum.whole + whole};
  };
  const auto add_instant = [&](ContextIndex context, uint64_t time, double weight) {
    add(context, from_ <= time && time < until_ ? weight : 0, weight);
  };
  if (metric.is_sampled) {
    for_each_sample(profile, [&](ContextIndex context, uint64_t time, uint64_t weight) {
      add_instant(context, time, std::max<double>(weight, 1));
    });
  } else {
    for (const auto [start, end, id] : calls_->sequence(profile)) {
      const ContextIndex context = contexts.find(id).value_or(kRootContext);
      if (metric.role == MetricRole::kMpiCalls) {
        add_instant(context, start, 1);
      } else {
        add(context, seconds_within(start, end), database::seconds_between(start, end));
      }
    }
  }
  std::vector<TimeShares::Event> events;
  for (const auto& [context, sum] : sums) events.push_back(sum);
  const Profile& thread = job_.profiles[profile];
  const double life = reader_.facts().is_timed
                          ? thread.end - thread.start
                          : database::seconds_between(traces_.header.first_time, traces_.header.last_time);
  return {contexts, std::move(events), life > 0 ? seconds_alive(thread) / life : 0};
}

}  // namespace plumbline::report

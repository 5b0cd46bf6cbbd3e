// The part of each profile that a selection by time, region or function keeps.
#pragma once

#include "hpcprof/query/job.hpp"
#include "hpcprof/query/metric.hpp"

namespace plumbline::report {

using database::ContextIndex;

// How one profile's cost in a metric divides between a window of time and the rest.
class TimeShares {
 public:
  // The samples or calls of one context.
  struct Event {
    ContextIndex context;
    double inside;
    double whole;
  };

  TimeShares(const database::Contexts& contexts, std::vector<Event> events, double without_events);

  // Of a context's own cost: the share of its own events or, without any, of those under its nearest caller
  // that has some. So the shares of windows that make up the run add up to 1.
  double operator()(ContextIndex context) const;

 private:
  const database::Contexts& contexts_;
  std::vector<Event> sums_;  // By context. Each has the sums of the events before it, and the last has all.
  double without_events_;
};

class CostFilter {
 public:
  // Throws an Error that says what there is to choose from, if the run has no such region, function or time.
  CostFilter(const database::Reader& reader, const Job& job, const Selection& selection);

  // By path. A context's own cost is kept if it lies in one of some subtrees.
  bool keeps(ContextIndex context) const { return is_kept_.empty() || is_kept_[context]; }
  const std::string& region() const { return region_; }  // As the run spells it.
  // The tops of those that lie under a context which is not kept.
  std::span<const ContextIndex> kept_under(ContextIndex context) const;

  // By time, in nanoseconds since the epoch. `until` is not in the window.
  uint64_t from() const { return from_; }
  uint64_t until() const { return until_; }
  double seconds_within(uint64_t start, uint64_t end) const;
  double seconds_alive(const Profile& profile) const;
  // The most seconds that a sample in the window stands for; 0 if that is unknown.
  double coarseness() const { return coarseness_; }
  bool can_cut(const Metric& metric) const;
  TimeShares time_shares(ProfileId profile, const Metric& metric) const;

 private:
  void choose_paths(const Selection& selection);
  void choose_window(const Selection& selection);
  // Calls `visit(context, time, weight)` for the samples at which the thread ran. An unknown weight is 0.
  template <class Visit>
  void for_each_sample(ProfileId profile, Visit visit) const;

  const database::Reader& reader_;
  const Job& job_;
  IdVector<ContextIndex, bool> is_kept_;  // Empty if all are.
  std::vector<ContextIndex> tops_;
  std::string region_;

  uint64_t origin_ = 0;
  uint64_t from_ = 0;
  uint64_t until_ = UINT64_MAX;
  double coarseness_ = 0;
  database::Traces traces_;
  IdVector<ProfileId, database::Records<database::v4::TracePoint>> points_;
  std::optional<database::Rows<database::WeightRecord>> weights_;
  std::optional<database::Rows<database::CallRecord>> calls_;
};

}  // namespace plumbline::report

// Imbalance between ranks.
#include "hpcprof/findings/balance.hpp"
#include "hpcprof/findings/search.hpp"
#include "hpcprof/query/metrics.hpp"

namespace plumbline::report {

void find_rank_imbalance(Search& search) {
  if (search.job.ranks.size() < 2) return;
  const auto work_by_rank = [&](NodeId node) { return search.job.wall_by_rank(search.work(node)); };
  const ByProfile in_mpi =
      search.run.by_profile(*clock_for(search.run, Activity::kMpi), search.calls_of(Activity::kMpi));
  const Balance balance(work_by_rank(kRoot), search.job.wall_over_ranks(in_mpi).min, search.sample_seconds);
  for (const Cause& cause : search.blame([&](NodeId node) { return balance.saving(work_by_rank(node)); })) {
    const Statistics work = Statistics::of(work_by_rank(cause.node));
    const std::string who = "Rank " + search.job.ranks[work.max_holder].number_text();
    const auto [observation, advice] =
        describe_excess(who, work, search.name_of(cause.node), "rank",
                        "The others wait for it: divide this work more evenly.");
    search.add(Finding::Kind::kImbalance, cause, observation, advice);
    search.delays.push_back({work.max_holder, cause.seconds});
  }
}

}  // namespace plumbline::report

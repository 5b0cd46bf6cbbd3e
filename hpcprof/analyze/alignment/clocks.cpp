#include "hpcprof/analyze/alignment/clocks.hpp"

#include <algorithm>

namespace plumbline::analyze {
namespace {

// Ranks leave MPI_Init closer together than this, and clocks that follow a time server agree better.
constexpr int64_t kEvidentSkew = 50'000'000;

int64_t difference(uint64_t later, uint64_t earlier) { return static_cast<int64_t>(later - earlier); }

// The processes that read one monotonic clock.
struct Domain {
  uint64_t anchor = 0;  // Its offset by the wall clock.
  uint64_t offset = 0;
  const ImageFacts* rank_image = nullptr;  // One of its MPI ranks.
};

// The least time that a message seems to take from one domain to another.
using Route = std::array<uint32_t, 2>;
using Latencies = std::map<Route, int64_t>;

void keep_least(Latencies& latencies, Route route, int64_t latency) {
  int64_t& least = latencies.try_emplace(route, latency).first->second;
  least = std::min(least, latency);
}

void merge_latencies(Latencies& ours, const Latencies& theirs) {
  for (const auto& [route, latency] : theirs) keep_least(ours, route, latency);
}

// The ranks of a job leave MPI_Init together, and must at least live at the same time.
void correct_by_start(std::vector<Domain>& domains) {
  std::vector<Domain*> with_ranks;
  for (Domain& domain : domains) {
    if (domain.rank_image) with_ranks.push_back(&domain);
  }
  if (with_ranks.empty()) return;
  // Most clocks are right, so the median one is the reference.
  std::ranges::stable_sort(with_ranks, {},
                           [](const Domain* domain) { return domain->rank_image->start_realtime; });
  const Domain reference = *with_ranks[(with_ranks.size() - 1) / 2];
  for (Domain* domain : with_ranks) {
    const ImageFacts& ours = *domain->rank_image;
    const ImageFacts& theirs = *reference.rank_image;
    const auto lead = [&](uint64_t our_time, uint64_t their_time) {
      return difference(our_time + domain->offset, their_time + reference.offset);
    };
    if (ours.job != theirs.job) continue;
    if (ours.mpi_ready_time && theirs.mpi_ready_time) {
      const int64_t skew = lead(ours.mpi_ready_time, theirs.mpi_ready_time);
      if (skew > kEvidentSkew || skew < -kEvidentSkew) domain->offset -= skew;
    } else if (lead(ours.start_time, theirs.last_time) > 0 || lead(ours.last_time, theirs.start_time) < 0) {
      domain->offset -= lead(ours.start_time, theirs.start_time);
    }
  }
}

// No message arrives before it is sent. Drifting clocks may leave no offsets that satisfy all, so the
// number of rounds is bounded.
void correct_by_causality(std::vector<Domain>& domains, const Latencies& latencies) {
  constexpr size_t kMostRounds = 64;
  bool has_moved = true;
  for (size_t round = 0; has_moved && round < std::min(domains.size(), kMostRounds); ++round) {
    has_moved = false;
    for (const auto& [route, latency] : latencies) {
      const int64_t aligned = difference(latency + domains[route[1]].offset, domains[route[0]].offset);
      if (aligned >= 0) continue;
      domains[route[1]].offset -= aligned;
      has_moved = true;
    }
  }
}

Latencies measure_latencies(const MessageMatcher& messages, std::span<const uint32_t> domain_of,
                            Workers& workers) {
  std::vector<Latencies> by_thread(workers.threads());
  messages.for_each_receiver([&](std::span<const MessageMatcher::Match> matches, unsigned thread) {
    for (const MessageMatcher::Match& match : matches) {
      if (!match.sender) continue;
      const Route route{domain_of[match.sender->image], domain_of[match.receiver->image]};
      if (route[0] != route[1])
        keep_least(by_thread[thread], route, difference(match.receive.time, match.send_time));
    }
  });
  Latencies all;
  for (const Latencies& some : by_thread) merge_latencies(all, some);
  workers.reduce_to_all(all, merge_latencies);
  return all;
}

}  // namespace

Clocks align_clocks(std::span<const ImageFacts> images, const MessageMatcher& messages, Workers& workers) {
  Numbering<uint64_t> numbers;
  std::vector<uint32_t> domain_of;
  std::vector<Domain> domains;
  for (const ImageFacts& image : images) {
    domain_of.push_back(numbers.number(image.clock_domain));
    const uint64_t anchor = image.start_realtime - image.start_time;
    if (domain_of.back() == domains.size()) domains.push_back({anchor, anchor});
    const ImageFacts*& rank_image = domains[domain_of.back()].rank_image;
    const bool is_mpi_rank =
        image.rank >= 0 && (image.flags & measurement::kHasMpi) && !(image.flags & measurement::kForked);
    if (is_mpi_rank && (!rank_image || (image.mpi_ready_time && !rank_image->mpi_ready_time)))
      rank_image = &image;
  }
  if (domains.size() > 1) {
    correct_by_start(domains);
    correct_by_causality(domains, measure_latencies(messages, domain_of, workers));
  }
  Clocks clocks;
  for (const uint32_t domain : domain_of) clocks.offsets.push_back(domains[domain].offset);
  for (const Domain& domain : domains) {
    const uint64_t shift = std::min(domain.offset - domain.anchor, domain.anchor - domain.offset);
    clocks.shifted_hosts += shift >= 1'000'000;
    clocks.largest_shift = std::max(clocks.largest_shift, shift);
  }
  return clocks;
}

}  // namespace plumbline::analyze

#include "hpcprof/analyze/alignment/clocks.hpp"

#include "hpcprof/analyze/alignment/corrections.hpp"

#include <algorithm>
#include <bit>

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
    if (ours.usage.mpi_start_time && theirs.usage.mpi_start_time) {
      const int64_t skew = lead(ours.usage.mpi_start_time, theirs.usage.mpi_start_time);
      if (skew > kEvidentSkew || skew < -kEvidentSkew) domain->offset -= skew;
    } else if (lead(ours.start_time, theirs.last_time) > 0 || lead(ours.last_time, theirs.start_time) < 0) {
      domain->offset -= lead(ours.start_time, theirs.start_time);
    }
  }
}

// Measures flights between domains, on clocks that are aligned by their `offset`.
class FlightRecorder {
 public:
  FlightRecorder(const Measurements& measured, std::span<const Domain> domains,
                 std::span<const uint32_t> domain_of)
      : measured_(measured), domains_(domains), domain_of_(domain_of) {
    uint64_t end = 0;
    for (uint32_t image = 0; image < measured.images.size(); ++image) {
      start_ = std::min(start_, aligned(image, measured.images[image].start_time));
      end = std::max(end, aligned(image, measured.images[image].last_time));
    }
    duration_ = std::max(static_cast<double>(difference(end, start_)), 1.0);
  }

  uint64_t start() const { return start_; }
  double duration() const { return duration_; }

  FlightsByRoute record(const MessageMatcher& messages, Workers& workers) const {
    std::vector<FlightsByRoute> by_thread(workers.threads());
    messages.for_each_receiver([&](const MessageMatcher::Rank& rank, unsigned thread) {
      messages.match(rank, [&](const MessageMatcher::Match& match) {
        const auto& [receiver, receive, sender, send] = match;
        if (!sender || domain_of_[sender->image] == domain_of_[receiver->image]) return;
        by_thread[thread][{domain_of_[sender->image], domain_of_[receiver->image]}].add(
            flight(aligned(sender->image, send.time), aligned(receiver->image, receive.time)));
      });
    });
    FlightsByRoute all = compare_collectives(workers);
    for (const FlightsByRoute& some : by_thread) merge(all, some);
    workers.reduce_to_all(all, merge);
    return all;
  }

 private:
  struct Exit {
    uint64_t operation;
    uint64_t time;
  };

  static void merge(FlightsByRoute& ours, const FlightsByRoute& theirs) {
    for (const auto& [route, flights] : theirs) {
      for (const Flights::Flight& each : flights.quickest) ours[route].add(each);
    }
  }

  uint64_t aligned(uint32_t image, uint64_t time) const { return time + domains_[domain_of_[image]].offset; }

  Flights::Flight flight(uint64_t from, uint64_t until) const {
    const double when = std::clamp(static_cast<double>(difference(until, start_)) / duration_, 0.0, 1.0);
    return {static_cast<float>(difference(until, from)), static_cast<float>(when)};
  }

  // Nothing unless the profile speaks for its domain.
  std::vector<Exit> exits_of(const MeasuredProfile& profile, const Workers& workers) const {
    if (!profile.thread.is_main || profile.scratch.length<CollectivePart>() == 0 ||
        domains_[domain_of_[profile.image]].rank_image != &measured_.images[profile.image])
      return {};
    const OpenFile file(scratch_path(measured_.scratch_folder, workers.index(), profile.scratch.thread));
    // An operation is a hash, so all hosts keep the same ones, or some of each other's.
    constexpr uint32_t kMost = 1 << 17;
    const uint32_t count = profile.scratch.length<CollectivePart>();
    const uint64_t stride = std::bit_ceil(count / kMost + 1);
    std::vector<Exit> exits;
    for (const CollectivePart& part :
         read_sequence<CollectivePart>(&file, profile.scratch.offset_of<CollectivePart>(), count)) {
      if (part.ends_together && (part.operation >> 1) % stride == 0)
        exits.push_back({part.operation, aligned(profile.image, part.end_time)});
    }
    return exits;
  }

  // All ranks leave a barrier at nearly the same time. That ties each host to the first, however many hosts
  // its messages would have to pass.
  FlightsByRoute compare_collectives(Workers& workers) const {
    constexpr float kSpread = 60e3;  // Of the median, in nanoseconds.
    const uint32_t hub = std::ranges::find_if(domains_, &Domain::rank_image) - domains_.begin();
    std::vector<Exit> hubs;
    for (const MeasuredProfile& profile : measured_.profiles) {
      if (domain_of_[profile.image] == hub)
        std::ranges::copy(exits_of(profile, workers), std::back_inserter(hubs));
    }
    workers.gather_to_all(hubs);
    std::ranges::sort(hubs, {}, &Exit::operation);

    FlightsByRoute flights;
    for (const MeasuredProfile& profile : measured_.profiles) {
      const uint32_t domain = domain_of_[profile.image];
      if (domain == hub) continue;
      std::array<std::vector<Flights::Flight>, Flights::kParts> leads;
      for (const Exit& exit : exits_of(profile, workers)) {
        const auto same = std::ranges::lower_bound(hubs, exit.operation, {}, &Exit::operation);
        if (same == hubs.end() || same->operation != exit.operation) continue;
        const Flights::Flight lead = flight(same->time, exit.time);
        leads[Flights::part_of(lead.when)].push_back(lead);
      }
      for (std::vector<Flights::Flight>& some : leads) {
        // A rank may lose its core on the way out, which a single exit would not reveal.
        if (some.size() < 3) continue;
        std::ranges::stable_sort(some, {}, &Flights::Flight::latency);
        const auto [lead, when] = some[some.size() / 2];
        flights[{hub, domain}].add({kSpread + lead, when});
        flights[{domain, hub}].add({kSpread - lead, when});
      }
    }
    return flights;
  }

  const Measurements& measured_;
  std::span<const Domain> domains_;
  std::span<const uint32_t> domain_of_;
  uint64_t start_ = UINT64_MAX;
  double duration_ = 0;
};

}  // namespace

Clocks align_clocks(const Measurements& measured, const MessageMatcher& messages, Workers& workers) {
  Numbering<uint64_t> numbers;
  std::vector<uint32_t> domain_of;
  std::vector<Domain> domains;
  for (const ImageFacts& image : measured.images) {
    domain_of.push_back(numbers.number(image.clock_domain));
    const uint64_t anchor = image.start_realtime - image.start_time;
    if (domain_of.back() == domains.size()) domains.push_back({anchor, anchor});
    const ImageFacts*& rank_image = domains[domain_of.back()].rank_image;
    const bool is_mpi_rank =
        image.rank >= 0 && (image.flags & measurement::kHasMpi) && !(image.flags & measurement::kForked);
    if (is_mpi_rank && (!rank_image || (image.usage.mpi_start_time && !rank_image->usage.mpi_start_time)))
      rank_image = &image;
  }
  if (domains.size() == 1) return {std::vector<Clock>(domain_of.size(), {domains[0].offset})};

  correct_by_start(domains);
  const FlightRecorder recorder(measured, domains, domain_of);
  const Corrections by =
      correct_clocks(domains.size(), recorder.record(messages, workers), recorder.duration());

  Clocks clocks{.are_several = true, .worst_inversion = static_cast<uint64_t>(by.worst_inversion)};
  for (const uint32_t i : domain_of) {
    clocks.of_image.push_back({domains[i].offset + std::llround(by.at_start[i]), recorder.start(),
                               (by.at_end[i] - by.at_start[i]) / recorder.duration()});
  }
  for (size_t i = 0; i < domains.size(); ++i) {
    const auto first = static_cast<double>(difference(domains[i].offset, domains[i].anchor));
    const uint64_t shift =
        std::llround(std::max(std::abs(first + by.at_start[i]), std::abs(first + by.at_end[i])));
    clocks.shifted_hosts += shift >= 1'000'000;
    clocks.largest_shift = std::max(clocks.largest_shift, shift);
  }
  return clocks;
}

}  // namespace plumbline::analyze

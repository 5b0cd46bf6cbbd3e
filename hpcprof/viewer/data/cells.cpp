#include "hpcprof/viewer/data/cells.hpp"

#include "libcommon/support/parallel.hpp"

namespace plumbline::report::viewer {
namespace {

constexpr size_t kMostCells = 1'000'000;
constexpr size_t kMostGroups = 12'000;

// Adds up one spot's costs by group, in time that follows the number of values and not that of groups.
class GroupSums {
 public:
  void add(uint32_t group, double cost) {
    if (group >= sums_.size()) sums_.resize(group + 1);
    if (sums_[group].inclusive == 0) touched_.push_back(group);
    sums_[group].inclusive += cost;
  }

  void subtract(uint32_t group, double cost) {
    if (group < sums_.size() && sums_[group].inclusive != 0) sums_[group].below += cost;
  }

  std::vector<Cell> take(uint32_t spot) {
    std::vector<Cell> cells;
    if (!std::ranges::is_sorted(touched_)) std::ranges::sort(touched_);
    for (const uint32_t group : touched_) {
      const auto [inclusive, below] = std::exchange(sums_[group], {});
      if (inclusive - below > 1e-11 * inclusive) cells.push_back({spot, group, inclusive - below});
    }
    touched_.clear();
    return cells;
  }

 private:
  struct Sum {
    double inclusive = 0;
    double below = 0;
  };

  std::vector<Sum> sums_;
  std::vector<uint32_t> touched_;
};

}  // namespace

Cells::Cells(const Excerpt& excerpt, const Spots& spots, unsigned threads) : run_(excerpt.run) {
  form_groups();
  while (groups_.size() > kMostGroups) coarsen();
  for (const Metric* metric : excerpt.metrics()) add_cells(*metric, spots, threads);
}

void Cells::form_groups() {
  const Job& job = run_.job();
  groups_ = std::vector<Group>();
  group_of_.assign(job.profiles.size(), kNoGroup);
  const auto add = [&](ProfileId profile, uint32_t rank, bool is_helping, bool opens_group) {
    if (opens_group || ranks_in_group_ == 0) groups_.push_back({{}, rank, rank, 1, is_helping});
    Group& group = groups_.back();
    group.profiles.push_back(profile);
    group.ranks += rank > group.last_rank;
    group.last_rank = std::max(group.last_rank, rank);
    group_of_[profile] = groups_.size() - 1;
  };
  for (size_t i = 0; i < job.ranks.size(); ++i) {
    const Rank& rank = job.ranks[i];
    const bool opens_group = i % std::max<size_t>(ranks_in_group_, 1) == 0;
    for (const ProfileId profile : rank.profiles)
      add(profile, rank.number.value_or(0), false, opens_group && profile == rank.profiles.front());
  }
  for (const ProfileId profile : job.selected) {
    if (group_of_[profile] != kNoGroup) continue;
    add(profile, job.profiles[profile].rank.value_or(0), true, groups_.empty() || !groups_.back().is_helping);
  }
}

void Cells::coarsen() {
  std::vector<ProfileId> members;
  members.reserve(groups_.size());
  for (const Group& group : groups_) members.push_back(group.profiles.front());
  ranks_in_group_ = std::max<size_t>(2 * ranks_in_group_, 1);
  form_groups();
  for (std::vector<Cell>& cells : by_metric_) {
    size_t count = 0;
    for (Cell cell : cells) {
      cell.group = group_of_[members[cell.group]];
      if (count > 0 && cells[count - 1].spot == cell.spot && cells[count - 1].group == cell.group) {
        cells[count - 1].cost += cell.cost;
      } else {
        cells[count++] = cell;
      }
    }
    cells.resize(count);
  }
}

void Cells::add_cells(const Metric& metric, const Spots& spots, unsigned threads) {
  constexpr size_t kBatch = 256;
  const Values& values = run_.values();
  const ByContext& totals = values.by_context(metric);
  const auto total_of = [&](const std::vector<ContextIndex>& contexts) {
    double sum = 0;
    for (const ContextIndex context : contexts) sum += totals[context];
    return sum;
  };
  std::vector<uint32_t> costly;
  for (uint32_t spot = 0; spot < spots.list().size(); ++spot) {
    if (total_of(spots.tops(spot)) * (1 - 1e-12) > total_of(spots.below(spot))) costly.push_back(spot);
  }

  by_metric_.emplace_back().reserve(std::min(costly.size() * groups_.size(), 2 * kMostCells));
  std::vector<GroupSums> sums(threads);
  for (size_t first = 0; first < costly.size(); first += kBatch) {
    std::vector<std::vector<Cell>> batch(std::min(kBatch, costly.size() - first));
    parallel_for(batch.size(), threads, [&](size_t i, unsigned thread) {
      const uint32_t spot = costly[first + i];
      values.for_each_profile(metric, spots.tops(spot), [&](ProfileId profile, double cost) {
        if (group_of_[profile] != kNoGroup && cost != 0) sums[thread].add(group_of_[profile], cost);
      });
      values.for_each_profile(metric, spots.below(spot), [&](ProfileId profile, double cost) {
        sums[thread].subtract(group_of_[profile], cost);
      });
      batch[i] = sums[thread].take(spot);
    });
    for (const std::vector<Cell>& cells : batch)
      by_metric_.back().insert(by_metric_.back().end(), cells.begin(), cells.end());

    const auto count = [&] {
      size_t all = 0;
      for (const std::vector<Cell>& cells : by_metric_) all += cells.size();
      return all;
    };
    while (count() > kMostCells && ranks_in_group_ < run_.job().ranks.size()) coarsen();
  }
}

}  // namespace plumbline::report::viewer

// The exclusive cost of each spot in each group of threads. From these the page works out any selection.
#pragma once

#include "hpcprof/viewer/data/spots.hpp"

namespace plumbline::report::viewer {

// Threads that the page cannot tell apart.
struct Group {
  ProfileIds profiles;
  uint32_t first_rank = 0;
  uint32_t last_rank = 0;
  uint32_t ranks = 1;
  bool is_helping = false;
};

struct Cell {
  uint32_t spot;
  uint32_t group;
  double cost;
};

class Cells {
 public:
  // A group is one thread if that fits. Otherwise it is a rank, or as few neighbouring ranks as need be.
  Cells(const Excerpt& excerpt, const Spots& spots, unsigned threads);

  const std::vector<Group>& groups() const { return groups_; }  // By rank; helpers last.
  size_t ranks_in_group() const { return ranks_in_group_; }     // 0 while each is a thread.
  uint32_t group_of(ProfileId profile) const { return group_of_[profile]; }

  // By the page's metric. They are sorted by spot and group.
  const std::vector<std::vector<Cell>>& by_metric() const { return by_metric_; }

  static constexpr uint32_t kNoGroup = UINT32_MAX;

 private:
  void form_groups();
  void coarsen();
  void add_cells(const Metric& metric, const Spots& spots, unsigned threads);

  const Run& run_;
  size_t ranks_in_group_ = 0;
  std::vector<Group> groups_;
  IdVector<ProfileId, uint32_t> group_of_;
  std::vector<std::vector<Cell>> by_metric_;
};

}  // namespace plumbline::report::viewer

// One thread's work in the first pass.
#pragma once

#include "hpcprof/analyze/input/harvest.hpp"

namespace plumbline::analyze {

// The threads of a file that start from `begin` up to `end`.
struct Piece {
  uint32_t file = 0;
  uint64_t begin = 0;
  uint64_t end = 0;
};

class alignas(64) Harvester {
 public:
  Harvester(StashWriter stash, PathTable& paths) : stash_(std::move(stash)), paths_(paths) {}

  ImageFacts read(const InputFile& file, const Piece& piece, std::vector<HarvestedProfile>& profiles);

  // Adds what it has seen to `all`, which has the paths already.
  void finish(Harvest& all);

 private:
  // What a node of the file comes to.
  struct Place {
    static constexpr uint32_t kNone = UINT32_MAX;

    measurement::NodeId frame{};  // The node at which its call path ends.
    uint32_t region = kNone;
    uint32_t size_bits = kNone;
    uint64_t hash = 0;  // Of that path.
  };

  template <class Record>
  std::vector<Record>& list() {
    return std::get<std::vector<Record>>(lists_);
  }

  void learn_names(const measurement::ProcessData& process);
  void place_nodes();
  Site site_of(const measurement::Node& node) const;
  uint32_t path_of(measurement::NodeId node);
  void list_costs(const measurement::ProcessData& process);
  void list_events(const measurement::ProcessData& process, uint32_t first_rank);
  std::vector<measurement::Snapshot> renumbered_snapshots();

  StashWriter stash_;
  Catalog catalog_;
  HeaderSums sums_;
  PathTable& paths_;
  std::vector<uint64_t> weights_{0};  // By path.
  // As in the sampler, a path is found by its hash, so a known one costs one look-up and not one a frame.
  boost::unordered_flat_map<uint64_t, uint32_t> paths_by_hash_{{0, 0}};
  Numbering<Key> metrics_;
  Numbering<Key> regions_;

  // Our numbers and keys for the ids of the file being read.
  measurement::ById<measurement::ModuleId, Key> module_keys_;
  measurement::ById<measurement::LabelId, Key> label_keys_;
  measurement::ById<measurement::RegionId, uint32_t> region_numbers_;
  measurement::ById<measurement::MetricId, uint32_t> metric_numbers_;
  measurement::MetricId leading_metric_{};

  // Of the thread being read.
  measurement::ThreadData data_;
  IdVector<measurement::NodeId, Place> places_;
  std::vector<measurement::NodeId> new_frames_;
  ProfileLists lists_;
};

}  // namespace plumbline::analyze

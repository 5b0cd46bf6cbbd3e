// One thread's work in the first pass.
#pragma once

#include <array>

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

    uint32_t frame = 0;  // The node at which its call path ends.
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
  uint32_t path_of(uint32_t node);
  void list_costs(const measurement::ProcessData& process);
  void list_events(const measurement::ProcessData& process, uint32_t first_rank);
  measurement::Thread renumbered_thread();
  std::vector<measurement::OpenCall> renumbered_calls();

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
  measurement::ById<Key> module_keys_;
  measurement::ById<Key> label_keys_;
  measurement::ById<uint32_t> region_numbers_;
  std::array<uint32_t, measurement::kMaxMetrics + 1> metric_numbers_{};
  uint32_t leading_metric_ = 0;  // The one that is traced; 0 if none is sampled.

  // Of the thread being read.
  measurement::ThreadData data_;
  std::vector<Place> places_;
  std::vector<uint32_t> new_frames_;
  ProfileLists lists_;
};

}  // namespace plumbline::analyze

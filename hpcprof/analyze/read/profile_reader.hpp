// Reads measurement files into a scratch file. Each thread has one of these.
#pragma once

#include "hpcprof/analyze/read/event_lists.hpp"
#include "hpcprof/analyze/read/measurements.hpp"
#include "hpcprof/analyze/read/sleepers.hpp"

namespace plumbline::analyze {

// The measured threads whose first chunk lies between two offsets of a file.
struct FilePart {
  uint32_t file = 0;
  uint64_t begin = 0;
  uint64_t end = 0;
};

class alignas(64) ProfileReader {
 public:
  ProfileReader(ScratchWriter scratch, PathTable& paths, Sleepers& sleepers)
      : scratch_(std::move(scratch)), paths_(paths), sleepers_(sleepers) {}

  ImageFacts read(const InputFile& file, const FilePart& part, std::vector<MeasuredProfile>& profiles);

  // Adds what it has seen to `all`, which has the paths already.
  void finish(Measurements& all);

  // By their numbers in the scratch file.
  const std::vector<MetricKey>& metrics() const { return metrics_.items(); }
  const std::vector<RegionKey>& regions() const { return regions_.items(); }

 private:
  // A node's call path, and the classes of its cost.
  struct NodePath {
    static constexpr uint32_t kNone = UINT32_MAX;

    measurement::NodeId frame{};  // The node at which the path ends.
    measurement::RegionId region{};
    measurement::LabelId file{};
    uint32_t size_bits = kNone;
    uint64_t hash = 0;  // Of that path, without the region.
  };

  template <class Record>
  std::vector<Record>& list() {
    return std::get<std::vector<Record>>(lists_);
  }

  void learn_names(const measurement::ProcessData& process);
  void find_node_paths();
  FrameKey frame_of(const measurement::Node& node) const;
  PathId path_of(measurement::NodeId node);
  PathId known_path(uint64_t hash) const;
  PathId add_path(PathId parent, const FrameKey& frame, uint64_t hash);
  PathId add_regions(PathId entry, uint64_t entry_hash, RegionKey region);
  void list_visits(uint64_t end_time);
  void list_heap(const measurement::ProcessData& process);
  void list_costs(const measurement::ProcessData& process);
  void list_events(measurement::Reader& reader, size_t thread, uint32_t first_rank);
  void list_cores();
  void list_gpu_work();
  void list_place(const measurement::ProcessData& process, const Sleeper* sleeper, uint32_t first_rank);
  PathId path_of(const Sleeper& sleeper);
  void list_trace(const measurement::ProcessData& process);

  ScratchWriter scratch_;
  Catalog catalog_;
  Sums sums_;
  PathTable& paths_;
  Sleepers& sleepers_;
  IdVector<PathId, uint64_t> costs_;  // In the traced metric.
  // A known path costs one look-up, and no lock. It has only the first so many.
  static constexpr size_t kMostKnownPaths = 400'000;
  boost::unordered_flat_map<uint64_t, PathId> paths_by_hash_;
  Numbering<MetricKey> metrics_;
  Numbering<RegionKey> regions_;

  // Our keys and numbers for the ids of the file being read.
  measurement::ById<measurement::ModuleId, ModuleKey> module_keys_;
  measurement::ById<measurement::LabelId, LabelKey> label_keys_;
  measurement::ById<measurement::SourceId, SourceKey> source_keys_;
  measurement::ById<measurement::RegionId, RegionKey> region_keys_;
  IdVector<measurement::MetricId, uint32_t> metric_numbers_;

  // Of the measured thread being read.
  measurement::ThreadData data_;
  IdVector<measurement::NodeId, NodePath> node_paths_;
  std::vector<measurement::NodeId> new_frames_;
  EventLists events_;
  ProfileLists lists_;
};

}  // namespace plumbline::analyze

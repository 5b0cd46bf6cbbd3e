// Reads a measurement file, trusting nothing in it. The file may be torn, truncated, damaged or still
// growing: what is sound is returned, every reference in that is valid, and what was wrong is in damage().
#pragma once

#include <boost/container/flat_map.hpp>
#include <filesystem>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "libcommon/measurement/layout.hpp"
#include "libcommon/support/id.hpp"
#include "libcommon/support/open_file.hpp"

namespace plumbline::measurement {

template <class Id, class T>
using ById = boost::container::flat_map<Id, T>;

// A role is kUntold if the sampler did not know it. It may also be one that only a later release defines.
struct NamedMetric : MetricRecord {
  MetricRole role{};
  std::string name;
};

struct NamedModule : Module {
  ModuleRole role{};
  std::string path;
};

struct Label {
  ContextRole role{};
  std::string name;
};

struct NamedSource : SourceFunction {
  std::string name;
  std::string file;
};

struct Region {
  RegionId parent{};
  std::string name;
};

struct ProcessData {
  Header header{};
  std::vector<std::string> command;
  ById<MetricId, NamedMetric> metrics;  // Their ids are at most kMaxMetrics.
  MetricId traced_metric{};             // With or without -t. None if nothing is sampled.
  ById<ModuleId, NamedModule> modules;
  ById<LabelId, Label> labels;
  ById<RegionId, Region> regions;
  ById<SourceId, NamedSource> sources;
  std::vector<std::string> notes;
  Host host{};
  std::vector<std::string> settings;  // Of OpenMP.
  std::optional<HeapHistory> heap;
  std::vector<Membership> memberships;
};

struct TimedSample {
  uint64_t time;
  NodeId node;
  uint64_t weight = 0;  // Only in a thinned trace.
};

struct ThreadData {
  ThreadRecord thread{};
  std::vector<Snapshot> snapshots;
  IdVector<MetricId, Total> totals;  // Each amount is the sum of `costs`.
  // The first is unused. A lost node becomes an unknown entry, and one of an unknown kind is left as it is.
  IdVector<NodeId, Node> nodes;
  std::vector<Cost> costs;         // None is zero.
  std::vector<TimedSample> trace;  // By time.
  std::vector<Peer> peers;
  std::vector<uint64_t> cores;  // The two masks.
  std::vector<Visits> visits;
  std::string name;
  std::optional<Whereabouts> whereabouts;
  std::vector<Awaited> awaited;
};

// Some of a thread's.
struct Events {
  std::vector<Call> calls;
  std::vector<Message> messages;
  std::vector<Collective> collectives;
};

// Bits of Reader::damage().
inline constexpr uint32_t kTruncated = 1 << 0;
inline constexpr uint32_t kBadRecords = 1 << 1;  // Some were left out, or have lost their call path.
inline constexpr uint32_t kBadCosts = 1 << 2;    // They do not add up. Any above their total were left out.

class Reader {
 public:
  // Several readers can share a large file: each has the threads that start within its stretch of it.
  // Throws an Error if the file cannot be opened, has no header or is of a newer version.
  explicit Reader(const std::filesystem::path& path, uint64_t begin = 0, uint64_t end = UINT64_MAX);

  const ProcessData& process() const { return process_; }
  size_t thread_count() const { return threads_.size(); }

  // Threads are in the order in which they started. Pass the same `data` again to save its allocations.
  void read_thread(size_t index, ThreadData& data);
  // Of the thread that was just read into `data`. They may not fit in memory, so `use` gets them in pieces.
  void read_events(size_t index, const ThreadData& data, const std::function<void(const Events&)>& use);

  // These are of what has been read so far, within this reader's stretch.
  uint32_t damage() const { return damage_; }
  // The chunks, nodes and snapshots of kinds that only a later release knows.
  uint64_t unknown_records() const { return unknown_records_; }

 private:
  struct ChunkAt {
    uint64_t offset;
    Chunk chunk;
  };

  void scan(uint64_t begin, uint64_t end);
  bool add_process_chunk(const Chunk& chunk, std::span<const std::byte> payload);
  std::span<const std::byte> payload_of(const ChunkAt& place);
  std::span<const std::byte> fetch(uint64_t offset, uint64_t size, uint64_t read_ahead);

  void read_thread_chunk(const ChunkAt& place, ThreadData& data);
  void read_nodes(const ChunkAt& place, ThreadData& data);
  void read_trace(const ChunkAt& place, ThreadData& data);
  void read_thinned_trace(const ChunkAt& place, ThreadData& data);
  void read_cores(const ChunkAt& place, ThreadData& data);
  void check_nodes(ThreadData& data);
  void check_costs(ThreadData& data);
  void check_records(ThreadData& data);
  void check_events(Events& events, NodeId lost);
  void check_snapshots(ThreadData& data);
  void check_whereabouts(ThreadData& data) const;

  OpenFile file_;
  ProcessData process_;
  uint64_t size_ = 0;
  std::vector<std::vector<ChunkAt>> threads_;  // The chunks of each, its kThread first.
  std::vector<std::byte> window_;              // The bytes of the file from `window_offset_` on.
  uint64_t window_offset_ = 0;
  uint32_t damage_ = 0;
  uint64_t unknown_records_ = 0;
  bool is_settled_ = false;  // The thread being read had ended, and so had its process.
};

}  // namespace plumbline::measurement

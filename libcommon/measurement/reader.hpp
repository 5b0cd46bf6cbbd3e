// Reads a measurement file, trusting nothing in it. The file may be torn, truncated, damaged or still
// growing: what is sound is returned, every reference in that is valid, and what was wrong is in damage().
#pragma once

#include <array>
#include <boost/container/flat_map.hpp>
#include <filesystem>
#include <span>
#include <string>
#include <vector>

#include "libcommon/measurement/layout.hpp"
#include "libcommon/support/open_file.hpp"

namespace plumbline::measurement {

template <class T>
using ById = boost::container::flat_map<uint32_t, T>;

struct NamedMetric : Metric {
  std::string name;
};

struct NamedModule : Module {
  std::string path;
};

struct Region {
  uint32_t parent = 0;
  std::string name;
};

struct ProcessData {
  Header header{};
  std::vector<std::string> command;
  ById<NamedMetric> metrics;  // Their ids are at most kMaxMetrics.
  ById<NamedModule> modules;
  ById<std::string> labels;
  ById<Region> regions;
  std::vector<std::string> notes;
};

struct TimedSample {
  uint64_t time;
  uint32_t node;
};

struct ThreadData {
  Thread thread{};
  Ledger ledger{};
  // Those that never returned, the last being the wait that `thread` names. A node of 0 is none.
  std::array<OpenCall, kOpenCalls + 1> open_calls{};
  // That of metric m is at m, with the sum of `costs` as its amount.
  std::vector<Total> totals;
  // By number, so the first is unused. A node that is lost stands as an unknown entry, and one of a kind that
  // we do not know is left as it is.
  std::vector<Node> nodes;
  std::vector<Cost> costs;         // None is zero.
  std::vector<TimedSample> trace;  // By time.
  std::vector<Peer> peers;
  std::vector<Call> calls;
  std::vector<Message> messages;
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

  // Of what has been read so far.
  uint32_t damage() const { return damage_; }

 private:
  struct Place {
    uint64_t offset;
    Chunk chunk;
  };

  void scan(uint64_t begin, uint64_t end);
  void add_process_chunk(const Chunk& chunk, std::span<const std::byte> payload);
  std::span<const std::byte> payload_of(const Place& place);
  std::span<const std::byte> fetch(uint64_t offset, uint64_t size, uint64_t read_ahead);

  void read_totals(const Place& place, ThreadData& data);
  void read_nodes(const Place& place, ThreadData& data);
  void read_trace(const Place& place, ThreadData& data);
  void check_nodes(ThreadData& data);
  void check_costs(ThreadData& data);
  void check_events(ThreadData& data);
  void check_accounts(ThreadData& data);

  OpenFile file_;
  ProcessData process_;
  uint64_t size_ = 0;
  std::vector<std::vector<Place>> threads_;  // The chunks of each, its kThread first.
  std::vector<std::byte> window_;            // The bytes of the file from `window_offset_` on.
  uint64_t window_offset_ = 0;
  uint32_t damage_ = 0;
  bool is_settled_ = false;  // Of the thread being read.
};

}  // namespace plumbline::measurement

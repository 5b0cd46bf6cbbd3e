#include "libcommon/measurement/reader.hpp"

#include <unistd.h>

#include <catch2/catch.hpp>
#include <cstring>
#include <fstream>

namespace plumbline::measurement {
namespace {

constexpr uint64_t kMillisecond = 1'000'000;
constexpr MetricId kTime{1};

// A file put together by hand from the layout, with one metric and one thread that has an entry.
class HandMadeFile {
 public:
  HandMadeFile() {
    add(ChunkType::kMetric, 1, 0, MetricRecord{Unit::kNanoseconds, kSampled, kMillisecond}, "time");
  }
  HandMadeFile(Ending ending, uint64_t total, const auto&... snapshots) : HandMadeFile() {
    header_.ending = ending;
    add(ChunkType::kThread, 1, 1, ThreadRecord{.end_time = ending == Ending::kNone ? 0U : 1U},
        Total{total, 1}, snapshots...);
    add(ChunkType::kNodes, 1, 1, Node{NodeId{0}, {}, NodeKind::kEntry, 1});
  }
  ~HandMadeFile() { std::filesystem::remove(path_); }

  template <class... Records>
  void add(ChunkType type, uint32_t id, uint32_t extra, const Records&... records) {
    std::string payload;
    (payload.append(reinterpret_cast<const char*>(&records), sizeof records), ...);
    Chunk chunk{type, static_cast<uint16_t>((sizeof chunk + payload.size()) / kUnit + 1), 0, id, extra};
    chunk.check = chunk.expected_check();
    payload.resize(chunk.units * kUnit - sizeof chunk);
    chunks.append(reinterpret_cast<const char*>(&chunk), sizeof chunk).append(payload);
  }

  // Reads its first thread into `data`, and returns the damage.
  uint32_t read(uint32_t version = kVersion) {
    header_.version = version;
    std::memcpy(header_.magic, kMagic, sizeof kMagic);
    header_.used = sizeof header_ + chunks.size();
    std::ofstream(path_).write(reinterpret_cast<const char*>(&header_), sizeof header_) << chunks;
    Reader reader(path_);
    reader.read_thread(0, data);
    unknown = reader.unknown_records();
    return reader.damage();
  }

  std::string chunks;
  ThreadData data;
  uint64_t unknown = 0;

 private:
  Header header_{.size = sizeof(Header)};
  std::filesystem::path path_ =
      std::filesystem::temp_directory_path() / ("reader-test-" + std::to_string(getpid()));
};

}  // namespace

TEST_CASE("A thread of version 1 gets its role, and snapshots for its crash and open calls") {
  const bool has_ledger = GENERATE(false, true);
  // The id and flags; three times; the crash's signal, node and address; the wait's node, metric and start.
  const uint64_t thread[] = {77 | uint64_t{2} << 32, 10, 20, 0, 11 | uint64_t{1} << 32, 0xBAD,
                             1 | uint64_t{1} << 32,  30};
  const uint64_t ledger_and_calls[] = {50, 1, 2, 3, 4, 5, 0, 0, 1 | uint64_t{1} << 32, 40};
  HandMadeFile file;
  has_ledger ? file.add(ChunkType::kThread, 1, 1, thread, Total{}, ledger_and_calls)
             : file.add(ChunkType::kThread, 1, 1, thread, Total{});
  file.add(ChunkType::kNodes, 1, 1, Node{{}, {}, NodeKind::kEntry, 1});
  CHECK(file.read(1) == 0);
  const ThreadRecord& record = file.data.thread;
  CHECK((record.tid == 77 && record.role == ProfileRole::kOpenMpWorker && !record.is_main &&
         record.last_time == 20));
  CHECK(record.ledger.queued == (has_ledger ? 3 : 0));
  const std::vector<Snapshot>& found = file.data.snapshots;
  REQUIRE(found.size() == (has_ledger ? 3 : 2));
  CHECK((found[0].reason == Snapshot::Reason::kCrash && found[0].signal == 11 && found[0].address == 0xBAD));
  CHECK(found[1].time == (has_ledger ? 40 : 30));
  CHECK((found.back().reason == Snapshot::Reason::kOpenCall && found.back().metric == kTime &&
         found.back().time == 30));
}

TEST_CASE("An open call without a node or a metric is left out, but a crash without a node is kept") {
  using enum Snapshot::Reason;
  HandMadeFile file(Ending::kNone, 0, Snapshot{kCrash, NodeId{9}, 1, {}, 11},
                    Snapshot{kOpenCall, NodeId{2}, 1, kTime}, Snapshot{kOpenCall, NodeId{1}, 1, MetricId{2}});
  file.read();
  REQUIRE(file.data.snapshots.size() == 1);
  CHECK((file.data.snapshots[0].signal == 11 && file.data.snapshots[0].node == kNoNode));
}

TEST_CASE("Chunks, nodes and snapshots of a later release are counted, and do no harm") {
  HandMadeFile file(Ending::kExited, 5, Snapshot{static_cast<Snapshot::Reason>(9), NodeId{1}});
  file.add(static_cast<ChunkType>(15), 1, 0, "of the process");
  file.add(static_cast<ChunkType>(99), 1, 0, "of the thread");
  file.add(ChunkType::kNodes, 1, 2, Node{NodeId{1}, {}, static_cast<NodeKind>(77), 0});
  file.add(ChunkType::kCosts, 1, 0, Cost{NodeId{2}, kTime, 5});
  CHECK(file.read() == 0);
  CHECK(file.unknown == 4);
  CHECK(file.data.snapshots.empty());
  CHECK(file.data.totals[kTime].amount == 5);
}

TEST_CASE("A cost whose node is not there keeps its amount, and is damage only if the thread had ended") {
  const Ending ending = GENERATE(Ending::kNone, Ending::kExited);
  HandMadeFile file(ending, 5);
  file.add(ChunkType::kCosts, 1, 0, Cost{NodeId{40}, kTime, 5});
  CHECK(file.read() == (ending == Ending::kNone ? 0 : kBadRecords));
  REQUIRE(file.data.costs.size() == 1);
  const Node& node = file.data.nodes.at(index_of(file.data.costs[0].node));
  CHECK((node.kind == NodeKind::kEntry && node.value == static_cast<uint64_t>(Entry::kUnknown)));
}

TEST_CASE("In a torn checkpoint costs may lead their total by a moment, but not by minutes") {
  const uint64_t lead = GENERATE(400 * kMillisecond, 100'000 * kMillisecond);
  HandMadeFile file(Ending::kNone, 1000 * kMillisecond);
  file.add(ChunkType::kCosts, 1, 0, Cost{NodeId{1}, kTime, 1000 * kMillisecond + lead});
  const bool is_plausible = lead < 1000 * kMillisecond;
  CHECK(file.read() == (is_plausible ? 0 : kBadCosts));
  CHECK(file.data.costs.size() == (is_plausible ? 1 : 0));
}

TEST_CASE("The reader finds its way past a chunk that was never published, and past one that is damaged") {
  const bool is_damaged = GENERATE(false, true);
  HandMadeFile file(Ending::kExited, 5);
  file.chunks += std::string(8, is_damaged ? 'x' : '\0') + std::string(3 * kUnit - 8, 'x');
  file.add(ChunkType::kCosts, 1, 0, Cost{NodeId{1}, kTime, 5});
  CHECK(file.read() == (is_damaged ? kBadRecords : 0));
  CHECK(file.data.costs.size() == 1);
}

TEST_CASE("A node that is its own ancestor is cut loose") {
  HandMadeFile file(Ending::kNone, 0);
  file.add(ChunkType::kNodes, 1, 2, Node{NodeId{3}, {}, NodeKind::kCode, 1},
           Node{NodeId{2}, {}, NodeKind::kCode, 2});
  CHECK(file.read() == kBadRecords);
  CHECK(file.data.nodes[NodeId{2}].parent == kNoNode);
}

}  // namespace plumbline::measurement

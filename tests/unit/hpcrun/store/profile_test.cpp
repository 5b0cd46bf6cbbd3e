#include "hpcrun/store/profile.hpp"

#include <unistd.h>

#include <catch2/catch.hpp>
#include <csignal>
#include <map>
#include <random>
#include <thread>

#include "libcommon/measurement/reader.hpp"

namespace plumbline::run {
namespace {

using measurement::Unit;

Dictionary names;

// A file with one thread.
struct WrittenFile {
  void open(StoreMode mode) {
    REQUIRE(store.file.create(Path(path.native()), mode, {.rank = measurement::kNoRank}) == 0);
    REQUIRE((store.metrics.write_to(store.file) && profile.open(store, 1, {})));
  }

  // Returns the process, and reads the thread into `thread`.
  measurement::ProcessData read_back() {
    REQUIRE(store.file.save());
    profile.close();
    store.file.abandon();
    measurement::Reader reader(path);
    reader.read_thread(0, thread);
    std::filesystem::remove(path);
    CHECK(reader.damage() == 0);
    return reader.process();
  }

  std::filesystem::path path =
      std::filesystem::temp_directory_path() / ("profile-test-" + std::to_string(getpid()) + ".prof");
  Store store{names};
  Profile profile;
  measurement::ThreadData thread;
};

constexpr Frame kMainEntry = Frame::entry(measurement::Entry::kMainThread);

}  // namespace

TEST_CASE_METHOD(WrittenFile,
                 "random paths come back from the file with their costs, across several windows") {
  using Addresses = std::vector<uint64_t>;
  const MetricId events = store.metrics.define({"events"});
  open(GENERATE(StoreMode::kMapped, StoreMode::kCheckpoint));

  std::map<Addresses, uint64_t> charged;
  std::mt19937 random(1);
  for (int sample = 0; sample < 10'000; ++sample) {
    Addresses addresses(1 + random() % 30);
    std::vector<Frame> frames;
    for (uint64_t& address : addresses) frames.push_back(Frame::code({}, address = random() % 3));
    frames.push_back(kMainEntry);
    const uint64_t amount = 1 + random() % 1000;
    profile.charge(profile.insert(frames), events, amount);
    charged[addresses] += amount;
  }
  CHECK(store.file.header().used > Window::start(2));

  read_back();
  std::map<Addresses, uint64_t> found;
  for (const measurement::Cost& cost : thread.costs) {
    Addresses addresses;
    for (NodeId id = cost.node; thread.nodes[id].parent != kNoNode; id = thread.nodes[id].parent) {
      addresses.push_back(thread.nodes[id].value);
    }
    found[addresses] += cost.amount;
  }
  CHECK(thread.costs.size() == charged.size());
  CHECK((found == charged));
}

TEST_CASE_METHOD(WrittenFile, "roles come back from the file, and the first sampled time is traced") {
  store.metrics.define({"counted time", MetricRole::kIoTime, {Unit::kNanoseconds}});
  store.metrics.define({"sampled count", {}, {Unit::kCount, measurement::kSampled}});
  const MetricId wall =
      store.metrics.define({"first", MetricRole::kWallTime, {Unit::kNanoseconds, measurement::kSampled}});
  store.metrics.define({"second", {}, {Unit::kNanoseconds, measurement::kSampled}});
  open(StoreMode::kMapped);
  const ModuleId module = names.module({}, "/any/name.so", ModuleRole::kMpi);
  const LabelId label = names.label("anything", ContextRole::kMpiWait);
  const Frame frames[] = {Frame::code(module, 1), Frame::label(label), kMainEntry};
  profile.insert(frames);

  const measurement::ProcessData process = read_back();
  CHECK((store.metrics.traced() == wall && process.traced_metric == wall));
  CHECK(process.metrics.at(wall).role == MetricRole::kWallTime);
  CHECK(process.modules.at(module).role == ModuleRole::kMpi);
  CHECK(process.labels.at(label).role == ContextRole::kMpiWait);
}

TEST_CASE_METHOD(WrittenFile, "a crash and the open call of each time have snapshots of their own") {
  const MetricId first = store.metrics.define({"first", {}, {Unit::kNanoseconds}});
  store.metrics.define({"bytes", {}, {Unit::kBytes}});
  const MetricId second = store.metrics.define({"second", {}, {Unit::kNanoseconds}});
  open(StoreMode::kMapped);
  const NodeId node = profile.insert({&kMainEntry, 1}).id;
  replace(profile.crash(), {Snapshot::Reason::kCrash, node, 1, {}, SIGBUS});
  for (const MetricId time : {first, second})
    replace(profile.open_call(time), {Snapshot::Reason::kOpenCall, node, 2, time});
  replace(profile.open_call(first), {});

  read_back();
  REQUIRE(thread.snapshots.size() == 2);
  CHECK(thread.snapshots[0].signal == SIGBUS);
  CHECK(thread.snapshots[1].metric == second);
}

TEST_CASE_METHOD(WrittenFile, "another thread lowers a cost while its own thread adds to it") {
  constexpr uint64_t kRounds = 200'000;
  const MetricId leaked = store.metrics.define({"leaked", {}, {Unit::kBytes, measurement::kCanFall}});
  open(StoreMode::kMapped);
  const NodeRef node = profile.insert({&kMainEntry, 1});
  const SharedCost cost = profile.charge(node, leaked, kRounds);
  std::thread other([&] {
    for (uint64_t round = 0; round < kRounds; ++round) cost.change(-1);
  });
  for (uint64_t round = 0; round < kRounds; ++round) profile.charge(node, leaked, 3);
  other.join();

  read_back();
  CHECK(thread.totals[leaked].amount == 3 * kRounds);
}

}  // namespace plumbline::run

#include "libcommon/measurement/events.hpp"

#include <catch2/catch.hpp>
#include <random>

namespace plumbline::measurement {
namespace {

using Fields = std::vector<uint64_t>;

Fields fields_of(const Call& call) {
  return {call.start_time, call.end_time, static_cast<uint64_t>(call.node)};
}
Fields fields_of(const Collective& part) {
  return {part.operation, part.posted_time, part.completed_time, part.ends_together};
}
Fields fields_of(const Message& end) {
  return {end.time,
          end.order,
          end.communicator,
          end.bytes,
          static_cast<uint64_t>(end.peer),
          static_cast<uint64_t>(end.tag),
          static_cast<uint64_t>(end.direction),
          end.posted_time};
}

struct PackedEvents {
  void add(const auto& event) {
    uint8_t room[2 * EventCoder::kLongest];
    uint8_t* end = room + 1;
    room[0] = coder.pack(event, end);
    REQUIRE(end <= room + EventCoder::kLongest);
    bytes.insert(bytes.end(), room, end);
    added.push_back(fields_of(event));
  }

  bool unpack(size_t size) {
    return EventCoder().unpack(bytes.data(), bytes.data() + size,
                               [&](const auto& event) { found.push_back(fields_of(event)); });
  }

  EventCoder coder;
  std::vector<uint8_t> bytes;
  std::vector<Fields> added, found;
};

TEST_CASE_METHOD(PackedEvents, "Any events come back as they were packed") {
  std::mt19937_64 random(1);
  // Of any length, and often the same.
  const auto any = [&] { return random() % 3 == 0 ? 0 : random() >> random() % 2 * (random() % 64); };
  for (int i = 0; i < 1'000; ++i) {
    add(Call{any(), any(), static_cast<NodeId>(any())});
    add(Message{any(), any(), any(), any(), static_cast<int32_t>(any()), static_cast<int32_t>(any()),
                static_cast<Direction>(1 + random() % 3), any()});
    add(Collective{any(), any(), any(), i % 2 == 0});
  }
  bytes.resize(bytes.size() + 5);
  CHECK(unpack(bytes.size()));
  CHECK(found == added);
}

TEST_CASE_METHOD(PackedEvents,
                 "An event that is cut short, or of no known kind, is refused with all after it") {
  add(Call{1'000, 2'000, NodeId{3}});
  const size_t first = bytes.size();
  add(Call{300'000, 400'000, NodeId{3}});
  SECTION("cut") { CHECK_FALSE(unpack(bytes.size() - 2)); }
  SECTION("unknown") {
    bytes[first] = 7;
    CHECK_FALSE(unpack(bytes.size()));
  }
  CHECK(found == std::vector<Fields>{added.front()});
}

}  // namespace
}  // namespace plumbline::measurement

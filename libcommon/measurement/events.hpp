// Calls, messages and collectives, packed: a program can make millions in a second.
//
// An event is a head byte, which is published last and is never zero, and then numbers of seven bits to a
// byte, the lowest first. Most are differences from the event before it in the chunk. Signal handlers may use
// all of this.
#pragma once

#include <type_traits>

#include "libcommon/measurement/layout.hpp"

namespace plumbline::measurement {

// Each chunk begins with a new one.
class EventCoder {
 public:
  static constexpr size_t kLongest = 80;

  // These write all but the head, and return that.
  uint8_t pack(const Call& call, uint8_t*& out) {
    put_change(time_, call.start_time, out);
    put_change(time_, call.end_time, out);
    put(static_cast<uint32_t>(call.node), out);
    return kCall;
  }

  uint8_t pack(const Message& message, uint8_t*& out) {
    Message& last = last_[message.direction == Direction::kReceived];
    uint8_t head = static_cast<uint8_t>(message.direction);
    put_change(time_, message.time, out);
    put_change(order_, message.order, out);
    const auto put_if_new = [&](Head bit, auto& known, auto value) {
      if (value == known) return;
      head |= bit;
      put(static_cast<std::make_unsigned_t<decltype(value)>>(known = value), out);
    };
    put_if_new(kNewCommunicator, last.communicator, message.communicator);
    put_if_new(kNewPeer, last.peer, message.peer);
    put_if_new(kNewTag, last.tag, message.tag);
    put_if_new(kNewBytes, last.bytes, message.bytes);
    if (message.posted_time == 0) return head;
    put(message.time - message.posted_time, out);
    return head | kWasPosted;
  }

  uint8_t pack(const Collective& collective, uint8_t*& out) {
    put_change(time_, collective.posted_time, out);
    put_change(time_, collective.completed_time, out);
    put(collective.operation, out);
    return collective.ends_together ? kCollective | kEndsTogether : kCollective;
  }

  // Calls `use` with each event from `in` to `end`. False if one is of no known kind, or is cut short.
  template <class Use>
  bool unpack(const uint8_t* in, const uint8_t* end, const Use& use) {
    for (Input input{in, end}; input.at != end && *input.at != 0;) {
      const uint8_t head = *input.at++;
      const auto give = [&](const auto& event) {
        if (input.is_sound) use(event);
      };
      if ((head & kKind) == kCall) {
        give(Call{input.change(time_), input.change(time_), static_cast<NodeId>(input.number())});
      } else if ((head & kKind) == kCollective) {
        const uint64_t posted = input.change(time_), completed = input.change(time_);
        give(Collective{input.number(), posted, completed, (head & kEndsTogether) != 0});
      } else if ((head & kKind) != 0 && (head & kKind) < kCall) {
        give(unpack_message(head, input));
      } else {
        return false;
      }
      if (!input.is_sound) return false;
    }
    return true;
  }

 private:
  enum Head : uint8_t {
    kKind = 7,  // A Direction, or one of the next two.
    kCall = 4,
    kCollective = 5,
    kEndsTogether = 1 << 3,
    // A message leaves out what it shares with the last one that went the same way.
    kNewCommunicator = 1 << 3,
    kNewPeer = 1 << 4,
    kNewTag = 1 << 5,
    kNewBytes = 1 << 6,
    kWasPosted = 1 << 7,
  };

  struct Input {
    uint64_t number() {
      uint64_t value = 0;
      for (unsigned shift = 0; shift < 64 && at != end; shift += 7) {
        value |= uint64_t{*at & 127U} << shift;
        if (*at++ < 128) return value;
      }
      is_sound = false;
      return 0;
    }

    uint64_t change(uint64_t& value) {
      const uint64_t folded = number();
      return value += (folded >> 1) ^ -(folded & 1);
    }

    const uint8_t* at;
    const uint8_t* end;
    bool is_sound = true;
  };

  static void put(uint64_t value, uint8_t*& out) {
    for (; value >= 128; value >>= 7) *out++ = value | 128;
    *out++ = value;
  }

  // The sign goes into the lowest bit.
  static void put_change(uint64_t& known, uint64_t value, uint8_t*& out) {
    const uint64_t change = value - known;
    known = value;
    put((change << 1) ^ -(change >> 63), out);
  }

  Message unpack_message(uint8_t head, Input& input) {
    const auto direction = static_cast<Direction>(head & kKind);
    Message& message = last_[direction == Direction::kReceived];
    message.direction = direction;
    message.time = input.change(time_);
    message.order = input.change(order_);
    if (head & kNewCommunicator) message.communicator = input.number();
    if (head & kNewPeer) message.peer = static_cast<int32_t>(input.number());
    if (head & kNewTag) message.tag = static_cast<int32_t>(input.number());
    if (head & kNewBytes) message.bytes = input.number();
    message.posted_time = head & kWasPosted ? message.time - input.number() : 0;
    return message;
  }

  uint64_t time_ = 0;
  uint64_t order_ = 0;
  Message last_[2]{};  // Sent, and received.
};

}  // namespace plumbline::measurement

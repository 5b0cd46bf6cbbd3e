// Version 1 differs in a thread's first chunk, has no roles, and does not pack its events. Private to the
// reader.
#pragma once

#include "libcommon/measurement/bytes.hpp"
#include "libcommon/measurement/reader.hpp"

namespace plumbline::measurement::version1 {

struct OpenCall {
  NodeId node;
  MetricId metric;
  uint64_t since;
};

struct ThreadRecord {
  enum Flags : uint32_t { kIsMain = 1, kOpenMpWorker = 2, kOfMpi = 4, kStandIn = 8 };

  uint32_t tid, flags;
  uint64_t start_time, last_time, end_time;
  int32_t crash_signal;
  NodeId crash_node;
  uint64_t crash_address;
  OpenCall wait;
};

struct Message {
  uint64_t time, order, communicator, bytes;
  int32_t peer, tag;
  Direction direction;
  uint32_t reserved;
};

inline void migrate(ChunkType type, Bytes payload, Events& events) {
  if (type == ChunkType::kCalls) {
    for (Call call{}; take(payload, call) && call.node != kNoNode;) events.calls.push_back(call);
    return;
  }
  for (Message old{}; take(payload, old) && old.direction != Direction{};)
    events.messages.push_back(
        {old.time, old.order, old.communicator, old.bytes, old.peer, old.tag, old.direction});
}

// `rest` follows the totals. Some files have a Ledger and two OpenCalls there.
inline void migrate(const ThreadRecord& old, Bytes rest, ThreadData& data) {
  const ProfileRole role = old.flags & ThreadRecord::kOpenMpWorker ? ProfileRole::kOpenMpWorker
                           : old.flags & ThreadRecord::kOfMpi      ? ProfileRole::kOfMpi
                           : old.flags & ThreadRecord::kStandIn    ? ProfileRole::kStandIn
                                                                   : ProfileRole::kPlain;
  data.thread = {old.tid,        role,          (old.flags & ThreadRecord::kIsMain) != 0,
                 old.start_time, old.last_time, old.end_time};
  if (old.crash_signal != 0)
    data.snapshots.push_back(
        {Snapshot::Reason::kCrash, old.crash_node, old.last_time, {}, old.crash_signal, old.crash_address});
  OpenCall calls[] = {{}, {}, old.wait};
  if (take(rest, data.thread.ledger)) take(rest, calls[0]), take(rest, calls[1]);
  for (const OpenCall& call : calls)
    data.snapshots.push_back({Snapshot::Reason::kOpenCall, call.node, call.since, call.metric});
}

}  // namespace plumbline::measurement::version1

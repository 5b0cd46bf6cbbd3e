#pragma once

#include "hpcprof/analyze/read/scratch.hpp"
#include "libcommon/measurement/reader.hpp"
#include "libcommon/support/sorter.hpp"

namespace plumbline::analyze {

// Brings one thread's calls, messages and collectives into the order that a scratch file has.
class EventLists {
 public:
  void add(const database::CallRecord& call) { calls_.add(call); }

  void add(const measurement::Collective& part) {
    collectives_.add({part.operation, part.posted_time, part.completed_time, part.ends_together});
  }

  // MPI_COMM_WORLD begins at `first_rank`.
  void add(const measurement::Message& message, uint32_t first_rank) {
    MessageEnd end{static_cast<int32_t>(first_rank + message.peer),
                   message.tag,
                   message.communicator,
                   message.order,
                   message.time,
                   message.bytes,
                   message.posted_time};
    if (message.direction == measurement::Direction::kReceived) return receives_.add({end});
    if (message.direction == measurement::Direction::kSendEnded) end.other_time = std::exchange(end.time, 0);
    sends_.add({end});
  }

  // Leaves this empty.
  void move_to(ProfileLists& lists) {
    std::get<Sequence<database::CallRecord>>(lists) = calls_.sorted();
    std::get<Sequence<CollectivePart>>(lists) = collectives_.sorted();
    std::get<Sequence<Receive>>(lists) = receives_.sorted();
    if (Sequence<Send> sends = sends_.sorted(); !sends.empty())
      std::get<Sequence<Send>>(lists) = join_ends(std::move(sends));
  }

 private:
  // The end of a send follows it, and has no `time`. A send that another thread completed stays without one.
  static Sequence<Send> join_ends(Sequence<Send> parts) {
    return Sequence<Send>([rest = std::move(parts)](std::vector<Send>& batch) mutable {
      while (!rest.empty() && batch.size() < Sequence<Send>::kBatch) {
        Send send = rest.take();
        if (send.time == 0) continue;
        if (!rest.empty() && rest.front().time == 0 && rest.front().key() == send.key())
          send.other_time = rest.front().other_time;
        batch.push_back(send);
      }
    });
  }

  Sorter<database::CallRecord, &database::CallRecord::start_time> calls_;
  Sorter<CollectivePart, &CollectivePart::end_time> collectives_;
  Sorter<Send, &Send::key> sends_;
  Sorter<Receive, &Receive::key> receives_;
};

}  // namespace plumbline::analyze

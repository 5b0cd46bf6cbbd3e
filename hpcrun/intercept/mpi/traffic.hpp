// Follows messages from the call that posts them to the one that completes them.
#pragma once

#include "hpcrun/intercept/mpi/arguments.hpp"
#include "hpcrun/intercept/pool.hpp"

namespace plumbline::run::mpi {

struct Transfer;

// The bytes that a call hands to MPI to be sent. It must have succeeded, so that its arguments are sound.
uint64_t bytes_sent(const Arguments& call);

// What one call sends and receives. It is made before the call, and may change its arguments.
class Traffic {
 public:
  using StatusRoom = uint64_t[kLargestStatus / sizeof(uint64_t)];

  Traffic(const Arguments& call, bool is_traced, StatusRoom& status)
      : call_(call), is_traced_(is_traced), status_(status) {
    if (is_traced) prepare_trace();
  }

  // Returns the bytes sent. Without `is_counted`, it only keeps up with requests and the trace.
  uint64_t finish(bool has_succeeded, bool is_counted, uint64_t start_time, uint64_t end_time);

  // Before the request is freed, since its handle can then be used again at once.
  static void forget(Handle request);

  // After a call that was made within another.
  static void note_inner_call(const Arguments& call, int result);

 private:
  // A transfer that is out of the table while the call may complete it.
  struct Awaited {
    Handle request;
    Transfer* transfer;
  };

  void prepare_trace();
  void take_awaited();
  void ask_for_statuses(size_t count);

  uint64_t post();
  uint64_t start();
  void complete();
  void put_back_awaited();

  void describe_collective(Transfer& transfer) const;
  void begin(Transfer& transfer, uint64_t order) const;
  void end(Transfer& transfer, size_t status_index) const;
  void send(const Transfer& transfer) const;
  void receive(const Transfer& transfer, size_t status_index, uint64_t posted_time) const;

  Arguments call_;
  const bool is_traced_;
  StatusRoom& status_;
  bool is_counted_ = false;
  uint64_t start_time_ = 0;
  uint64_t end_time_ = 0;
  uint64_t order_ = 0;  // Of the first message that it posts.
  Scratch<Awaited> awaited_;
  Scratch<char> statuses_;
};

}  // namespace plumbline::run::mpi

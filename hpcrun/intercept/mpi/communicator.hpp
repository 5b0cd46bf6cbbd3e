// What we keep of each communicator. We never communicate, so all of it is worked out locally.
#pragma once

#include <atomic>

#include "hpcrun/intercept/mpi/arguments.hpp"
#include "libcommon/measurement/layout.hpp"

namespace plumbline::run::mpi {

class Communicator {
 public:
  static constexpr int kNoPeer = -1;

  // Once MPI is recognised. False if there is no memory.
  static bool start();

  // That of a call that has succeeded, or that of its window. Null if it is not known.
  static Communicator* of(const Arguments& call);

  // The same before the call, if it was seen to be made.
  static Communicator* known(const Arguments& call);
  // After a call of the kinds kDerive, kJoin or kOpenWindow.
  static void note_creation(const Arguments& call);
  // Before a communicator or window is freed, since its handle can then be used again at once.
  static void forget(Handle handle);

  // A request or window may outlive its communicator.
  Communicator* retain();
  void release();

  // The rank in MPI_COMM_WORLD; kNoPeer for MPI_PROC_NULL, or a process of another job.
  int world_rank(int peer);

  // Names the collective operation that is being posted. All members give it the same name, which is not 0.
  uint64_t next_operation();
  bool has_all_ranks() const;
  bool is_world() const;
  // The same in all its members, and unlike `id` in no other communicator.
  uint64_t key() const { return key_; }
  // Returns how many the process has entered, with this one.
  uint64_t enter_collective();

  uint64_t id = 0;  // The same in all its members.
  int rank = 0;
  int size = 0;
  int peers = 0;  // The size of the remote group, if there is one.
  bool is_inter = false;

 private:
  static Communicator* of(Handle handle);
  static Communicator* describe(Handle handle);

  std::atomic<int> references_ = 1;
  std::atomic<uint64_t> children_ = 0;
  std::atomic<uint64_t> operations_ = 0;
  uint64_t key_ = 0;
  uint64_t entered_ = 0;
  measurement::Membership* in_file_ = nullptr;
  Handle peer_group_ = 0;
  std::atomic<std::atomic<int>*> world_ranks_ = nullptr;  // Filled as needed, with 2 added: 0 is unknown.
};

}  // namespace plumbline::run::mpi

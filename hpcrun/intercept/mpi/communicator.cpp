#include "hpcrun/intercept/mpi/communicator.hpp"

#include <new>

#include "hpcrun/intercept/handle_map.hpp"
#include "hpcrun/intercept/pool.hpp"
#include "hpcrun/runtime/process.hpp"

namespace plumbline::run::mpi {
namespace {

constexpr uint64_t kHashSeed = 0x452821E638D01377;

Communicator* world = nullptr;
Handle world_group = 0;

// For communicators and windows. One from MPI_Comm_idup must not be touched before it is used; until then it
// has only an id.
constinit HandleMap<Communicator*> described;
constinit HandleMap<uint64_t> ids;

// How many communicators with the same members and tag have been made by those members alone.
constinit HandleMap<uint64_t> times_joined;

// The records in the file, which are used again, so that it does not grow with communicators that come and
// go.
class Memberships {
 public:
  using Record = measurement::Membership;

  // A forked child has another file.
  static bool are_ours() { return process.is_measured() && !(process.header().flags & measurement::kForked); }

  Record* add(uint64_t key) {
    constexpr size_t kPerChunk = 7;
    const std::lock_guard guard(lock_);
    if (!are_ours()) return nullptr;
    if (!unused_) {
      auto* chunk = process.file.add(measurement::ChunkType::kMemberships, ++chunks_, 0, {}, {},
                                     kPerChunk * sizeof(Record));
      for (size_t i = 0; chunk && i < kPerChunk; ++i) link(reinterpret_cast<Record*>(chunk + 1) + i);
    }
    Record* record = unused_;
    if (record) unused_ = reinterpret_cast<Record*>(std::exchange(*record, {key, 0}).collectives);
    return record;
  }

  void remove(Record* record) {
    const std::lock_guard guard(lock_);
    if (record && are_ours()) link(record);
  }

 private:
  void link(Record* record) { *record = {0, reinterpret_cast<uint64_t>(std::exchange(unused_, record))}; }

  SpinLock lock_;
  Record* unused_ = nullptr;
  uint32_t chunks_ = 0;
};

constinit Memberships memberships;

int rank_in_world(Handle group, int rank) {
  int translated = MpiLibrary::kUndefined;
  library.group_translate_ranks(group, 1, &rank, world_group, &translated);
  return std::max(translated, Communicator::kNoPeer);
}

uint64_t hash_of_members(Handle communicator, int (*get_group)(Handle, Handle*)) {
  Handle group = 0;
  int size = 0;
  get_group(communicator, &group);
  library.group_size(group, &size);
  uint64_t hash = kHashSeed;
  for (int rank = 0; rank < size; ++rank) hash = hash_combine(hash, rank_in_world(group, rank));
  library.group_free(&group);
  return hash;
}

// The two sides of an intercommunicator must agree, so their hashes are added.
uint64_t id_by_members(Handle handle, int tag) {
  int is_inter = 0;
  library.comm_test_inter(handle, &is_inter);
  uint64_t members = hash_of_members(handle, library.comm_group);
  if (is_inter) members += hash_of_members(handle, library.comm_remote_group);
  const uint64_t key = hash_combine(members, tag) | 1;
  const uint64_t times = times_joined.find(key) + 1;
  times_joined.exchange(key, times);
  return hash_combine(key, times);
}

}  // namespace

bool Communicator::start() {
  world = describe(library.abi.world);
  if (!world) return false;
  world_group = world->peer_group_;
  return true;
}

[[gnu::noinline]] Communicator* Communicator::describe(Handle handle) {
  void* memory = allocate(sizeof(Communicator));
  if (!memory) return nullptr;
  auto* fresh = new (memory) Communicator;
  int is_inter = 0;
  library.comm_test_inter(handle, &is_inter);
  library.comm_rank(handle, &fresh->rank);
  library.comm_size(handle, &fresh->size);
  (is_inter ? library.comm_remote_group : library.comm_group)(handle, &fresh->peer_group_);
  library.group_size(fresh->peer_group_, &fresh->peers);
  fresh->is_inter = is_inter != 0;
  fresh->id = world ? ids.find(handle) : kHashSeed;
  // The parts of a split have one id, but their first members differ.
  fresh->key_ = hash_combine(fresh->id, is_inter || !world ? 0 : rank_in_world(fresh->peer_group_, 0)) | 1;
  fresh->in_file_ = memberships.add(fresh->key_);
  return fresh;
}

Communicator* Communicator::of(Handle handle) {
  if (handle == library.abi.world) return world;
  if (Communicator* known = described.find(handle)) return known;
  Communicator* fresh = describe(handle);
  if (!fresh) return nullptr;
  Communicator* kept = described.emplace(handle, fresh);
  if (kept != fresh) fresh->release();
  return kept;
}

Communicator* Communicator::of(const Arguments& call) {
  if (call.has(kWindow)) return described.find(call.handle(kWindow, HandleKind::kWindow));
  return of(call.handle(kCommunicator, HandleKind::kCommunicator));
}

Communicator* Communicator::known(const Arguments& call) {
  const Handle handle = call.handle(kCommunicator, HandleKind::kCommunicator);
  return handle == library.abi.world ? world : described.find(handle);
}

void Communicator::note_creation(const Arguments& call) {
  Communicator* parent = call.has(kCommunicator) ? of(call) : nullptr;
  if (call.has(kWindowPlace)) {
    const Handle window = call.handle_at(kWindowPlace, HandleKind::kWindow);
    Communicator* unwanted = parent ? described.exchange(window, parent->retain()) : nullptr;
    if (unwanted) unwanted->release();
    return;
  }
  // All members make their collective calls in the same order. The parts of a split get the same id, which
  // does no harm, since no message goes from one to another.
  const uint64_t id_by_descent = parent ? hash_combine(parent->id, ++parent->children_) : 0;
  const Handle handle = call.handle_at(kCommunicatorPlace, HandleKind::kCommunicator);
  if (handle == library.abi.null_communicator || handle == 0) return;
  forget(handle);
  const int tag = call.has(kTag) ? call.integer(kTag) : 0;
  ids.exchange(handle, call.signature.kind == Kind::kJoin ? id_by_members(handle, tag) : id_by_descent);
  if (!call.has(kNewRequest)) of(handle);
}

void Communicator::forget(Handle handle) {
  ids.take(handle);
  if (Communicator* known = described.take(handle)) known->release();
}

Communicator* Communicator::retain() {
  if (this != world) ++references_;
  return this;
}

void Communicator::release() {
  if (this == world || --references_ > 0) return;
  memberships.remove(in_file_);
  library.group_free(&peer_group_);
  if (world_ranks_) deallocate(world_ranks_, peers * sizeof(int));
  deallocate(this, sizeof *this);
}

uint64_t Communicator::next_operation() { return hash_combine(key_, ++operations_) | 1; }

uint64_t Communicator::enter_collective() {
  ++entered_;
  if (in_file_ && Memberships::are_ours()) in_file_->collectives = entered_;
  return entered_;
}

bool Communicator::is_world() const { return this == world; }

bool Communicator::has_all_ranks() const { return !is_inter && size == world->size; }

int Communicator::world_rank(int peer) {
  if (peer < 0 || peer >= peers) return kNoPeer;
  if (this == world) return peer;
  std::atomic<int>* ranks = world_ranks_;
  if (!ranks) {
    auto* fresh = static_cast<std::atomic<int>*>(allocate(peers * sizeof(int)));
    if (!fresh) return rank_in_world(peer_group_, peer);
    if (world_ranks_.compare_exchange_strong(ranks, fresh)) {
      ranks = fresh;
    } else {
      deallocate(fresh, peers * sizeof(int));
    }
  }
  if (ranks[peer] == 0) ranks[peer] = rank_in_world(peer_group_, peer) + 2;
  return ranks[peer] - 2;
}

}  // namespace plumbline::run::mpi

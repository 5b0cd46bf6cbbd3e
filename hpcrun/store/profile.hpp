#pragma once

#include "hpcrun/store/dictionary.hpp"
#include "hpcrun/store/frame.hpp"
#include "hpcrun/store/hash_index.hpp"
#include "hpcrun/store/measurement_file.hpp"
#include "hpcrun/store/record_log.hpp"

namespace plumbline::run {

// A node of a thread's tree. It is false where the tree had no room for the path.
struct Context {
  explicit operator bool() const { return node != 0; }

  uint64_t hash;  // Of the path from the entry to here.
  uint32_t node;
  bool is_partial;
};

// One thread's part of the file: a calling-context tree with its costs, and its logs. Only that thread
// uses it, and not from two places at once.
//
// Nodes are found by the hash of their whole path, so a known path costs one look-up and not one for each
// frame. With a million paths in one thread, the chance that any two collide is 3 in 100 million.
class Profile {
 public:
  // What follows a thread's totals in the file.
  struct Accounts {
    measurement::Ledger ledger;
    measurement::OpenCall open_calls[measurement::kOpenCalls];
  };

  // `number` counts threads from 1. False when there is no room, and then nothing else may be called.
  bool open(MeasurementFile& file, Dictionary& dictionary, uint32_t number, uint32_t metrics,
            const measurement::Thread& thread);

  // Frees the memory. The file keeps all.
  void release() { index_.release(); }

  measurement::Thread& thread() const { return *thread_; }
  measurement::Total& total(uint32_t metric) const {
    return reinterpret_cast<measurement::Total*>(thread_ + 1)[metric - 1];
  }
  Accounts& accounts() const { return *accounts_; }

  Context insert(CallPath path);
  Context insert(const Context& parent, const Frame& frame);

  // Adds `amount`, and returns the cost that it went to; null when there is no room. Other threads may change
  // that cost only if it `is_shared`.
  measurement::Cost* charge(const Context& context, uint32_t metric, uint64_t amount, uint32_t samples = 1,
                            bool is_shared = false);

  // Each is false when there is no room.
  bool trace(uint64_t time, const Context& context);
  bool count_message(uint32_t peer, uint64_t bytes);
  bool log(const measurement::Call& call);
  bool log(const measurement::Message& message);

 private:
  using ChunkType = measurement::ChunkType;

  template <typename Record, ChunkType kType>
  Record* find_or_add(RecordLog<Record, kType>& log, uint64_t hash, const Record& fresh);

  MeasurementFile* file_ = nullptr;
  Dictionary* dictionary_ = nullptr;
  measurement::Thread* thread_ = nullptr;
  Accounts* accounts_ = nullptr;
  uint32_t number_ = 0;
  uint32_t node_count_ = 0;
  uint64_t trace_start_ = 0;
  HashIndex index_;  // Gives a path's node, and the address of a cost or a peer.
  RecordLog<measurement::Node, ChunkType::kNodes> nodes_;
  RecordLog<measurement::Cost, ChunkType::kCosts> costs_;
  RecordLog<measurement::TraceSample, ChunkType::kTrace> trace_;
  RecordLog<measurement::Peer, ChunkType::kPeers> peers_;
  RecordLog<measurement::Call, ChunkType::kCalls> calls_;
  RecordLog<measurement::Message, ChunkType::kMessages> messages_;
};

}  // namespace plumbline::run

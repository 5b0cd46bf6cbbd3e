// The paths of a thread's most frequent measured calls. A walk reads a few words of the stack, each at a
// place that follows from those before. If the same call finds the same words there, it has the same path,
// and comparing them is many times quicker than walking.
#pragma once

#include "hpcrun/arch/cursor.hpp"
#include "hpcrun/store/profile.hpp"

namespace plumbline::run {

// It begins as zeros, and only what is used is touched.
class KnownPaths {
 public:
  // All that a node depends on besides the stack.
  struct Key {
    bool operator==(const Key&) const = default;

    uintptr_t pc;
    uintptr_t sp;
    uint64_t profile;  // Differs between the threads and processes that use this memory in turn.
    LabelId label;
    RegionId region;
  };

  // Null if it is not known.
  const NodeRef* find(const Key& key, uintptr_t fp) const {
    for (const Path& path : sets_[set_of(key)].paths) {
      if (path.key == key && path.is_on_stack(fp)) return &path.node;
    }
    return nullptr;
  }

  // After `find` has failed. Remembering costs far more than a walk, so it is done only now and then.
  bool is_worth_remembering(const Key& key);
  void remember(const Key& key, const Cursor& caller, Range stack, const NodeRef& node);

 private:
  static constexpr size_t kSets = 64;
  static constexpr size_t kPathsInSet = 4;
  static constexpr size_t kMostWords = 96;

  struct Path {
    bool is_on_stack(uintptr_t fp) const {
      uintptr_t difference = needs_fp ? fp ^ first_fp : 0;
      for (size_t at = 0; at < size; ++at) difference |= *words[at].place ^ words[at].value;
      return difference == 0;
    }

    // False if the stack is too deep, or is anything but plain frames of libraries that stay loaded.
    bool read(Cursor cursor, Range stack);

    Key key;
    NodeRef node;
    uintptr_t first_fp;
    bool needs_fp;
    uint32_t size;
    struct {
      const uintptr_t* place;
      uintptr_t value;
    } words[kMostWords];
  };

  struct Set {
    uint32_t misses;
    uint32_t attempts;
    Path paths[kPathsInSet];
  };

  static size_t set_of(const Key& key) { return hash_combine(key.pc, key.sp << 16) % kSets; }

  Set sets_[kSets];
};

}  // namespace plumbline::run

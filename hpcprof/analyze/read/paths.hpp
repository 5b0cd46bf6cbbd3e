// The call paths that one worker has read, as a tree that its threads grow together.
#pragma once

#include <array>
#include <atomic>
#include <mutex>
#include <utility>

#include "hpcprof/analyze/read/catalog.hpp"

namespace plumbline::analyze {

// One frame of a call path, whatever called it.
struct FrameKey {
  enum class Kind : uint64_t {
    kGenerated,  // Code of no file. Its address means nothing once the process is gone.
    kEntry,      // `value` is a measurement::Entry.
    kLabel,      // `value` is a LabelKey.
    kRegion,     // `value` is a RegionKey.
    kSource,     // `value` is a line of an interpreted function.
    kCode,       // `value` is an address in a module. It must stay last: unify/ relies on that order.
  };

  FrameKey() = default;
  FrameKey(Kind kind, uint64_t its_value, ModuleKey module = {})
      : kind_and_module(index_of(kind) << 56 | index_of(module)), value(its_value) {}

  FrameKey(SourceKey function, uint32_t line)
      : FrameKey(Kind::kSource, line, ModuleKey{index_of(function)}) {}

  Kind kind() const { return Kind{kind_and_module >> 56}; }
  ModuleKey module() const { return ModuleKey{kind_and_module << 8 >> 8}; }
  SourceKey source() const { return SourceKey{index_of(module())}; }
  unsigned __int128 order() const { return static_cast<unsigned __int128>(kind_and_module) << 64 | value; }
  bool operator==(const FrameKey&) const = default;

  uint64_t kind_and_module = 0;  // In one word, since frames take much of the memory.
  uint64_t value = 0;
};

enum class PathId : uint32_t { kRoot };
enum class FrameId : uint32_t {};

struct Paths {
  struct Node {
    PathId parent{};
    FrameId frame{};
  };

  IdVector<PathId, Node> nodes;  // A parent comes before its children.
  IdVector<FrameId, FrameKey> frames;
  IdVector<FrameId, uint64_t> costs;  // Each frame's own, in the traced metric.
};

// Finds a path by its hash. Every thread asks for every path that it meets, so the table has many locks.
class PathTable {
 public:
  PathId child(PathId parent, const FrameKey& frame, uint64_t hash) {
    Shard& shard = shards_[hash % shards_.size()];
    const std::lock_guard lock(shard.mutex);
    const auto [entry, is_new] = shard.by_hash.try_emplace(hash);
    if (is_new) entry->second = {PathId{count_++}, parent, frame};
    return entry->second.id;
  }

  // The root if there is none.
  PathId find(uint64_t hash) {
    Shard& shard = shards_[hash % shards_.size()];
    const std::lock_guard lock(shard.mutex);
    const auto entry = shard.by_hash.find(hash);
    return entry == shard.by_hash.end() ? PathId::kRoot : entry->second.id;
  }

  // The costs are zero.
  Paths take() {
    Paths paths;
    paths.nodes.resize(count_);
    Numbering<FrameKey, FrameId> frames;
    for (Shard& shard : shards_) {
      for (const auto& [hash, path] : std::exchange(shard.by_hash, {}))
        paths.nodes[path.id] = {path.parent, frames.number(path.frame)};
    }
    paths.frames = frames.take();
    paths.costs.resize(paths.frames.size());
    return paths;
  }

 private:
  struct Path {
    PathId id{};
    PathId parent{};
    FrameKey frame;
  };

  struct alignas(64) Shard {
    std::mutex mutex;
    boost::unordered_flat_map<uint64_t, Path> by_hash;
  };

  std::array<Shard, 256> shards_;
  std::atomic<uint32_t> count_ = 1;
};

}  // namespace plumbline::analyze

#include "hpcprof/analyze/read/paths.hpp"

#include <utility>

namespace plumbline::analyze {

PathId PathTable::child(PathId parent, const Frame& frame, uint64_t hash) {
  Shard& shard = shards_[hash % shards_.size()];
  const std::lock_guard lock(shard.mutex);
  const auto [entry, is_new] = shard.by_hash.try_emplace(hash);
  if (is_new) entry->second = {PathId{count_++}, parent, frame};
  return entry->second.id;
}

Paths PathTable::take() {
  Paths paths;
  paths.nodes.resize(count_);
  Numbering<Frame, FrameId> frames;
  for (Shard& shard : shards_) {
    for (const auto& [hash, path] : std::exchange(shard.by_hash, {}))
      paths.nodes[path.id] = {path.parent, frames.number(path.frame)};
  }
  paths.frames = frames.take();
  paths.costs.resize(paths.frames.size());
  return paths;
}

}  // namespace plumbline::analyze

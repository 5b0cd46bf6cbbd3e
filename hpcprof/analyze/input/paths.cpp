#include "hpcprof/analyze/input/paths.hpp"

#include <utility>

namespace plumbline::analyze {

uint32_t PathTable::child(uint32_t parent, const Site& site, uint64_t hash) {
  Shard& shard = shards_[hash % shards_.size()];
  const std::lock_guard lock(shard.mutex);
  const auto [entry, is_new] = shard.by_hash.try_emplace(hash);
  if (is_new) entry->second = {count_++, parent, site};
  return entry->second.number;
}

Paths PathTable::take() {
  std::vector<Paths::Node> nodes(count_);
  Numbering<Site> sites;
  for (Shard& shard : shards_) {
    for (const auto& [hash, path] : std::exchange(shard.by_hash, {}))
      nodes[path.number] = {path.parent, sites.number(path.site)};
  }
  const size_t site_count = sites.items().size();
  return {std::move(nodes), sites.take(), std::vector<uint64_t>(site_count)};
}

}  // namespace plumbline::analyze

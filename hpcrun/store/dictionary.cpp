#include "hpcrun/store/dictionary.hpp"

#include <algorithm>
#include <new>

#include "hpcrun/base/memory.hpp"

namespace plumbline::run {

namespace {

uint32_t id_in(const Frame& frame) {
  switch (frame.kind) {
    case Frame::Kind::kLabel:
    case Frame::Kind::kRegion:
    case Frame::Kind::kFile: return frame.value;
    case Frame::Kind::kSource: return index_of(frame.source());
    default: return index_of(frame.module);
  }
}

}  // namespace

// Its bytes follow it.
struct Dictionary::Definition {
  std::string_view head() const { return {reinterpret_cast<const char*>(this + 1), head_size}; }
  std::string_view text() const { return {head().end(), text_size}; }

  Definition* next;
  ChunkType type;
  uint32_t id;
  uint32_t extra;
  size_t head_size;
  size_t text_size;
};

RegionId Dictionary::enclosing_region(RegionId region) const {
  return RegionId{by_id_[index_of(region)].load()->extra};
}

std::string_view Dictionary::text(uint32_t id) const { return id ? by_id_[id].load()->text() : ""; }

std::atomic<Dictionary::Definition*>& Dictionary::bucket_of(uint32_t extra, std::string_view text) {
  // The last word may overlap the one before, which is quicker than taking its bytes one by one.
  const size_t whole = text.size() < 8 ? text.size() : round_down(text.size() - 1, size_t{8});
  uint64_t last = 0;
  if (text.size() >= 8) std::memcpy(&last, text.end() - 8, 8);
  return by_hash_[hash_combine(content_hash(text.data(), whole), last + extra) % std::size(by_hash_)];
}

uint32_t Dictionary::find(ChunkType type, uint32_t extra, std::string_view head, std::string_view text) {
  for (const Definition* known = bucket_of(extra, text); known; known = known->next) {
    if (known->type == type && known->extra == extra && known->text() == text && known->head() == head) {
      return known->id;
    }
  }
  return 0;
}

uint32_t Dictionary::define(ChunkType type, uint32_t extra, std::string_view head, std::string_view text) {
  if (const uint32_t id = find(type, extra, head, text)) return id;
  if (count_ >= kCapacity - 1) return 0;
  auto& bucket = bucket_of(extra, text);
  void* memory = allocate_forever(sizeof(Definition) + head.size() + text.size() + 1);
  const uint32_t id = ++count_;
  if (!memory || id >= kCapacity) return 0;

  auto* fresh = new (memory) Definition{bucket, type, id, extra, head.size(), text.size()};
  std::ranges::copy(text, std::ranges::copy(head, reinterpret_cast<char*>(fresh + 1)).out);
  by_id_[id] = fresh;
  // Two threads may define one thing together. It then has two ids, which the analysis unifies.
  while (!bucket.compare_exchange_weak(fresh->next, fresh)) continue;
  return id;
}

bool Dictionary::write_for(const Frame& frame, MeasurementFile& file) {
  for (uint32_t id = id_in(frame); id != 0;) {
    const Definition& definition = *by_id_[id];
    if (!file.mark_definition(id, true) &&
        !file.add(definition.type, id, definition.extra, definition.head(), definition.text(), 1)) {
      file.mark_definition(id, false);
      return false;
    }
    // A region needs those around it too.
    id = definition.type == ChunkType::kRegion ? definition.extra : 0;
  }
  return true;
}

}  // namespace plumbline::run

#pragma once

#include <atomic>
#include <string_view>

#include "hpcrun/store/frame.hpp"
#include "hpcrun/store/measurement_file.hpp"

namespace plumbline::run {

// Numbers the modules, labels, regions and Python functions that frames refer to. Each is written to the file
// when a node first needs it, so the ids stay valid in a forked child, which has a file of its own. All
// threads and their handlers may use it at once.
class Dictionary {
 public:
  static constexpr uint32_t kCapacity = MeasurementFile::kMostDefinitions;

  // Each gives the same id for the same thing, and none when the dictionary is full.
  ModuleId module(const measurement::Module& module, std::string_view path, ModuleRole role = {}) {
    return ModuleId{define(ChunkType::kModule, index_of(role), bytes_of(module), path)};
  }

  LabelId label(std::string_view name, ContextRole role = {}) {
    return LabelId{define(ChunkType::kLabel, index_of(role), {}, name)};
  }

  RegionId region(RegionId enclosing, std::string_view name) {
    return RegionId{define(ChunkType::kRegion, index_of(enclosing), {}, name)};
  }

  // `texts` are its name and its file, with a zero between them.
  SourceId source(const measurement::SourceFunction& function, std::string_view texts) {
    return SourceId{define(ChunkType::kSource, 0, bytes_of(function), texts)};
  }

  // These give none if it is not there yet.
  SourceId known_source(const measurement::SourceFunction& function, std::string_view texts) {
    return SourceId{find(ChunkType::kSource, 0, bytes_of(function), texts)};
  }
  LabelId known_label(std::string_view name, ContextRole role) {
    return LabelId{find(ChunkType::kLabel, index_of(role), {}, name)};
  }
  // One that lasts, and ends with a zero. Null when the dictionary is full.
  const char* copy_of(std::string_view name) {
    const LabelId id = label(name);
    return id == kNoLabel ? nullptr : text(index_of(id)).data();
  }
  RegionId enclosing_region(RegionId region) const;
  std::string_view name(RegionId region) const { return text(index_of(region)); }
  std::string_view path(ModuleId module) const { return text(index_of(module)); }

  // Makes sure that the file has what `frame` refers to. False when there is no room.
  bool write_for(const Frame& frame, MeasurementFile& file);

 private:
  using ChunkType = measurement::ChunkType;
  struct Definition;

  std::string_view text(uint32_t id) const;
  std::atomic<Definition*>& bucket_of(uint32_t extra, std::string_view text);
  uint32_t find(ChunkType type, uint32_t extra, std::string_view head, std::string_view text);
  uint32_t define(ChunkType type, uint32_t extra, std::string_view head, std::string_view text);

  std::atomic<uint32_t> count_ = 0;
  std::atomic<Definition*> by_hash_[2048] = {};
  std::atomic<Definition*> by_id_[kCapacity] = {};
};

}  // namespace plumbline::run

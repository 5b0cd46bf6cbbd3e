#pragma once

#include <cstdint>
#include <span>

#include "libcommon/measurement/layout.hpp"
#include "libcommon/support/hash.hpp"
#include "libcommon/support/id.hpp"

namespace plumbline::run {

using measurement::kNoLabel, measurement::kNoMetric, measurement::kNoModule, measurement::kNoNode,
    measurement::kNoRegion, measurement::kNoSource;
using measurement::LabelId, measurement::MetricId, measurement::ModuleId, measurement::NodeId,
    measurement::RegionId, measurement::SourceId;

// One step of a call path: a node of the file, without its parent.
struct Frame {
  using Kind = measurement::NodeKind;

  static constexpr Frame entry(measurement::Entry entry) {
    return {static_cast<uint64_t>(entry), {}, Kind::kEntry};
  }
  static constexpr Frame code(ModuleId module, uint64_t address) { return {address, module, Kind::kCode}; }
  static constexpr Frame label(LabelId label) { return {index_of(label), {}, Kind::kLabel}; }
  static constexpr Frame source(SourceId function, uint32_t line) {
    return {uint64_t{index_of(function)} << 32 | line, {}, Kind::kSource};
  }
  static constexpr Frame region(RegionId region) { return {index_of(region), {}, Kind::kRegion}; }
  static constexpr Frame file(LabelId name) { return {index_of(name), {}, Kind::kFile}; }
  static constexpr Frame size_class(uint32_t bits) { return {bits, {}, Kind::kSizeClass}; }

  constexpr SourceId source() const { return static_cast<SourceId>(value >> 32); }

  // The hash of the path that continues `path` with this frame.
  constexpr uint64_t hash_after(uint64_t path) const {
    const uint64_t tag = uint64_t{index_of(module)} << 8 | static_cast<uint8_t>(kind);
    return hash_combine(path, value + tag * 0xD6E8FEB86659FD93);
  }

  bool operator==(const Frame&) const = default;

  uint64_t value;
  ModuleId module;
  Kind kind;
};

// Innermost frame first, as a stack is walked. A whole path ends with its entry.
using CallPath = std::span<const Frame>;

}  // namespace plumbline::run

// Identifies one build of a binary by its build id or, without one, a hash of its bytes.
#pragma once

#include <cstdint>
#include <span>
#include <string>

#include "libcommon/measurement/layout.hpp"

namespace plumbline::structure {

struct Identity {
  measurement::IdentityKind kind = measurement::IdentityKind::kUnknown;
  std::string bytes;

  static Identity of_module(const measurement::Module& module);
  // Keeps as many bytes as a measurement does.
  static Identity of_build_id(std::span<const uint8_t> build_id);
  static Identity of_content(std::span<const uint8_t> whole_file);

  bool is_known() const { return kind != measurement::IdentityKind::kUnknown; }
  std::string hex() const;

  auto operator<=>(const Identity&) const = default;  // NOLINT(modernize-use-nullptr): a false alarm.
};

}  // namespace plumbline::structure

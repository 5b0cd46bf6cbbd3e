// -R OLD=NEW: where to look for a file whose tree has moved.
#pragma once

#include <filesystem>
#include <string>
#include <utility>
#include <vector>

#include "libcommon/support/command.hpp"

namespace plumbline {

using Rewrites = std::vector<std::pair<std::string, std::string>>;

// Throws a usage error for a word of another form.
inline Rewrites parse_rewrites(const std::vector<std::string>& words) {
  Rewrites rewrites;
  for (const std::string& word : words) {
    const size_t equals = word.find('=');
    if (equals == 0 || equals == std::string::npos)
      throw usage_error("-R takes OLD=NEW, not `" + word + "`.");
    rewrites.emplace_back(word.substr(0, equals), word.substr(equals + 1));
  }
  return rewrites;
}

// One path for each rewrite whose OLD starts `path`, in their order.
inline std::vector<std::filesystem::path> rewritten(const std::string& path, const Rewrites& rewrites) {
  std::vector<std::filesystem::path> paths;
  for (const auto& [old_prefix, new_prefix] : rewrites) {
    if (path.starts_with(old_prefix)) paths.emplace_back(new_prefix + path.substr(old_prefix.size()));
  }
  return paths;
}

}  // namespace plumbline

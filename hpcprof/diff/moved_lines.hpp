#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace plumbline::report {

// Follows lines from one version of a file to another. A line such as "#pragma omp parallel" is there many
// times, so it is taken to move with the nearest line that both versions have exactly once.
class MovedLines {
 public:
  MovedLines(std::vector<std::string> from, std::vector<std::string> to)
      : from_(std::move(from)), to_(std::move(to)), shifts_(from_.size()) {
    std::map<std::string_view, std::vector<int64_t>> places[2];
    for (const int version : {0, 1}) {
      int64_t index = 0;
      for (std::string& line : version == 0 ? from_ : to_) {
        std::erase_if(line, [](char c) { return c == ' ' || c == '\t'; });
        places[version][line].push_back(index++);
      }
    }
    for (const auto& [text, earlier] : places[0]) {
      const std::vector<int64_t>& later = places[1][text];
      if (!text.empty() && earlier.size() == 1 && later.size() == 1)
        shifts_[earlier[0]] = later[0] - earlier[0];
    }
  }

  // None if the line was changed or removed. Lines count from 1.
  std::optional<uint32_t> follow(uint32_t line) const {
    constexpr int64_t kFurthest = 30;
    const int64_t index = int64_t{line} - 1;
    if (index < 0 || index >= std::ssize(from_)) return std::nullopt;
    if (from_ == to_) return line;
    for (int64_t distance = 0; distance <= kFurthest; ++distance) {
      // What follows a directive or a lambda's first line is its body, and so comes first.
      for (const int64_t near : {index + distance, index - distance}) {
        const std::optional<int64_t> shift =
            near >= 0 && near < std::ssize(from_) ? shifts_[near] : std::nullopt;
        const int64_t moved = shift ? index + *shift : -1;
        if (moved >= 0 && moved < std::ssize(to_) && to_[moved] == from_[index]) return moved + 1;
      }
    }
    return std::nullopt;
  }

 private:
  std::vector<std::string> from_;
  std::vector<std::string> to_;
  std::vector<std::optional<int64_t>> shifts_;  // Of the lines that are unique.
};

}  // namespace plumbline::report

#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace plumbline::report {

// Follows lines from one version of a file to another. A line such as "#pragma omp parallel" is there many
// times, so it is taken to move with the nearest line that both versions have exactly once.
class MovedLines {
 public:
  MovedLines(std::vector<std::string> from, std::vector<std::string> to);

  // None if the line was changed or removed. Lines count from 1.
  std::optional<uint32_t> follow(uint32_t line) const;

 private:
  std::vector<std::string> from_;
  std::vector<std::string> to_;
  std::vector<std::optional<int64_t>> shifts_;  // Of the lines that are unique.
};

}  // namespace plumbline::report

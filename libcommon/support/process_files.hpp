// What /proc tells of another process.
#pragma once

#include <array>
#include <cstdio>
#include <string>

namespace plumbline {

// Empty if it cannot be read.
inline std::string read_process_file(long pid, const char* name) {
  std::string text;
  std::FILE* file = std::fopen(("/proc/" + std::to_string(pid) + "/" + name).c_str(), "re");
  if (!file) return text;
  std::array<char, 4096> block{};
  while (const size_t size = std::fread(block.data(), 1, block.size(), file)) text.append(block.data(), size);
  std::fclose(file);
  return text;
}

// All zeros if there is no such process.
struct ProcessStatus {
  explicit ProcessStatus(long pid) {
    const std::string stat = read_process_file(pid, "stat");
    // The name comes before these, in brackets, and may hold anything.
    std::sscanf(stat.c_str() + (stat.rfind(')') + 1), " %*c %ld %*d %ld %ld", &parent, &session, &terminal);
  }

  long parent = 0;
  long session = 0;
  long terminal = 0;
};

}  // namespace plumbline

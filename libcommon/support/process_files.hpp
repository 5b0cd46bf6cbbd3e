// This host, and what /proc tells of its processes.
#pragma once

#include <unistd.h>

#include <array>
#include <cstdio>
#include <string>
#include <vector>

namespace plumbline {

inline std::string this_host() {
  std::array<char, 256> name{};
  gethostname(name.data(), name.size() - 1);
  return name.data();
}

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

// For `cmdline` and `environ`.
inline std::vector<std::string> read_process_texts(long pid, const char* name) {
  const std::string all = read_process_file(pid, name);
  std::vector<std::string> texts;
  for (size_t at = 0; at < all.size(); at += texts.back().size() + 1) texts.emplace_back(all.c_str() + at);
  return texts;
}

// As it was when the process started.
class ProcessEnvironment {
 public:
  explicit ProcessEnvironment(long pid)
      : texts_(read_process_texts(pid, "environ")), entries_(texts_.size() + 1) {
    for (size_t i = 0; i < texts_.size(); ++i) entries_[i] = texts_[i].c_str();
  }
  ProcessEnvironment(const ProcessEnvironment&) = delete;

  const char* const* entries() const { return entries_.data(); }

 private:
  std::vector<std::string> texts_;
  std::vector<const char*> entries_;
};

// All zeros if there is no such process.
struct ProcessStatus {
  explicit ProcessStatus(long pid) {
    const std::string stat = read_process_file(pid, "stat");
    // The name comes before these, in brackets, and may hold anything.
    std::sscanf(stat.c_str() + (stat.rfind(')') + 1),
                " %c %ld %*s %ld %ld %*s %*s %*s %*s %*s %*s %*s %*s %*s %*s %*s %*s %*s %*s %ld", &state,
                &parent, &session, &terminal, &start_ticks);
  }

  char state = 0;
  long parent = 0;
  long session = 0;
  long terminal = 0;
  long start_ticks = 0;  // Since the host booted.
};

}  // namespace plumbline

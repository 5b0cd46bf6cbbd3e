// What /proc tells of another process. None of it stops the process, or wakes a thread.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "hpcrun/base/memory_reader.hpp"

namespace plumbline::run::outside {

std::vector<long> threads_of(long pid);
std::vector<long> children_of(long pid, long tid);
std::string executable_of(long pid);

// The scheduler's account of a thread. It stays the same for as long as the thread sleeps.
struct Schedule {
  // None once the thread is gone.
  static std::optional<Schedule> of(long pid, long tid);
  bool operator==(const Schedule&) const = default;

  uint64_t running = 0;
  uint64_t queued = 0;
  uint64_t turns = 0;
};

// Where a thread went into the kernel.
struct Sleep {
  // None if it runs, or we may not look.
  static std::optional<Sleep> of(long pid, long tid);

  long call = -1;  // The system call; -1 for a page fault, or a stop.
  uintptr_t arguments[3] = {};
  uintptr_t sp = 0;
  uintptr_t pc = 0;
};

// Part of a file, as it is mapped.
struct Region {
  Range range;
  uint64_t offset = 0;
  uint64_t inode = 0;
  bool is_code = true;
  std::string path;         // Empty for plain memory.
  uint64_t generation = 0;  // Of the inode; 0 if unknown.
};

std::vector<Region> regions_of(long pid);

// Returns how many bytes could be read, from the start.
size_t read_memory(long pid, uintptr_t address, std::span<std::byte> bytes);

// Lets us wait for the end of a process that is not our child.
class ProcessHandle {
 public:
  explicit ProcessHandle(long pid);
  ProcessHandle(const ProcessHandle&) = delete;
  ~ProcessHandle();

  // It becomes readable at the end. Negative before Linux 5.3.
  int descriptor() const { return descriptor_; }
  bool has_ended() const;
  // As `wait` gives it, for a process that is ending. Before Linux 6.15, its parent may be too quick for us.
  std::optional<int> exit_status() const;

 private:
  long pid_;
  int descriptor_;
};

}  // namespace plumbline::run::outside

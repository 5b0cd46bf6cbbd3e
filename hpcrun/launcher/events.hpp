// From the words after -e to what the sampler measures.
#pragma once

#include <set>
#include <string>
#include <vector>

#include "hpcrun/settings/settings.hpp"

namespace plumbline::run {

// The events that need no counter.
struct BuiltInEvent {
  const char* name;
  const char* description;  // Null for a second name.
  const char* counted;      // For an event that counts calls, "mpi", "gpu" or the name of its plug-in.
  Event::Kind kind = {};
};

inline constexpr BuiltInEvent kBuiltInEvents[] = {
    {"CPUTIME", "user and system time of each thread", nullptr, Event::Kind::kCpuTime},
    {"REALTIME", "wall time of each thread, blocked or not", nullptr, Event::Kind::kRealTime},
    {"MPI", "exact MPI calls, time and bytes sent", "mpi"},
    {"IO", "exact calls, bytes and time of I/O, by file", "io"},
    {"MEMORY", "allocations, leaks, and who holds the heap at its peak", "memory"},
    {"LOCKS", "time spent waiting for locks, on the waiter and on the holder", "locks"},
    {"GPU", "kernels, copies and waits on their call paths, and why GPUs are idle", "gpu"},
    {"MEMLEAK", nullptr, "memory"},
};

// Returns the plug-ins that count calls for them. Refuses any event that is unknown, or cannot work here.
std::set<std::string> add_events(const std::vector<std::string>& requests, Settings& settings);

// Why CPUTIME cannot go above the kernel's tick, as a clause; empty if it can.
std::string obstacle_to_high_rates();

// For -L: tries every event, and prints those that work and then the others, by cause.
void print_event_list();

}  // namespace plumbline::run

// A context as a debugger would show it.
#pragma once

#include "hpcprof/query/run.hpp"

namespace plumbline::report {

struct StackFrame {
  std::string_view name;
  Place place;
  bool inlined = false;
  bool is_users = false;
  NodeId node = kRoot;  // Equal frames may have different ones.

  auto key() const { return std::tie(name, place, inlined, is_users); }
  bool operator==(const StackFrame& other) const { return key() == other.key(); }
  bool operator<(const StackFrame& other) const { return key() < other.key(); }
};

// The innermost first.
std::vector<StackFrame> stack_at(const Run& run, ContextIndex innermost);

}  // namespace plumbline::report

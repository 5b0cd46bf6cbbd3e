// I/O by file, after -e IO.
#pragma once

#include "hpcprof/query/run.hpp"

namespace plumbline::report {

struct FileCosts {
  std::string path;  // Or a remark, such as "<pipes>".
  double calls = 0;
  double bytes_read = 0;
  double bytes_written = 0;
  double seconds = 0;
  NodeId node = kRoot;  // The call that spent most time on it, in any one thread.
};

// By falling time. Nothing if the run did not count them, or a window of time is selected.
// `visit` gets the parts that they are the sums of.
using FileVisitor =
    std::function<void(std::string_view path, ProfileId, ContextIndex, double FileCosts::*, double amount)>;
std::optional<std::vector<FileCosts>> costs_by_file(const Run& run, const FileVisitor& visit = {});

}  // namespace plumbline::report

// The work of GPUs: kernels, copies and fills, by name.
#pragma once

#include "hpcprof/query/run.hpp"

namespace plumbline::report {

struct GpuWork {
  NodeId node = kRoot;  // The costliest of those with its name.
  bool is_kernel = false;
  double calls = 0;
  double seconds = 0;  // On the device.
  double bytes = 0;
  std::optional<double> launch;   // The host's time in the calls that issued it, unless those wait for it.
  std::optional<double> awaited;  // The part of `seconds` for which the host waited.
};

// The costliest first. None if GPUs were not measured.
std::optional<std::vector<GpuWork>> list_gpu_work(const Run& run);

}  // namespace plumbline::report

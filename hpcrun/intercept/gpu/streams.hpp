// A profile for each of a device's streams, with its work under the host's call paths. The caller holds a
// lock.
#pragma once

#include "hpcrun/intercept/gpu/gpu.hpp"
#include "hpcrun/runtime/shared_path.hpp"

namespace plumbline::run::gpu {

// Where the host was.
struct Origin {
  const SharedPath* path = nullptr;  // Null if that is unknown.
  RegionId region{};
};

void define_metrics(DefineMetric define);
MetricId synchronisation_metric();

// `launch` is the host's time in its call, and `awaited` the part of the activity for which the host waited.
void charge(const Origin& origin, const Activity& activity, uint64_t launch, uint64_t awaited);

}  // namespace plumbline::run::gpu

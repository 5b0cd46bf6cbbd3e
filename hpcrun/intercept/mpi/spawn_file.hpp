// MPI's launcher starts spawned workers with its own environment, which lacks the sampler. So the parent
// leaves a file in the measurement folder, and spawns `plumbline-worker FILE COMMAND ARGUMENT...`
// instead.
#pragma once

#include "hpcrun/settings/settings.hpp"

namespace plumbline::run::mpi {

// It lies beside our libraries.
inline constexpr char kWorkerProgram[] = "plumbline-worker";

// It holds the encoded settings, a zero byte, and our libraries as LD_PRELOAD lists them.
inline constexpr size_t kLargestSpawnFile = sizeof(EncodedSettings) + 2 * kMaxPath;

}  // namespace plumbline::run::mpi

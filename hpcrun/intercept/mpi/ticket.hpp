// MPI's launcher starts spawned workers with its own environment, which lacks the sampler. So the parent
// leaves a ticket in the measurement folder, and spawns `plumbline-worker TICKET COMMAND ARGUMENT...`
// instead.
#pragma once

#include "hpcrun/settings/settings.hpp"

namespace plumbline::run::mpi {

// It lies beside our libraries.
inline constexpr char kWorkerProgram[] = "plumbline-worker";

// The encoded settings, a zero byte, and our libraries as LD_PRELOAD lists them.
inline constexpr size_t kLargestTicket = sizeof(EncodedSettings) + 2 * kMaxPath;

}  // namespace plumbline::run::mpi

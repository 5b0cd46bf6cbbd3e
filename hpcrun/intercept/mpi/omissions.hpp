// What cannot be measured of a program's MPI, and why.
#pragma once

namespace plumbline::run::mpi {

enum class Omission {
  kUnknownLibrary,
  kSessions,
  kSecondDefinition,
  kOtherNamespace,
  kStandardFortran,
  kFortranInPlace,
  kWorkersOfUnknownLibrary,
};

// Tells the summary, once. What only concerns counting is said only with -e MPI.
void note_omission(Omission omission);

}  // namespace plumbline::run::mpi

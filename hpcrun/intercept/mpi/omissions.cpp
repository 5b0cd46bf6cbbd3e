#include "hpcrun/intercept/mpi/omissions.hpp"

#include <atomic>

#include "hpcrun/runtime/process.hpp"

namespace plumbline::run::mpi {
namespace {

const char* text_of(Omission omission) {
  switch (omission) {
    case Omission::kUnknownLibrary:
      return "This MPI has none of the binary interfaces of Open MPI, MPICH and MPI 5, so no MPI call was "
             "counted.";
    case Omission::kSessions:
      return "The program uses MPI sessions. Only the calls between MPI_Init and MPI_Finalize are counted.";
    case Omission::kSecondDefinition:
      return "The program has two definitions of an MPI function, as with two MPI libraries, or with a tool "
             "and dlsym. Some of its calls may not be counted.";
    case Omission::kOtherNamespace:
      return "MPI was opened with dlmopen, in a namespace of its own, where its calls cannot be counted.";
    case Omission::kStandardFortran:
      return "MPI 5's binary interface leaves Fortran's constants open, so calls from Fortran are counted "
             "only "
             "where the bindings call MPI's C functions.";
    case Omission::kFortranInPlace:
      return "This MPI's Fortran bindings do not show where MPI_IN_PLACE is, so the bytes of their gathers "
             "and "
             "all-to-alls are not counted.";
    case Omission::kWorkersOfUnknownLibrary:
      return "The workers that MPI_Comm_spawn started may not be measured: this MPI has none of the binary "
             "interfaces of Open MPI, MPICH and MPI 5.";
  }
  return "";
}

}  // namespace

void note_omission(Omission omission) {
  static constinit std::atomic<unsigned> noted = 0;
  const unsigned bit = 1U << static_cast<unsigned>(omission);
  const bool matters = omission == Omission::kWorkersOfUnknownLibrary || process.settings.counts_mpi;
  if (matters && !(noted & bit) && !(noted.fetch_or(bit) & bit)) plumbline_services.note(text_of(omission));
}

}  // namespace plumbline::run::mpi

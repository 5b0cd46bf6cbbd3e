// What cannot be measured of a program's MPI, and why.
#pragma once

#include "hpcrun/runtime/notice.hpp"
#include "hpcrun/runtime/process.hpp"

namespace plumbline::run::mpi {

// Each is a sentence for the summary.
struct Omission {
  const char* text;
  bool is_only_of_counting = true;  // It is then told only with -e MPI.
  std::atomic_flag is_noted;
};

inline constinit Omission unknown_library{
    "This MPI has none of the binary interfaces of Open MPI, MPICH and MPI 5, so no MPI call was counted."};
inline constinit Omission sessions{
    "The program uses MPI sessions. Only the calls between MPI_Init and MPI_Finalize are counted."};
inline constinit Omission second_definition{
    "The program has two definitions of an MPI function, as with two MPI libraries, or with a tool and "
    "dlsym. Some of its calls may not be counted."};
inline constinit Omission other_namespace{
    "MPI was opened with dlmopen, in a namespace of its own, where its calls cannot be counted."};
inline constinit Omission standard_fortran{
    "MPI 5's binary interface leaves Fortran's constants open, so calls from Fortran are counted only where "
    "the bindings call MPI's C functions."};
inline constinit Omission fortran_in_place{
    "This MPI's Fortran bindings do not show where MPI_IN_PLACE is, so the bytes of their gathers and "
    "all-to-alls are not counted."};
inline constinit Omission workers_of_unknown_library{
    "The workers that MPI_Comm_spawn started may not be measured: this MPI has none of the binary "
    "interfaces of Open MPI, MPICH and MPI 5.",
    false};

inline void note_omission(Omission& omission) {
  if (process.settings.counts_mpi || !omission.is_only_of_counting)
    notice::note_once(omission.is_noted, omission.text);
}

}  // namespace plumbline::run::mpi

// The only place where roles are worked out from names. prof-analyze asks here for whatever the sampler did
// not tell, and the query layer for databases that store no roles. No answer is kUntold, unless stated.
#pragma once

#include <string>
#include <string_view>

#include "libcommon/roles.hpp"

namespace plumbline::roles {

struct FunctionClues {
  std::string_view name;
  ModuleRole module = ModuleRole::kUntold;  // A label has no module.
  bool has_source = false;
  bool run_has_ranks = true;
};

ContextRole of_function(const FunctionClues& function);
ModuleRole of_module(std::string_view path);  // kUntold for an empty path.
bool drives_gpu(std::string_view module);
FileRole of_file(std::string_view path);
MetricRole of_metric(std::string_view name);
inline bool is_lambda(std::string_view function) { return function.ends_with("{lambda}::operator()"); }
// Whether the loops of a source file run the bodies of kernels, whose labels are regions.
inline bool runs_kernels(std::string_view path) { return path.find("/Kokkos_") != path.npos; }
bool is_launcher(std::string_view command_line);  // Of MPI, or one of its daemons.

// "MPI_Send" for "PMPI_Send", "MPI_SEND", "mpi_send_" and the like. Other names stay.
std::string mpi_call_name(std::string_view function);

}  // namespace plumbline::roles

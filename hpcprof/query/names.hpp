// Functions and places as a sentence or a text table names them.
#pragma once

#include <string>

#include "hpcprof/database/read/meta.hpp"

namespace plumbline::report {

std::string place_text(const database::Place& place);          // "solver.c:12", or empty
std::string path_text(const std::vector<std::string>& names);  // "... > step > solve"

// Shortened, and of its qualifiers only the last: "Verlet::run" for "LAMMPS_NS::Verlet::run(int)".
std::string brief_name(std::string_view name);

}  // namespace plumbline::report

// Where our libraries are, and how to name them to the loader.
#pragma once

#include <set>
#include <string>

#include "hpcrun/settings/settings.hpp"

namespace plumbline::run {

std::string library_folder();

// LD_PRELOAD for `binary`: its sanitizer if it has one, our libraries, and then the user's own.
std::string preload_list(const std::set<std::string>& plugins, const Settings& settings, const Path& binary);

}  // namespace plumbline::run

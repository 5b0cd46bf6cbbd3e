#pragma once

#include <sys/types.h>

#include <optional>
#include <string>

namespace plumbline::run {

// Makes the folder, and returns its absolute path. None if there is no room even for that: a job that has
// waited for its turn is better run unmeasured than not at all.
std::optional<std::string> prepare_folder(const std::string& path);

// The mode of new files in the folder. Only those who can read the program may read them.
mode_t measurement_mode(const std::string& folder, const std::string& program);

// The vDSO has no file, so its image is kept with the measurements. Returns the copy's name.
std::string store_vdso(const std::string& folder);

}  // namespace plumbline::run

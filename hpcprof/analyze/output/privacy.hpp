// A database is readable only by those who can read what went into it.
#pragma once

#include <filesystem>

#include "hpcprof/analyze/input/survey.hpp"
#include "hpcprof/analyze/provenance.hpp"
#include "libcommon/support/draft.hpp"

namespace plumbline::analyze {

// Those who can read the run's measurements, as far as `place`, where the database will lie, does not guard
// it already. All ranks call it together, and the root's result is whole.
Readers find_readers(const Input& input, const std::filesystem::path& place, Team& team);

// Gives `draft` the access of the `target` that it will replace, and shuts out all others. A private source
// closes only its copy and the page.
void protect_database(const Draft& draft, const std::filesystem::path& target, const Readers& of_measurements,
                      const Provenance& provenance);

}  // namespace plumbline::analyze

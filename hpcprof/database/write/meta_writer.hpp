#pragma once

#include <filesystem>
#include <span>

#include "hpcprof/database/facts/run.hpp"
#include "hpcprof/database/write/tree.hpp"

namespace plumbline::database {

// Writes meta.db. Texts must be UTF-8.
void write_meta(const std::filesystem::path& database, const RunFacts& run, const Symbols& symbols,
                const Elements& elements, std::span<const ContextLink> contexts, unsigned threads);

// Writes metrics/default.yaml, from which hpcviewer takes its columns.
void write_taxonomy(const std::filesystem::path& database, std::span<const MetricFacts> metrics);

}  // namespace plumbline::database

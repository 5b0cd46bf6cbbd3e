// Writes cct.db, a range of contexts at a time. Every context's place follows from the counts, so any thread
// of any process can write any range, and the bytes are the same however the ranges are cut.
#pragma once

#include <filesystem>
#include <span>
#include <vector>

#include "hpcprof/database/write/profile_writer.hpp"

namespace plumbline::database {

class ContextWriter {
 public:
  // `counts` has the number of cells of each context.
  ContextWriter(const std::filesystem::path& database, std::span<const MetricFacts> metrics, size_t profiles,
                std::span<const uint32_t> counts);

  const std::filesystem::path& path() const { return file_.path(); }
  size_t ids() const { return metrics_.size() * kPropagations; }

  // Where a context's block starts. It has room for a v4::ValueOfProfile for each of its cells.
  v4::Pointer start_of(size_t context) const { return starts_[context]; }

  // Writes the contexts from `first` up to `last`, and returns their statistics. Cells are sorted by profile.
  SummaryPart write(uint32_t first, uint32_t last, std::span<const Cell> cells,
                    std::vector<char>& buffer) const;

  // One process writes the rest of the file.
  void write_index() const;

  void close() { file_.close(); }

 private:
  struct Column;

  void summarize(uint32_t context, std::span<const Column> columns, SummaryPart& summary) const;

  OpenFile file_;
  std::span<const MetricFacts> metrics_;
  size_t profiles_;
  std::span<const uint32_t> counts_;
  std::vector<v4::Pointer> starts_;  // Of each context's block, and then of the footer.
};

}  // namespace plumbline::database

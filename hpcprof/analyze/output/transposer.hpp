// Sorts the cells by context, with no scratch file. They arrive in batches of profiles. A batch's cells for a
// range of contexts are written where that range will lie in cct.db, and later each range is read back whole.
#pragma once

#include <atomic>
#include <optional>
#include <span>
#include <vector>

#include "hpcprof/analyze/workers/workers.hpp"
#include "hpcprof/database/write/context_writer.hpp"

namespace plumbline::analyze {

// How many cells there are.
struct CellCounts {
  std::vector<database::BlockSize> by_profile;
  std::vector<uint32_t> by_context;
  std::vector<uint32_t> ours_by_context;  // Those of this worker's profiles.
};

class Transposer {
 public:
  // All workers construct it together. `ours` are the profiles of this worker.
  Transposer(const database::ContextWriter& destination, const CellCounts& counts, Share ours,
             Workers& workers);

  const std::vector<Share>& batches() const { return our_batches_; }  // Of this worker's profiles.
  const std::vector<Share>& ranges() const { return ranges_; }        // Of all contexts.
  const std::vector<uint64_t>& range_sizes() const { return range_sizes_; }
  // No batch or range has more, unless it is a single profile or context.
  uint64_t usual_cells() const { return usual_cells_; }

  void write(size_t batch, std::span<const database::Cell> cells, std::vector<char>& buffer);

  // All workers call this together, between writing and reading.
  void start_reading(Workers& workers);

  // Its cells, by profile.
  void read(size_t range, std::vector<database::Cell>& cells, std::vector<char>& buffer) const;

 private:
  // The cells of one batch among those of a range.
  struct Part {
    uint32_t start = 0;
    uint32_t count = 0;
  };

  const database::ContextWriter& destination_;
  std::optional<OpenFile> file_;
  uint64_t usual_cells_ = 0;
  std::vector<Share> our_batches_;
  std::vector<Share> all_batches_;
  std::vector<Share> ranges_;
  std::vector<uint64_t> range_sizes_;
  std::vector<uint32_t> range_of_;            // By context.
  std::vector<std::atomic<uint32_t>> taken_;  // By range: where this worker's next part goes.
  std::vector<Part> parts_;                   // By batch and then range.
};

}  // namespace plumbline::analyze

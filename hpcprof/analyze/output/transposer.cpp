#include "hpcprof/analyze/output/transposer.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "hpcprof/database/write/image.hpp"

namespace plumbline::analyze {
namespace {

using database::Cell;

struct [[gnu::packed]] TemporaryCell {
  uint64_t amount_and_id;
  uint16_t context;  // Within its range.
  uint16_t profile;  // Within its batch.
};
static_assert(sizeof(TemporaryCell) == sizeof(database::v4::ValueOfProfile));

uint64_t sum_over(std::span<const uint32_t> counts, Share some) {
  return std::accumulate(counts.begin() + some.first, counts.begin() + some.last, uint64_t{0});
}

// Batches and ranges grow with the square root of the whole, so that each write stays large.
uint64_t cells_at_a_time(const CellCounts& counts) {
  constexpr uint64_t kFewest = 128 << 10;
  constexpr double kCellsInPart = 2048;
  const uint64_t all = sum_over(counts.by_context, {0, counts.by_context.size()});
  return std::max(kFewest, static_cast<uint64_t>(std::sqrt(kCellsInPart * static_cast<double>(all))));
}

}  // namespace

Transposer::Transposer(const database::ContextWriter& destination, const CellCounts& counts, Share ours,
                       Workers& workers)
    : destination_(destination),
      file_(std::in_place, destination.path(), OpenFile::Mode::kShare),
      range_of_(counts.by_context.size()) {
  const uint64_t limit = usual_cells_ = cells_at_a_time(counts);
  // This least weight keeps the items of a batch or range few enough for a TemporaryCell to number.
  const uint64_t least = limit / UINT16_MAX + 1;
  our_batches_ = cut(ours, limit, [&](size_t profile) { return counts.by_profile[profile].values + least; });
  all_batches_ = our_batches_;
  workers.gather_to_all(all_batches_);
  // A context also needs memory for the statistics of each of its columns.
  ranges_ = cut({0, range_of_.size()}, limit,
                [&](size_t context) { return counts.by_context[context] + least + 4 * destination.ids(); });

  std::vector<uint32_t> sizes_by_worker;
  for (const Share& range : ranges_) {
    std::fill(range_of_.begin() + range.first, range_of_.begin() + range.last, range_sizes_.size());
    range_sizes_.push_back(sum_over(counts.by_context, range));
    sizes_by_worker.push_back(sum_over(counts.ours_by_context, range));
  }
  workers.gather_to_all(sizes_by_worker);
  taken_ = std::vector<std::atomic<uint32_t>>(ranges_.size());
  for (size_t i = 0; i < workers.index() * ranges_.size(); ++i)
    taken_[i % ranges_.size()] += sizes_by_worker[i];
  parts_.resize(our_batches_.size() * ranges_.size());
}

void Transposer::write(size_t batch, std::span<const Cell> cells, std::vector<char>& buffer) {
  const std::span parts = std::span(parts_).subspan(batch * ranges_.size(), ranges_.size());
  for (const Cell& cell : cells) ++parts[range_of_[cell.context]].count;

  buffer.resize(std::max(buffer.size(), cells.size() * sizeof(TemporaryCell)));
  std::vector<char*> cursors{buffer.data()};
  for (const Part& part : parts) cursors.push_back(cursors.back() + part.count * sizeof(TemporaryCell));
  constexpr size_t kAhead = 128;  // The processor follows too few streams by itself.
  const size_t first_profile = our_batches_[batch].first;
  for (const Cell& cell : cells) {
    const uint32_t range = range_of_[cell.context];
    __builtin_prefetch(cursors[range] + kAhead, 1);
    database::put(cursors[range], TemporaryCell{cell.amount << 8 | cell.id,
                                                static_cast<uint16_t>(cell.context - ranges_[range].first),
                                                static_cast<uint16_t>(cell.profile - first_profile)});
  }

  for (size_t range = 0; range < parts.size(); ++range) {
    Part& part = parts[range];
    part.start = taken_[range].fetch_add(part.count);
    file_->write(destination_.start_of(ranges_[range].first) + part.start * sizeof(TemporaryCell),
                 std::span(cursors[range] - part.count * sizeof(TemporaryCell), cursors[range]));
  }
}

void Transposer::start_reading(Workers& workers) {
  file_->close();
  workers.gather_to_all(parts_);
  file_.emplace(destination_.path());
}

void Transposer::read(size_t range, std::vector<Cell>& cells, std::vector<char>& buffer) const {
  const auto first_context = static_cast<uint32_t>(ranges_[range].first);
  buffer.resize(range_sizes_[range] * sizeof(TemporaryCell));
  file_->read(destination_.start_of(first_context), std::span(buffer));

  cells.resize(range_sizes_[range]);
  Cell* cell = cells.data();
  for (size_t batch = 0; batch < all_batches_.size(); ++batch) {
    const Part part = parts_[batch * ranges_.size() + range];
    const auto first_profile = static_cast<uint32_t>(all_batches_[batch].first);
    for (size_t i = part.start; i < size_t{part.start} + part.count; ++i) {
      TemporaryCell temporary{};
      std::memcpy(&temporary, &buffer[i * sizeof temporary], sizeof temporary);
      *cell++ = {first_context + temporary.context, static_cast<uint8_t>(temporary.amount_and_id),
                 first_profile + temporary.profile, temporary.amount_and_id >> 8};
    }
  }
}

}  // namespace plumbline::analyze

#include "hpcprof/database/write/context_writer.hpp"

#include <algorithm>

#include "hpcprof/database/write/image.hpp"

namespace plumbline::database {

constexpr v4::Pointer kContextsSection = v4::kFirstSection + sizeof(v4::Section);
constexpr v4::Pointer kContextHeaders = kContextsSection + sizeof(v4::Array);

// The cells of one context and id.
struct ContextWriter::Column {
  unsigned __int128 sum = 0;
  uint64_t min = UINT64_MAX;
  uint64_t max = 0;
  uint64_t count = 0;
  char* cursor = nullptr;
};

ContextWriter::ContextWriter(const std::filesystem::path& database, std::span<const MetricFacts> metrics,
                             size_t profiles, std::span<const uint32_t> counts)
    : file_(database / v4::kContextFile.name, OpenFile::Mode::kShare),
      metrics_(metrics),
      profiles_(profiles),
      counts_(counts) {
  starts_.reserve(counts.size() + 1);
  starts_.push_back(kContextHeaders + counts.size() * sizeof(v4::SparseBlock));
  for (const uint64_t count : counts) {
    // How many ids occur is not known yet, so there is room for as many as can.
    const uint64_t index = std::min<uint64_t>(count, ids()) * sizeof(v4::StartOfMetric);
    starts_.push_back(align_up(starts_.back() + count * sizeof(v4::ValueOfProfile) + index, 4));
  }
}

SummaryPart ContextWriter::write(uint32_t first, uint32_t last, std::span<const Cell> cells,
                                 std::vector<char>& buffer) const {
  const size_t width = ids();
  std::vector<Column> columns((last - first) * width);
  const auto column_of = [&](const Cell& cell) -> Column& {
    return columns[(cell.context - first) * width + cell.id];
  };
  for (const Cell& cell : cells) {
    Column& column = column_of(cell);
    column.sum += cell.amount;
    column.min = std::min(column.min, cell.amount);
    column.max = std::max(column.max, cell.amount);
    ++column.count;
  }

  buffer.resize(starts_[last] - starts_[first]);
  const auto at = [&](v4::Pointer offset) { return buffer.data() + (offset - starts_[first]); };
  std::vector<v4::SparseBlock> blocks;
  SummaryPart summary;
  for (uint32_t context = first; context < last; ++context) {
    const std::span own = std::span(columns).subspan((context - first) * width, width);
    const v4::Pointer values = starts_[context];
    v4::SparseBlock block{0, values, 0, values + uint64_t{counts_[context]} * sizeof(v4::ValueOfProfile)};
    char* index = at(block.index);
    for (uint16_t id = 0; id < width; ++id) {
      if (own[id].count == 0) continue;
      own[id].cursor = at(values + block.value_count * sizeof(v4::ValueOfProfile));
      put(index, v4::StartOfMetric{id, block.value_count});
      block.value_count += own[id].count;
      ++block.index_count;
    }
    std::fill(index, at(starts_[context + 1]), 0);
    blocks.push_back(block);
    if (block.value_count > 0) summarize(context, own, summary);
  }

  for (const Cell& cell : cells) {
    put(column_of(cell).cursor,
        v4::ValueOfProfile{cell.profile + 1U, metrics_[cell.id / kPropagations].value(cell.amount)});
  }
  file_.write(starts_[first], buffer);
  file_.write(kContextHeaders + first * sizeof(v4::SparseBlock), blocks);
  return summary;
}

void ContextWriter::summarize(uint32_t context, std::span<const Column> columns, SummaryPart& summary) const {
  summary.starts.push_back({context, summary.values.size()});
  for (const v4::Combine combine : kCombines) {
    for (uint32_t id = 0; id < columns.size(); ++id) {
      const Column& column = columns[id];
      // A profile without a cell has the value zero.
      if (column.count == 0 || (combine == v4::Combine::kMin && column.count < profiles_)) continue;
      const double amount = combine == v4::Combine::kSum   ? static_cast<double>(column.sum)
                            : combine == v4::Combine::kMin ? static_cast<double>(column.min)
                                                           : static_cast<double>(column.max);
      summary.values.push_back(
          {summary_id(id, combine, metrics_.size()), amount / metrics_[id / kPropagations].scale()});
    }
  }
}

void ContextWriter::write_index() const {
  FileImage image(v4::kContextFile, 1);
  image.set(v4::kFirstSection, v4::Section{starts_.front() - kContextsSection, kContextsSection});
  image.add(v4::Array{kContextHeaders, static_cast<uint32_t>(counts_.size()), sizeof(v4::SparseBlock)});
  file_.write(0, image.bytes());
  write_footer(file_, v4::kContextFile, starts_.back());
}

}  // namespace plumbline::database

#include "hpcprof/database/write/profile_writer.hpp"

#include "hpcprof/database/write/image.hpp"
#include "libcommon/support/hash.hpp"

namespace plumbline::database {
namespace {

v4::SparseBlock profile_block(v4::Pointer start, uint64_t values, uint64_t contexts) {
  return {values, start, contexts, align_up(start + values * sizeof(v4::ValueOfMetric), 4)};
}

v4::Pointer end_of(const v4::SparseBlock& block) {
  return block.index + block.index_count * sizeof(v4::StartOfContext);
}

v4::Pointer add_identifiers(FileImage& image, const std::string& host, const ProcessRecord& process,
                            const ProfileRecord& profile) {
  using v4::IdentifierKind;
  const auto rank = static_cast<uint32_t>(process.rank);
  const bool is_stream = profile.role == ProfileRole::kGpuStream;
  const v4::Pointer start = image.add<uint64_t>(2 + process.is_rank() + is_stream);
  // Other readers expect a host id, which fits a signed 32-bit integer.
  const uint64_t host_id = content_hash(host) >> 33;
  image.add(v4::Identifier{IdentifierKind::kNode, 1, process.host, host_id});
  if (process.is_rank()) image.add(v4::Identifier{IdentifierKind::kRank, 0, rank, rank});
  if (is_stream) image.add(v4::Identifier{IdentifierKind::kGpuContext, 0, profile.tid, profile.tid});
  image.add(v4::Identifier{is_stream ? IdentifierKind::kGpuStream : IdentifierKind::kThread, 0,
                           profile.thread, profile.thread});
  return start;
}

}  // namespace

ProfileWriter::ProfileWriter(const std::filesystem::path& database, std::span<const MetricFacts> metrics,
                             std::span<const BlockSize> sizes)
    : file_(database / v4::kProfileFile.name, OpenFile::Mode::kShare), metrics_(metrics), sizes_(sizes) {
  constexpr uint64_t kLongestTuple = sizeof(uint64_t) + 4 * sizeof(v4::Identifier);
  starts_.reserve(sizes.size() + 1);
  starts_.push_back(v4::kFirstSection + 2 * sizeof(v4::Section) + sizeof(v4::Array) +
                    sizeof(v4::ProfileInfo) + sizes.size() * (sizeof(v4::ProfileInfo) + kLongestTuple));
  for (const BlockSize& size : sizes) {
    starts_.push_back(end_of(profile_block(starts_.back(), size.values, size.contexts)));
  }
}

void ProfileWriter::write(uint32_t first, uint32_t last, std::span<const Cell> cells,
                          std::vector<char>& buffer) const {
  buffer.resize(starts_[last] - starts_[first]);
  for (uint32_t profile = first; profile < last; ++profile) {
    const BlockSize size = sizes_[profile];
    const v4::SparseBlock block =
        profile_block(starts_[profile] - starts_[first], size.values, size.contexts);
    char* value = buffer.data() + block.values;
    char* start = buffer.data() + block.index;
    for (uint32_t i = 0; i < size.values; ++i) {
      const Cell& cell = cells[i];
      if (i == 0 || cell.context != cells[i - 1].context) put(start, v4::StartOfContext{cell.context, i});
      put(value, v4::ValueOfMetric{static_cast<uint16_t>(cell.id),
                                   metrics_[cell.id / kPropagations].value(cell.amount)});
    }
    std::fill(value, buffer.data() + block.index, 0);
    cells = cells.subspan(size.values);
  }
  file_.write(starts_[first], buffer);
}

void ProfileWriter::write(SummaryPart& part, SummarySize before, SummarySize whole) const {
  const v4::SparseBlock block = profile_block(starts_.back(), whole.values, whole.contexts);
  for (v4::StartOfContext& start : part.starts) start.value += before.values;
  file_.write(block.values + before.values * sizeof(v4::ValueOfMetric), part.values);
  file_.write(block.index + before.contexts * sizeof(v4::StartOfContext), part.starts);
}

void ProfileWriter::write_index(std::span<const std::string> hosts, std::span<const ProcessRecord> processes,
                                std::span<const ProfileRecord> profiles, SummarySize summary) const {
  FileImage image(v4::kProfileFile, 2, starts_.front());
  const v4::Pointer section = image.add_array<v4::ProfileInfo>(profiles.size() + 1);
  image.end_section(0, section);
  const v4::Pointer headers = section + sizeof(v4::Array);
  const v4::SparseBlock summary_block = profile_block(starts_.back(), summary.values, summary.contexts);
  image.set(headers, v4::ProfileInfo{summary_block, 0, v4::ProfileInfo::kIsSummary});

  const v4::Pointer tuples = image.end();
  for (size_t i = 0; i < profiles.size(); ++i) {
    const ProcessRecord& process = processes[profiles[i].process];
    const v4::Pointer tuple = add_identifiers(image, hosts[process.host], process, profiles[i]);
    image.set(headers + (i + 1) * sizeof(v4::ProfileInfo),
              v4::ProfileInfo{profile_block(starts_[i], sizes_[i].values, sizes_[i].contexts), tuple});
  }
  image.end_section(1, tuples);
  file_.write(0, image.bytes());
  write_footer(file_, v4::kProfileFile, end_of(summary_block));
}

}  // namespace plumbline::database

#include "hpcprof/database/write/row_writer.hpp"

#include "hpcprof/database/write/image.hpp"

namespace plumbline::database {
namespace {

constexpr v4::Pointer kTraceHeaders = v4::kFirstSection + sizeof(v4::Section) + sizeof(v4::TracesSection);

}  // namespace

RowWriter::RowWriter(const std::filesystem::path& path, uint64_t records_offset,
                     std::span<const uint32_t> lengths)
    : file_(path, OpenFile::Mode::kShare), records_offset_(records_offset) {
  starts_.reserve(lengths.size() + 1);
  starts_.push_back(0);
  for (const uint32_t length : lengths) starts_.push_back(starts_.back() + length);
}

void TableWriter::write_index() const {
  file_.write(0, std::span(&header_, 1));
  file_.write(sizeof header_, starts_);
}

TraceWriter::TraceWriter(const std::filesystem::path& database, std::span<const uint32_t> lengths)
    : RowWriter(database / v4::kTraceFile.name, kTraceHeaders + lengths.size() * sizeof(v4::Trace), lengths) {
}

void TraceWriter::write_index(uint64_t first_time, uint64_t last_time) const {
  const auto rows = static_cast<uint32_t>(starts_.size() - 1);
  const auto start_of = [&](size_t row) { return records_offset_ + starts_[row] * sizeof(v4::TracePoint); };
  FileImage image(v4::kTraceFile, 1);
  const v4::Pointer section =
      image.add(v4::TracesSection{{kTraceHeaders, rows, sizeof(v4::Trace)}, first_time, last_time});
  for (uint32_t row = 0; row < rows; ++row) image.add(v4::Trace{row + 1, start_of(row), start_of(row + 1)});
  image.end_section(0, section);
  file_.write(0, image.bytes());
  write_footer(file_, v4::kTraceFile, start_of(rows));
}

}  // namespace plumbline::database

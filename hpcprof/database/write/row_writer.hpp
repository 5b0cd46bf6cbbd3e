// Writes the files that are rows of records behind an index: the tables, and trace.db. Every row's place
// follows from the lengths, so any thread of any process can write any row.
#pragma once

#include <filesystem>
#include <span>
#include <vector>

#include "hpcprof/database/facts/table.hpp"
#include "hpcprof/database/write/image.hpp"

namespace plumbline::database {

class RowWriter {
 public:
  // `records` are those of the row `first`, less `skipped` at its start, and of any that follow it.
  template <class Record>
  void write(size_t first, const std::vector<Record>& records, uint64_t skipped = 0) const {
    file_.write(records_offset_ + (starts_[first] + skipped) * sizeof(Record), records);
  }

  template <class Record>
  void write(size_t row, Sequence<Record> records) const {
    std::vector<Record> piece;
    for (uint64_t written = 0; !records.empty(); written += piece.size()) {
      for (piece.clear(); !records.empty() && piece.size() < (256 << 10) / sizeof(Record);
           records.pop_batch())
        piece.insert(piece.end(), records.batch().begin(), records.batch().end());
      write(row, piece, written);
    }
  }

  void close() { file_.close(); }

 protected:
  RowWriter(const std::filesystem::path& path, uint64_t records_offset, std::span<const uint32_t> lengths)
      : file_(path, OpenFile::Mode::kShare), records_offset_(records_offset) {
    starts_.reserve(lengths.size() + 1);
    starts_.push_back(0);
    for (const uint32_t length : lengths) starts_.push_back(starts_.back() + length);
  }

  OpenFile file_;
  uint64_t records_offset_;
  std::vector<uint64_t> starts_;
};

class TableWriter : public RowWriter {
 public:
  template <class Record>
  static TableWriter of(const std::filesystem::path& database, std::span<const uint32_t> lengths) {
    return {table_path(database, Record::kTable),
            {.record_size = sizeof(Record), .rows = lengths.size()},
            lengths};
  }

  // One process writes the header and the index.
  void write_index() const {
    file_.write(0, std::span(&header_, 1));
    file_.write(sizeof header_, starts_);
  }

 private:
  TableWriter(const std::filesystem::path& path, const TableHeader& header, std::span<const uint32_t> lengths)
      : RowWriter(path, header.records_offset(), lengths), header_(header) {}

  TableHeader header_;
};

// Writes a whole table, with a row for each vector.
template <class Record, class... More>
void write_table(const std::filesystem::path& database, const std::vector<Record>& first,
                 const More&... more) {
  auto writer =
      TableWriter::of<Record>(database, std::array{uint32_t(first.size()), uint32_t(more.size())...});
  writer.write_index();
  size_t row = 0;
  for (const std::vector<Record>* records : {&first, &more...}) writer.write(row++, *records);
  writer.close();
}

// Has a row of v4::TracePoints for each profile.
class TraceWriter : public RowWriter {
 public:
  TraceWriter(const std::filesystem::path& database, std::span<const uint32_t> lengths)
      : RowWriter(database / v4::kTraceFile.name, kTraceHeaders + lengths.size() * sizeof(v4::Trace),
                  lengths) {}

  // One process writes all but the rows.
  void write_index(uint64_t first_time, uint64_t last_time) const {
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

 private:
  static constexpr v4::Pointer kTraceHeaders =
      v4::kFirstSection + sizeof(v4::Section) + sizeof(v4::TracesSection);
};

}  // namespace plumbline::database

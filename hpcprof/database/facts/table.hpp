// A table, facts/NAME.table, is rows of records, of which any row can be read alone:
//
//   TableHeader; uint64_t starts[rows + 1], counted in records; the records
#pragma once

#include <array>
#include <cstdint>
#include <filesystem>
#include <span>
#include <string_view>
#include <vector>

#include "hpcprof/database/facts/records.hpp"
#include "hpcprof/database/facts/run.hpp"
#include "libcommon/support/error.hpp"
#include "libcommon/support/open_file.hpp"
#include "libcommon/support/sequence.hpp"

namespace plumbline::database {

struct TableHeader {
  std::array<char, 8> magic{'P', 'L', 'U', 'M', 'T', 'A', 'B', 'L'};
  uint32_t version = kFactsVersion;
  uint32_t record_size = 0;
  uint64_t rows = 0;

  uint64_t records_offset() const { return sizeof(TableHeader) + (rows + 1) * sizeof(uint64_t); }
};

inline std::filesystem::path table_path(const std::filesystem::path& database, std::string_view name) {
  return database / kFactsFolder / (std::string(name) + ".table");
}

// Throws an Error if the table's header or index is damaged. The caller checks what the records refer to.
class TableFile {
 public:
  TableFile(const std::filesystem::path& path, uint32_t record_size) : file_(path) {
    file_.read(0, std::span(&header_, 1));
    const uint64_t size = file_.size();
    if (header_.magic != TableHeader().magic || header_.version != kFactsVersion ||
        header_.record_size != record_size || header_.rows >= size || header_.records_offset() > size) {
      damaged();
    }
    file_.read(header_.records_offset() - sizeof records_, std::span(&records_, 1));
    if (records_ != (size - header_.records_offset()) / record_size) damaged();
  }

  uint64_t rows() const { return header_.rows; }
  uint64_t records() const { return records_; }

 protected:
  struct Extent {
    uint64_t offset;
    uint64_t count;
  };

  Extent find(uint64_t row) const {
    if (row >= header_.rows) damaged();
    std::array<uint64_t, 2> starts{};
    file_.read<uint64_t>(sizeof header_ + row * sizeof(uint64_t), starts);
    if (starts[0] > starts[1] || starts[1] > records_) damaged();
    return {header_.records_offset() + starts[0] * header_.record_size, starts[1] - starts[0]};
  }

  OpenFile file_;

 private:
  [[noreturn]] void damaged() const {
    throw Error(file_.path().string() + " is damaged.", "Make the database again with prof-analyze.");
  }

  TableHeader header_;
  uint64_t records_ = 0;
};

template <class Record>
class Table : public TableFile {
 public:
  explicit Table(const std::filesystem::path& database)
      : TableFile(table_path(database, Record::kTable), sizeof(Record)) {}

  std::vector<Record> row(uint64_t index = 0) const {
    const Extent extent = find(index);
    std::vector<Record> records(extent.count);
    file_.read(extent.offset, std::span(records));
    return records;
  }

  // For a row that may be too long for memory. It needs the table for as long as it lasts.
  Sequence<Record> sequence(uint64_t index = 0, size_t sharers = 1) const {
    const Extent extent = find(index);
    return read_sequence<Record>(&file_, extent.offset, extent.count, sharers);
  }
};

}  // namespace plumbline::database

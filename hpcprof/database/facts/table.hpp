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
#include "libcommon/support/open_file.hpp"

namespace plumbline::database {

struct TableHeader {
  std::array<char, 8> magic{'P', 'L', 'U', 'M', 'T', 'A', 'B', 'L'};
  uint32_t version = kFactsVersion;
  uint32_t record_size = 0;
  uint64_t rows = 0;

  uint64_t records_offset() const { return sizeof(TableHeader) + (rows + 1) * sizeof(uint64_t); }
};

std::filesystem::path table_path(const std::filesystem::path& database, std::string_view name);

// Throws an Error if the table's header or index is damaged. What the records refer to is for the caller to
// check.
class TableFile {
 public:
  TableFile(const std::filesystem::path& path, uint32_t record_size);

  uint64_t rows() const { return header_.rows; }
  uint64_t records() const { return records_; }

 protected:
  struct Extent {
    uint64_t offset;
    uint64_t count;
  };
  Extent find(uint64_t row) const;

  OpenFile file_;

 private:
  [[noreturn]] void damaged() const;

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
};

}  // namespace plumbline::database

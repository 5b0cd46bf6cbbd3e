#pragma once

#include "hpcrun/store/frame.hpp"
#include "hpcrun/store/measurement_file.hpp"

namespace plumbline::run {

struct MetricDefinition {
  const char* name;  // As in the database. It must outlive the table.
  MetricRole role;
  measurement::MetricRecord record;
};

// The metrics of a process. All are defined before its first thread is measured, since each thread has a
// total for each.
class MetricTable {
 public:
  // None if the table is full.
  MetricId define(const MetricDefinition& definition) {
    if (size_ == std::size(rows_)) return kNoMetric;
    rows_[size_++] = {definition, time_count_};
    time_count_ += definition.record.is_time();
    if (definition.record.is_traced_rather_than(traced_ == kNoMetric ? nullptr : &(*this)[traced_].record))
      traced_ = MetricId{size_};
    return MetricId{size_};
  }

  // Once for each new file. False when there is no room.
  bool write_to(MeasurementFile& file) {
    for (uint32_t at = 0; at < size_; ++at) {
      const auto& [name, role, record] = rows_[at].definition;
      measurement::Chunk* chunk =
          file.add(measurement::ChunkType::kMetric, at + 1, index_of(role), bytes_of(record), name, 1);
      if (!chunk) return false;
      rows_[at].in_file = reinterpret_cast<measurement::MetricRecord*>(chunk + 1);
    }
    return true;
  }

  uint32_t size() const { return size_; }
  MetricId traced() const { return traced_; }
  const MetricDefinition& operator[](MetricId metric) const { return row(metric).definition; }
  measurement::MetricRecord& in_file(MetricId metric) const { return *row(metric).in_file; }

  // Only a time can belong to an open call. These count the times, and those before `metric`.
  uint32_t time_count() const { return time_count_; }
  uint32_t times_before(MetricId metric) const { return row(metric).times_before; }

 private:
  struct Row {
    MetricDefinition definition;
    uint32_t times_before;
    measurement::MetricRecord* in_file;
  };

  const Row& row(MetricId metric) const { return rows_[index_of(metric) - 1]; }

  uint32_t size_ = 0;
  uint32_t time_count_ = 0;
  MetricId traced_{};
  Row rows_[measurement::kMaxMetrics] = {};
};

}  // namespace plumbline::run

#include "hpcrun/store/metric_table.hpp"

namespace plumbline::run {

MetricId MetricTable::define(const MetricDefinition& definition) {
  if (size_ == std::size(rows_)) return kNoMetric;
  rows_[size_++] = {definition, time_count_};
  time_count_ += definition.record.is_time();
  if (definition.record.is_traced_rather_than(traced_ == kNoMetric ? nullptr : &(*this)[traced_].record))
    traced_ = MetricId{size_};
  return MetricId{size_};
}

bool MetricTable::write_to(MeasurementFile& file) {
  for (uint32_t at = 0; at < size_; ++at) {
    const auto& [name, role, record] = rows_[at].definition;
    measurement::Chunk* chunk =
        file.add(measurement::ChunkType::kMetric, at + 1, index_of(role), bytes_of(record), name, 1);
    if (!chunk) return false;
    rows_[at].in_file = reinterpret_cast<measurement::MetricRecord*>(chunk + 1);
  }
  return true;
}

}  // namespace plumbline::run

// Finds the chunks of a file, and reads those of the process. thread_reader.cpp reads the rest.
#include "libcommon/measurement/reader.hpp"

#include <boost/unordered/unordered_flat_map.hpp>

#include "libcommon/measurement/bytes.hpp"
#include "libcommon/measurement/listing.hpp"
#include "libcommon/support/error.hpp"

namespace plumbline::measurement {
namespace {

// Most files are read in one piece.
constexpr uint64_t kWindow = 4 << 20;

}  // namespace

Reader::Reader(const std::filesystem::path& path, uint64_t begin, uint64_t end) : file_(path) {
  const std::optional<Header> header = read_header(file_);
  if (!header) throw Error(path.string() + " is no measurement file, or its header is damaged.");
  process_.header = *header;
  size_ = std::min(file_.size(), header->used);
  if (size_ < header->used || size_ < header->size) damage_ |= kTruncated;
  scan(begin, end);

  for (auto& [id, region] : process_.regions) {
    if (region.parent >= id || !process_.regions.contains(region.parent)) region.parent = kNoRegion;
  }
  const MetricRecord* traced = nullptr;
  for (const auto& [id, metric] : process_.metrics) {
    if (metric.is_traced_rather_than(traced)) traced = &metric, process_.traced_metric = id;
  }
}

void Reader::scan(uint64_t begin, uint64_t end) {
  constexpr size_t kNotOurs = SIZE_MAX;
  boost::unordered_flat_map<uint32_t, size_t> thread_indices;
  bool is_in_torn_chunk = false;
  for (uint64_t offset = process_.header.size; offset + sizeof(Chunk) <= size_;) {
    ChunkAt place{offset, {}};
    const Chunk& chunk = place.chunk;
    Bytes bytes = fetch(offset, sizeof chunk, kWindow);
    take(bytes, place.chunk);
    if (chunk.units == 0 || chunk.check != chunk.expected_check()) {
      // A process that dies while it fills a chunk leaves a payload without a header.
      if (chunk.type == ChunkType{} && chunk.units == 0 && chunk.check == 0) {
        is_in_torn_chunk = true;
      } else if (!is_in_torn_chunk) {
        damage_ |= kBadRecords;
      }
      offset += kUnit;
      continue;
    }
    is_in_torn_chunk = false;

    const bool is_ours = begin <= offset && offset < end;
    if (chunk.type < ChunkType::kThread || chunk.type > ChunkType::kWhereabouts) {
      if (!add_process_chunk(chunk, payload_of(place)) && is_ours) ++unknown_records_;
    } else if (chunk.type == ChunkType::kThread) {
      thread_indices[chunk.id] = is_ours ? threads_.size() : kNotOurs;
      if (is_ours) threads_.push_back({place});
    } else {
      const auto thread = thread_indices.find(chunk.id);
      if (thread == thread_indices.end()) {
        if (process_.header.ending != Ending::kNone) damage_ |= kBadRecords;
      } else if (thread->second != kNotOurs) {
        threads_[thread->second].push_back(place);
      }
    }
    offset += chunk.units * kUnit;
  }
  // Zeros read as padding, but they are also what a file system leaves of blocks that it lost.
  const bool is_blank = size_ > process_.header.size && process_.command.empty() && thread_indices.empty();
  if (is_blank && process_.header.ending != Ending::kNone) damage_ |= kBadRecords;
}

// False if its type is unknown.
bool Reader::add_process_chunk(const Chunk& chunk, Bytes payload) {
  switch (chunk.type) {
    case ChunkType::kCommand:
      for (uint32_t i = 0; i < chunk.extra && !payload.empty(); ++i) {
        process_.command.push_back(take_text(payload));
      }
      break;
    case ChunkType::kMetric:
      if (MetricRecord metric{}; take(payload, metric) && chunk.id - 1 < kMaxMetrics) {
        if (metric.unit > Unit::kBytes) return false;
        process_.metrics[MetricId{chunk.id}] = {metric, MetricRole(chunk.extra), take_text(payload)};
      }
      break;
    case ChunkType::kModule:
      if (Module module{}; take(payload, module))
        process_.modules[ModuleId{chunk.id}] = {module, ModuleRole(chunk.extra), take_text(payload)};
      break;
    case ChunkType::kLabel:
      process_.labels[LabelId{chunk.id}] = {ContextRole(chunk.extra), take_text(payload)};
      break;
    case ChunkType::kRegion:
      if (chunk.id != 0) process_.regions[RegionId{chunk.id}] = {RegionId{chunk.extra}, take_text(payload)};
      break;
    case ChunkType::kHost:
      take(payload, process_.host);
      std::end(process_.host.processor)[-1] = '\0';
      for (uint32_t i = 0; i < chunk.extra && !payload.empty(); ++i)
        process_.settings.push_back(take_text(payload));
      break;
    case ChunkType::kSource:
      if (SourceFunction function{}; take(payload, function))
        process_.sources[SourceId{chunk.id}] = {function, take_text(payload), take_text(payload)};
      break;
    case ChunkType::kHeap:
      if (HeapHistory heap{}; take(payload, heap) && heap.steps <= heap.kSteps && heap.shift < 48)
        process_.heap = heap;
      break;
    case ChunkType::kMemberships:
      for (Membership membership{}; take(payload, membership);) {
        if (membership.communicator != 0) process_.memberships.push_back(membership);
      }
      break;
    case ChunkType::kNote: process_.notes.push_back(take_text(payload)); break;
    default: return false;
  }
  return true;
}

Bytes Reader::payload_of(const ChunkAt& place) {
  return fetch(place.offset + sizeof(Chunk), place.chunk.units * kUnit - sizeof(Chunk), 0);
}

// Returns fewer bytes at the end of the file. They are valid until the next call.
Bytes Reader::fetch(uint64_t offset, uint64_t size, uint64_t read_ahead) {
  size = std::min(size, size_ - offset);
  if (offset < window_offset_ || offset + size > window_offset_ + window_.size()) {
    window_offset_ = offset;
    window_.resize(std::min(std::max(size, read_ahead), size_ - offset));
    window_.resize(file_.read_some(offset, window_));
  }
  const Bytes rest = Bytes(window_).subspan(offset - window_offset_);
  return rest.first(std::min<uint64_t>(size, rest.size()));
}

}  // namespace plumbline::measurement

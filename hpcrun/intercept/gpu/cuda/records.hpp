// CUPTI's records as activities. Each release adds fields, but only after the ones that we read.
#pragma once

#include <optional>

#include "hpcrun/intercept/gpu/cuda/cupti.hpp"
#include "hpcrun/intercept/gpu/gpu.hpp"

namespace plumbline::run::gpu::cuda {

// CUPTI_ACTIVITY_KIND_KERNEL would make kernels take turns.
inline constexpr CUpti_ActivityKind kKinds[] = {CUPTI_ACTIVITY_KIND_CONCURRENT_KERNEL,
                                                CUPTI_ACTIVITY_KIND_MEMCPY, CUPTI_ACTIVITY_KIND_MEMCPY2,
                                                CUPTI_ACTIVITY_KIND_MEMSET};

struct Report {
  uint32_t correlation;  // That of the host's call. All the nodes of a graph have its launch's.
  Activity activity;
};

inline Activity::Kind kind_of_copy(uint8_t direction) {
  switch (direction) {
    case CUPTI_ACTIVITY_MEMCPY_KIND_HTOD:
    case CUPTI_ACTIVITY_MEMCPY_KIND_HTOA: return Activity::Kind::kCopyIn;
    case CUPTI_ACTIVITY_MEMCPY_KIND_DTOH:
    case CUPTI_ACTIVITY_MEMCPY_KIND_ATOH: return Activity::Kind::kCopyOut;
    default: return Activity::Kind::kCopyWithin;
  }
}

inline std::optional<Report> read_record(const CUpti_Activity& any) {
  const auto report = [](const auto& record, Activity::Kind kind, LabelId kernel, uint64_t bytes) {
    const bool is_timed = record.start != 0 && record.start <= record.end;
    return Report{record.correlationId,
                  {kind, kernel, bytes, is_timed ? record.start : 0, is_timed ? record.end : 0,
                   record.deviceId, uint64_t{record.contextId} << 32 | record.streamId}};
  };
  switch (any.kind) {
    case CUPTI_ACTIVITY_KIND_CONCURRENT_KERNEL: {
      const auto& record = reinterpret_cast<const CUpti_ActivityKernel4&>(any);
      return report(record, Activity::Kind::kKernel,
                    record.name ? plumbline_gpu.kernel(record.name) : kNoLabel, 0);
    }
    case CUPTI_ACTIVITY_KIND_MEMCPY: {
      const auto& record = reinterpret_cast<const CUpti_ActivityMemcpy&>(any);
      return report(record, kind_of_copy(record.copyKind), {}, record.bytes);
    }
    case CUPTI_ACTIVITY_KIND_MEMCPY2: {
      const auto& record = reinterpret_cast<const CUpti_ActivityMemcpyPtoP&>(any);
      return report(record, Activity::Kind::kCopyWithin, {}, record.bytes);
    }
    case CUPTI_ACTIVITY_KIND_MEMSET: {
      const auto& record = reinterpret_cast<const CUpti_ActivityMemset&>(any);
      return report(record, Activity::Kind::kFill, {}, record.bytes);
    }
    default: return std::nullopt;
  }
}

}  // namespace plumbline::run::gpu::cuda

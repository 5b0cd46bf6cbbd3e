// The functions of CUPTI that we use. It is loaded when the driver starts, so any release from 11.8 on will
// do.
#pragma once

#include <cupti.h>

namespace plumbline::run::gpu::cuda {

// clang-format off
#define PLUMBLINE_CUPTI(FUNCTION)                                                                 \
  FUNCTION(Subscribe) FUNCTION(EnableCallback) FUNCTION(GetCallbackName) FUNCTION(ActivityEnable) \
  FUNCTION(ActivityRegisterTimestampCallback) FUNCTION(ActivityRegisterCallbacks)                 \
  FUNCTION(ActivityGetNextRecord) FUNCTION(ActivityGetNumDroppedRecords) FUNCTION(ActivityFlushAll)
// clang-format on

struct Cupti {
  // False if there is none that fits the driver.
  bool load();

#define PLUMBLINE_POINTER(name) decltype(&cupti##name) name;  // NOLINT(bugprone-macro-parentheses)
  PLUMBLINE_CUPTI(PLUMBLINE_POINTER)
  const void* in_driver;
};

}  // namespace plumbline::run::gpu::cuda

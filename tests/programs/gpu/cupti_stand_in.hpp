#pragma once

#include <cupti.h>

#include <initializer_list>

// A kernel if it has a name, a copy if it has a direction, and otherwise a fill. One piece runs at a time.
struct Work {
  uint64_t nanoseconds;
  const char* kernel = nullptr;
  uint8_t direction = 0;
  uint64_t bytes = 0;
  uint32_t device = 0;
  uint32_t stream = 7;
};

void start_driver();
void call_driver(CUpti_CallbackId id, std::initializer_list<Work> work, bool waits = false,
                 CUresult result = CUDA_SUCCESS);
void drop_records(size_t count);

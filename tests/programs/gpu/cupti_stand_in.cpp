// Stands in for the driver and for the parts of CUPTI that need a device. The records are those of the
// toolkit's headers, and the real CUPTI, at REAL_CUPTI, iterates over them and names the callbacks.
#include "cupti_stand_in.hpp"

#include <dlfcn.h>

#include <cstdlib>
#include <cstring>
#include <deque>
#include <mutex>
#include <set>
#include <utility>
#include <vector>

namespace {

struct Record {
  uint64_t end;
  std::vector<char> bytes;
};

CUpti_CallbackFunc subscriber;
CUpti_TimestampCallbackFunc clock_now;
CUpti_BuffersCallbackRequestFunc request;
CUpti_BuffersCallbackCompleteFunc complete;
std::set<CUpti_CallbackId> enabled;
std::set<CUpti_ActivityKind> kinds;
std::mutex& guard = *new std::mutex;
std::deque<Record>& records = *new std::deque<Record>;
uint32_t correlation = 0;
uint64_t busy_until = 0;
size_t dropped = 0;

template <class Function>
Function* real(Function*, const char* name) {
  static void* library = dlopen(REAL_CUPTI, RTLD_NOW | RTLD_LOCAL | RTLD_DEEPBIND);
  return reinterpret_cast<Function*>(dlsym(library, name));
}

template <class Layout>
void add(Layout record, CUpti_ActivityKind kind, const Work& work) {
  record.kind = kind;
  record.start = std::max(busy_until, clock_now());
  record.end = busy_until = record.start + work.nanoseconds;
  record.deviceId = work.device;
  record.streamId = work.stream;
  record.correlationId = correlation;
  const auto* bytes = reinterpret_cast<const char*>(&record);
  const std::lock_guard lock(guard);
  if (kinds.contains(kind)) records.push_back({record.end, {bytes, bytes + sizeof record}});
}

}  // namespace

void start_driver() {
  const char* path = std::getenv("CUDA_INJECTION64_PATH");
  if (path) reinterpret_cast<int (*)()>(dlsym(dlopen(path, RTLD_NOW), "InitializeInjection"))();
}

void drop_records(size_t count) { dropped += count; }

void call_driver(CUpti_CallbackId id, std::initializer_list<Work> work, bool waits, CUresult result) {
  if (!enabled.contains(id)) return;
  CUpti_CallbackData data{
      .callbackSite = CUPTI_API_ENTER, .functionReturnValue = &result, .correlationId = ++correlation};
  cuptiGetCallbackName(CUPTI_CB_DOMAIN_DRIVER_API, id, &data.functionName);
  subscriber(nullptr, CUPTI_CB_DOMAIN_DRIVER_API, id, &data);
  for (const Work& each : work) {
    if (each.kernel) {
      CUpti_ActivityKernel10 record{};
      record.name = each.kernel;
      add(record, CUPTI_ACTIVITY_KIND_CONCURRENT_KERNEL, each);
    } else if (each.direction == CUPTI_ACTIVITY_MEMCPY_KIND_PTOP) {
      add(CUpti_ActivityMemcpyPtoP4{.bytes = each.bytes}, CUPTI_ACTIVITY_KIND_MEMCPY2, each);
    } else if (each.direction != 0) {
      add(CUpti_ActivityMemcpy6{.copyKind = each.direction, .bytes = each.bytes}, CUPTI_ACTIVITY_KIND_MEMCPY,
          each);
    } else {
      add(CUpti_ActivityMemset4{.bytes = each.bytes}, CUPTI_ACTIVITY_KIND_MEMSET, each);
    }
  }
  while (waits && clock_now() < busy_until) continue;
  data.callbackSite = CUPTI_API_EXIT;
  subscriber(nullptr, CUPTI_CB_DOMAIN_DRIVER_API, id, &data);
}

CUptiResult cuptiSubscribe(CUpti_SubscriberHandle*, CUpti_CallbackFunc callback, void*) {
  if (subscriber) return CUPTI_ERROR_MULTIPLE_SUBSCRIBERS_NOT_SUPPORTED;
  subscriber = callback;
  return CUPTI_SUCCESS;
}

CUptiResult cuptiEnableCallback(uint32_t, CUpti_SubscriberHandle, CUpti_CallbackDomain, CUpti_CallbackId id) {
  enabled.insert(id);
  return CUPTI_SUCCESS;
}

CUptiResult cuptiActivityEnable(CUpti_ActivityKind kind) {
  kinds.insert(kind);
  return CUPTI_SUCCESS;
}

CUptiResult cuptiActivityRegisterTimestampCallback(CUpti_TimestampCallbackFunc callback) {
  clock_now = callback;
  return CUPTI_SUCCESS;
}

CUptiResult cuptiActivityRegisterCallbacks(CUpti_BuffersCallbackRequestFunc give,
                                           CUpti_BuffersCallbackCompleteFunc take) {
  request = give;
  complete = take;
  return CUPTI_SUCCESS;
}

CUptiResult cuptiActivityGetNumDroppedRecords(CUcontext, uint32_t, size_t* count) {
  *count = std::exchange(dropped, 0);
  return CUPTI_SUCCESS;
}

CUptiResult cuptiActivityFlushAll(uint32_t) {
  for (size_t used = 1; used > 0;) {
    uint8_t* buffer = nullptr;
    size_t size = 0, most = 0;
    request(&buffer, &size, &most);
    std::unique_lock lock(guard);
    for (used = 0; !records.empty() && records.front().end <= clock_now() && used + 1024 < size;
         records.pop_front()) {
      std::memcpy(buffer + used, records.front().bytes.data(), records.front().bytes.size());
      used += records.front().bytes.size();
    }
    lock.unlock();
    complete(nullptr, 0, buffer, size, used);
  }
  return CUPTI_SUCCESS;
}

CUptiResult cuptiActivityGetNextRecord(uint8_t* buffer, size_t size, CUpti_Activity** record) {
  static auto* function = real(cuptiActivityGetNextRecord, "cuptiActivityGetNextRecord");
  return function(buffer, size, record);
}

CUptiResult cuptiGetCallbackName(CUpti_CallbackDomain domain, uint32_t id, const char** name) {
  static auto* function = real(cuptiGetCallbackName, "cuptiGetCallbackName");
  return function(domain, id, name);
}

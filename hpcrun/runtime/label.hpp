#pragma once

#include <atomic>

#include "hpcrun/runtime/services.hpp"
#include "hpcrun/store/remarks.hpp"

namespace plumbline::run {

// A frame that has only a name, such as a measured call. It enters the dictionary when it is first used.
class Label {
 public:
  explicit constexpr Label(const char* name, ContextRole role = {}) : name_(name), role_(role) {}
  explicit constexpr Label(const Remark& remark) : Label(remark.name, remark.role) {}

  LabelId id() { return find(id_, name_, role_); }
  Frame frame() { return Frame::label(id()); }

  static LabelId find(std::atomic<LabelId>& known, const char* name, ContextRole role) {
    if (known.load(std::memory_order_relaxed) == kNoLabel) [[unlikely]] {
      known = plumbline_services.label(name, role);
    }
    return known.load(std::memory_order_relaxed);
  }

 private:
  const char* name_;
  ContextRole role_;
  std::atomic<LabelId> id_{};
};

namespace labels {
inline constinit Label omitted(remarks::kOmitted);
inline constinit Label unsampled(remarks::kUnsampled);
inline constinit Label system_time(remarks::kSystemTime);
inline constinit Label python_function(remarks::kPythonFunction);
inline constinit Label idle("<omp idle>", ContextRole::kOpenMpWait);
inline constinit Label barrier("<omp barrier wait>", ContextRole::kOpenMpWait);
}  // namespace labels

}  // namespace plumbline::run

#pragma once

#include <atomic>
#include <mutex>
#include <optional>

namespace plumbline::database {

// A value that is made when the first thread asks for it.
template <class T>
class Lazy {
 public:
  template <class Make>
  const T& get(Make make) const {
    if (const T* made = made_.load(std::memory_order_acquire)) return *made;
    const std::lock_guard lock(making_);
    if (!made_) made_ = &value_.emplace(make());
    return *made_;
  }

 private:
  mutable std::mutex making_;
  mutable std::optional<T> value_;
  mutable std::atomic<const T*> made_ = nullptr;
};

}  // namespace plumbline::database

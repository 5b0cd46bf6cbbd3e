#pragma once

#include <mutex>
#include <optional>

namespace plumbline::database {

// A value that is made when the first thread asks for it.
template <class T>
class Lazy {
 public:
  template <class Make>
  const T& get(Make make) const {
    const std::lock_guard lock(making_);
    return value_ ? *value_ : value_.emplace(make());
  }

 private:
  mutable std::mutex making_;
  mutable std::optional<T> value_;
};

}  // namespace plumbline::database

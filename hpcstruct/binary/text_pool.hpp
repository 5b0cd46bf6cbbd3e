#pragma once

#include <boost/unordered/unordered_flat_map.hpp>
#include <memory_resource>
#include <mutex>
#include <string_view>

#include "libcommon/structure/structure.hpp"

namespace plumbline::hpcstruct {

using structure::SourceLine;
using structure::TextId;

// Numbers the names and paths that the threads come across. The numbers count up in the order of arrival,
// and are replaced when the structure is put together.
class TextPool {
 public:
  TextPool() { add(""); }

  TextId add(std::string_view text) {
    const std::lock_guard lock(mutex_);
    if (const auto found = ids_.find(text); found != ids_.end()) return found->second;
    char* const copy = static_cast<char*>(bytes_.allocate(text.size() + 1, 1));
    const TextId id = texts_.add({copy, text.copy(copy, text.size())});
    return ids_[texts_[id]] = id;
  }

  std::string_view operator[](TextId id) const {
    const std::lock_guard lock(mutex_);
    return texts_[id];
  }

  size_t size() const {
    const std::lock_guard lock(mutex_);
    return texts_.size();
  }

 private:
  mutable std::mutex mutex_;
  std::pmr::monotonic_buffer_resource bytes_;
  IdVector<TextId, std::string_view> texts_;
  boost::unordered_flat_map<std::string_view, TextId> ids_;
};

}  // namespace plumbline::hpcstruct

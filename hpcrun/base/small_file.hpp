#pragma once

#include "hpcrun/base/system.hpp"
#include "hpcrun/base/text.hpp"

namespace plumbline::run {

// For the files of /proc. Empty if it cannot be read.
template <size_t kCapacity>
Text<kCapacity> start_of_file(const char* path) {
  Text<kCapacity> text;
  const long descriptor = open_path(path);
  text.resize(std::max(sys(SYS_read, descriptor, text.data(), kCapacity - 1), 0L));
  sys(SYS_close, descriptor);
  return text;
}

}  // namespace plumbline::run

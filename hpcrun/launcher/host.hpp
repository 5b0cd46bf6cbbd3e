#pragma once

#include "libcommon/measurement/layout.hpp"

namespace plumbline::run {

// The processor and the cores that this process has, and what launched it.
measurement::Host describe_host();

}  // namespace plumbline::run

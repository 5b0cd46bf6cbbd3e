// Frames that are no code, but a remark of ours.
#pragma once

#include "hpcrun/store/dictionary.hpp"

namespace plumbline::run {

struct Remark {
  Frame frame(Dictionary& dictionary) const { return Frame::label(dictionary.label(name, role)); }

  const char* name;
  ContextRole role;
};

namespace remarks {

inline constexpr Remark kOmitted{"<frames omitted>", ContextRole::kRuntime};
inline constexpr Remark kUnsampled{"<not sampled>", ContextRole::kUnplaced};
inline constexpr Remark kSystemTime{"<system time>", ContextRole::kSystemTime};
inline constexpr Remark kPythonFunction{"<Python function>", ContextRole::kRuntime};

}  // namespace remarks
}  // namespace plumbline::run

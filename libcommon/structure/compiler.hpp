// What DW_AT_producer says of a compiler and its flags.
#pragma once

#include <string>
#include <string_view>

namespace plumbline::structure {

struct Compiler {
  enum class Family { kOther, kGcc, kClang };

  explicit Compiler(std::string_view producer);

  std::string name;   // Such as "GNU C17 12.2.0".
  std::string flags;  // Those that bear on speed, such as "-march=x86-64 -O2".
  Family family = Family::kOther;
  // The rest are known only with this. gcc lists its flags, and clang does after -grecord-command-line.
  bool lists_flags = false;
  int level = 0;            // Of -O.
  bool vectorises = false;  // Wherever it can. At -O2, gcc leaves out all but the simplest loops.
  bool has_target = false;  // It was told of a processor beyond the first of its architecture.
  bool sets_errno = true;   // After sqrt and its like, which keeps their loops scalar.
};

}  // namespace plumbline::structure

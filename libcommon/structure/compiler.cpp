#include "libcommon/structure/compiler.hpp"

#include <algorithm>
#include <optional>

#include "libcommon/support/user_text.hpp"

namespace plumbline::structure {
namespace {

// -Os and -Og count as 1, since neither vectorises.
int level_of(std::string_view flag) {
  if (flag == "-Ofast") return 3;
  return flag.size() == 3 && flag[2] >= '0' && flag[2] <= '9' ? flag[2] - '0' : 1;
}

bool bears_on_speed(std::string_view flag) {
  return starts_with_any(flag,
                         {"-O", "-march=", "-mcpu=", "-ffast-math", "-fno-math-errno", "-flto", "-fopenmp",
                          "-ftree-vectorize", "-fno-tree-vectorize", "-fsanitize=", "-fcheck="});
}

}  // namespace

Compiler::Compiler(std::string_view producer) {
  const size_t end_of_name = std::min({producer.find(" -"), producer.find(" /"), producer.size()});
  name = producer.substr(0, std::min(end_of_name, producer.find(" (")));
  if (producer.starts_with("GNU ") && !producer.starts_with("GNU AS")) family = Family::kGcc;
  if (name.find("clang version") != std::string::npos) family = Family::kClang;
  lists_flags = family != Family::kOther && end_of_name < producer.size();
  sets_errno = !producer.starts_with("GNU Fortran");

  std::optional<bool> is_told_to_vectorise;
  for (std::string_view rest = producer.substr(end_of_name); !rest.empty();) {
    rest.remove_prefix(1);
    const std::string_view flag = rest.substr(0, rest.find(' '));
    rest.remove_prefix(flag.size());
    if (bears_on_speed(flag)) flags.append(flags.empty() ? "" : " ").append(flag);
    if (flag.starts_with("-O")) level = level_of(flag);
    if (flag == "-ftree-vectorize" || flag == "-ftree-loop-vectorize") is_told_to_vectorise = true;
    if (flag == "-fno-tree-vectorize" || flag == "-fno-vectorize") is_told_to_vectorise = false;
    const bool is_first_of_its_kind = flag == "-march=x86-64" || flag == "-march=x86-64-v2" ||
                                      flag == "-march=nocona" || flag == "-march=armv8-a";
    has_target |= starts_with_any(flag, {"-march=", "-mcpu=", "-mavx"}) && !is_first_of_its_kind;
    sets_errno &= flag != "-ffast-math" && flag != "-Ofast" && flag != "-fno-math-errno";
  }
  vectorises = level > 0 && is_told_to_vectorise.value_or(level >= (family == Family::kClang ? 2 : 3));
}

}  // namespace plumbline::structure

#include <algorithm>
#include <boost/algorithm/string/case_conv.hpp>
#include <boost/algorithm/string/classification.hpp>
#include <boost/algorithm/string/split.hpp>
#include <optional>
#include <string>

#include "hpcstruct/source/statements.hpp"
#include "libcommon/support/user_text.hpp"

namespace plumbline::hpcstruct {
namespace {

std::optional<LoopDirective> loop_directive(std::string_view line, uint32_t number) {
  if (line.find("omp") == line.npos && line.find("OMP") == line.npos) return std::nullopt;
  std::vector<std::string> words;
  boost::split(words, boost::to_lower_copy(std::string(line)), boost::is_any_of(" \t\r#&"));
  std::erase(words, "");
  const auto has = [&](std::string_view word) { return std::ranges::count(words, word) != 0; };
  const bool is_directive = words.size() > 1 && ((words[0] == "pragma" && words[1] == "omp") ||
                                                 words[0] == "!$omp" || words[0] == "c$omp");
  if (!is_directive || has("end") || has("declare")) return std::nullopt;
  const bool shares = std::ranges::any_of(
      std::initializer_list<std::string_view>{"for", "do", "loop", "taskloop", "distribute"}, has);
  return shares || (has("simd") && !has("ordered")) ? std::optional(LoopDirective{number, shares})
                                                    : std::nullopt;
}

}  // namespace

std::vector<LoopDirective> loop_directives(std::string_view text) {
  std::vector<LoopDirective> directives;
  for (uint32_t number = 1; !text.empty(); ++number) {
    if (const auto directive = loop_directive(take_line(text), number)) directives.push_back(*directive);
  }
  return directives;
}

}  // namespace plumbline::hpcstruct

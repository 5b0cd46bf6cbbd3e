#include "hpcprof/query/function_pattern.hpp"

#include <boost/regex.hpp>

#include "libcommon/support/short_name.hpp"

namespace plumbline::report {

struct FunctionPattern::Compiled : boost::regex {
  using boost::regex::basic_regex;
};

FunctionPattern::FunctionPattern(std::string_view flag, const std::string& text) {
  try {
    compiled_ = std::make_unique<Compiled>(text);
  } catch (const boost::regex_error& error) {
    const std::string_view cause = error.what();
    throw Error(
        std::string(flag) + " `" + text +
            "` is no regular expression: " + std::string(cause.substr(0, cause.find("  The error"))),
        "Give a part of a function's name, or several as in 'solve|^MPI_'. Put a backslash before any of "
        "( ) [ ] * + ? . that stands for itself.",
        Error::Kind::kBadUsage);
  }
}

FunctionPattern::~FunctionPattern() = default;

bool FunctionPattern::matches(std::string_view name) const {
  if (boost::regex_search(name.begin(), name.end(), *compiled_)) return true;
  return name.find_first_of("(<") != name.npos && boost::regex_search(short_name(name), *compiled_);
}

IdVector<database::ContextIndex, bool> FunctionPattern::find_calls(const database::Contexts& contexts) const {
  std::vector<bool> by_function;
  for (const auto& [name, role] : contexts.functions)
    by_function.push_back(!name.empty() && role != ContextRole::kRegion && matches(name));
  IdVector<database::ContextIndex, bool> calls;
  for (const database::ContextIndex i : contexts.ids())
    calls.push_back(contexts[i].kind == database::Meta::Context::Kind::kFunction &&
                    by_function[contexts[i].function]);
  return calls;
}

}  // namespace plumbline::report

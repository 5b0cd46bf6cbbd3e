#pragma once

#include <memory>
#include <string>
#include <vector>

#include "hpcprof/database/read/meta.hpp"

namespace plumbline::report {

// A regular expression in Perl's syntax. It is searched for in a function's full name, and in its short one.
class FunctionPattern {
 public:
  // Throws a usage error that names `flag`.
  FunctionPattern(std::string_view flag, const std::string& text);
  ~FunctionPattern();

  bool matches(std::string_view name) const;
  // Whether each context is a call of a matching function.
  IdVector<database::ContextIndex, bool> find_calls(const database::Contexts& contexts) const;

 private:
  struct Compiled;
  std::unique_ptr<Compiled> compiled_;
};

}  // namespace plumbline::report

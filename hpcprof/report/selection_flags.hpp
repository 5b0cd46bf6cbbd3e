// The flags that make a Selection.
#pragma once

#include <functional>
#include <span>

#include "hpcprof/query/selection.hpp"

namespace plumbline::report {

struct SelectionFlag {
  const char* name;
  const char* value_name;
  const char* help;
  // Throws a usage error that names `flag`.
  void (*apply)(Selection& selection, const std::string& flag, const std::string& value);
};

std::span<const SelectionFlag> selection_flags();

// For what only several flags together can get wrong.
void check_selection(const Selection& selection);

std::optional<uint32_t> parse_whole_number(std::string text);
// It may end in `unit`. Nothing if it is negative.
std::optional<double> parse_amount(std::string text, std::string_view unit);

}  // namespace plumbline::report

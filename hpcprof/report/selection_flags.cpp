#include "hpcprof/report/selection_flags.hpp"

#include <boost/algorithm/string.hpp>
#include <charconv>
#include <cmath>

#include "hpcprof/query/function_pattern.hpp"
#include "libcommon/support/command.hpp"
#include "libcommon/support/wording.hpp"

namespace plumbline::report {
namespace {

using Text = const std::string&;

template <class Number>
std::optional<Number> parse(std::string text) {
  boost::trim(text);
  Number number = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  return error == std::errc() && end == text.data() + text.size() ? std::optional(number) : std::nullopt;
}

template <Ranges Selection::*kField>
void take_ranges(Selection& selection, Text flag, Text list) {
  std::vector<std::string> items;
  Ranges& ranges = selection.*kField = {};
  for (const std::string& item : boost::split(items, list, boost::is_any_of(","))) {
    const size_t dash = item.find('-');
    const std::optional<uint32_t> first = parse_whole_number(item.substr(0, dash));
    const std::optional<uint32_t> last =
        dash == std::string::npos ? first : parse_whole_number(item.substr(dash + 1));
    if (!first || !last || *last < *first)
      throw usage_error((flag + " takes a list such as 0,4-7, not `").append(list) + "`.");
    ranges.emplace_back(*first, *last);
  }
}

void take_process(Selection& selection, Text flag, Text text) {
  selection.process = parse_whole_number(text);
  if (!selection.process) throw usage_error(flag + " takes a process id, not `" + text + "`.");
}

template <std::optional<double> Selection::*kField>
void take_time(Selection& selection, Text flag, Text text) {
  selection.*kField = parse_amount(text, "s");
  if (!(selection.*kField))
    throw usage_error(flag + " takes seconds since the run began, such as 2.5, not `" + text + "`.");
}

void take_region(Selection& selection, Text flag, Text name) {
  if (name.empty()) throw usage_error(flag + " takes the name of a region.");
  selection.region = name;
}

template <std::string Selection::*kField>
void take_pattern(Selection& selection, Text flag, Text pattern) {
  if (pattern.empty()) throw usage_error(flag + " takes a regular expression.");
  const FunctionPattern checked(flag, pattern);
  selection.*kField = pattern;
}

}  // namespace

std::span<const SelectionFlag> selection_flags() {
  static constexpr SelectionFlag kFlags[] = {
      {"rank", "LIST", "only these ranks, such as 0,4-7", take_ranges<&Selection::ranks>},
      {"thread", "LIST", "only these threads of each rank", take_ranges<&Selection::threads>},
      {"process", "PID", "only this process", take_process},
      {"from", "SECONDS", "only from this long after the run began,", take_time<&Selection::from>},
      {"until", "SECONDS", "and only until this", take_time<&Selection::until>},
      {"region", "NAME", "only what ran inside this region", take_region},
      {"focus", "REGEX", "only call paths through a matching function", take_pattern<&Selection::focus>},
      {"hide", "REGEX", "fold matching functions into their callers", take_pattern<&Selection::hide>}};
  return kFlags;
}

void check_selection(const Selection& selection) {
  if (selection.until && *selection.until <= selection.from.value_or(0)) {
    throw Error("The window of time is empty: it runs from " + seconds_text(selection.from.value_or(0)) +
                    " until " + seconds_text(*selection.until) + ".",
                "Give --until a later time than --from. Both count seconds since the run began.",
                Error::Kind::kBadUsage);
  }
}

std::optional<uint32_t> parse_whole_number(std::string text) { return parse<uint32_t>(std::move(text)); }

std::optional<double> parse_amount(std::string text, std::string_view unit) {
  if (text.ends_with(unit)) text.resize(text.size() - unit.size());
  const std::optional<double> amount = parse<double>(std::move(text));
  return amount >= 0 && std::isfinite(*amount) ? amount : std::nullopt;
}

}  // namespace plumbline::report

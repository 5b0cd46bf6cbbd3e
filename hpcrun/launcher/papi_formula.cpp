#include "hpcrun/launcher/papi_formula.hpp"

#include <algorithm>
#include <charconv>
#include <valarray>

namespace plumbline::run {
namespace {

// A weight for each native event, and then a constant.
using Sum = std::valarray<int32_t>;

bool is_constant(const Sum& sum) {
  return std::all_of(std::begin(sum), std::end(sum) - 1, [](int32_t weight) { return weight == 0; });
}

bool push_operand(std::string_view token, size_t count, std::vector<Sum>& stack) {
  const bool is_native = token.starts_with('N');
  uint32_t number = 0;
  if (std::from_chars(token.begin() + is_native, token.end(), number).ptr != token.end()) return false;
  if (is_native && number >= count) return false;
  stack.emplace_back(count + 1)[is_native ? number : count] = is_native ? 1 : static_cast<int32_t>(number);
  return true;
}

bool apply_operator(char symbol, size_t count, std::vector<Sum>& stack) {
  if (stack.size() < 2) return false;
  Sum right = stack.back();
  stack.pop_back();
  Sum& left = stack.back();
  if (symbol == '/') {
    const auto is_divisible = [&](int32_t weight) { return weight % right[count] == 0; };
    if (!is_constant(right) || right[count] <= 0 || !std::ranges::all_of(left, is_divisible)) return false;
    left /= right[count];
    return true;
  }
  if (symbol == '*' && !is_constant(right)) left.swap(right);
  if (symbol == '*' && !is_constant(right)) return false;
  left = symbol == '+' ? Sum(left + right) : symbol == '-' ? Sum(left - right) : Sum(left * right[count]);
  return true;
}

std::optional<std::vector<int32_t>> weights_of_postfix(std::string_view formula, size_t count) {
  std::vector<Sum> stack;
  while (!formula.empty()) {
    const std::string_view token = formula.substr(0, formula.find('|'));
    formula.remove_prefix(std::min(token.size() + 1, formula.size()));
    const bool is_operator = token == "+" || token == "-" || token == "*" || token == "/";
    if (!token.empty() &&
        !(is_operator ? apply_operator(token[0], count, stack) : push_operand(token, count, stack))) {
      return std::nullopt;
    }
  }
  if (stack.size() != 1 || stack[0][count] != 0) return std::nullopt;
  return std::vector(std::begin(stack[0]), std::end(stack[0]) - 1);
}

}  // namespace

std::optional<std::vector<int32_t>> weights_of_preset(std::string_view derived, std::string_view postfix,
                                                      size_t count) {
  // PAPI turns an infix formula into a postfix one when it reads its table.
  if (derived == "DERIVED_POSTFIX" || derived == "DERIVED_INFIX") return weights_of_postfix(postfix, count);
  const bool subtracts = derived == "DERIVED_SUB";
  if (count == 0 || !(subtracts || derived == "DERIVED_ADD" || derived == "NOT_DERIVED")) return std::nullopt;
  std::vector<int32_t> weights(count, subtracts ? -1 : 1);
  weights[0] = 1;
  return weights;
}

}  // namespace plumbline::run

#include "hpcprof/query/formula.hpp"

#include <boost/algorithm/string/trim.hpp>
#include <charconv>
#include <cmath>

#include "libcommon/support/error.hpp"

namespace plumbline::report {

// sum = product {+|- product}; product = factor {*|/ factor}; factor = number | {metric} | (sum) | -factor
class Formula::Parser {
 public:
  Parser(std::string_view definition, const std::function<Formula(std::string_view)>& find, Formula& result)
      : whole_(definition), find_(find), steps_(result.steps_) {
    const size_t sign = definition.find('=');
    result.name_ = boost::trim_copy(std::string(definition.substr(0, sign)));
    if (sign == definition.npos || result.name_.empty()) fail("it does not start with a name and =");
    rest_ = definition.substr(sign + 1);
    parse_sum();
    if (peek() != '\0') expect("one of + - * /");
    if (result.inputs().empty()) fail("it has no metric");
  }

 private:
  static constexpr size_t kMostSteps = 1000;
  static constexpr int kDeepest = 100;

  [[noreturn]] void fail(const std::string& cause) const {
    throw Error("--define `" + std::string(whole_) + "` cannot be read: " + cause + ".",
                "Write NAME=FORMULA with numbers, + - * /, brackets, and metrics in braces, as in "
                "'twice=2*{CPUTIME}'.",
                Error::Kind::kBadUsage);
  }
  [[noreturn]] void expect(const std::string& what) const {
    fail(what + " should come " + (rest_.empty() ? "at its end" : "before `" + std::string(rest_) + "`"));
  }

  char peek() {
    while (rest_.starts_with(' ')) rest_.remove_prefix(1);
    return rest_.empty() ? '\0' : rest_.front();
  }
  // Returns the next character if it is one of these, and otherwise zero.
  char take(std::string_view characters) {
    const char next = peek();
    if (characters.find(next) == characters.npos) return '\0';
    rest_.remove_prefix(1);
    return next;
  }

  void parse_sum() {
    parse_product();
    while (const char operation = take("+-")) {
      parse_product();
      steps_.push_back({operation});
    }
  }

  void parse_product() {
    parse_factor();
    while (const char operation = take("*/")) {
      parse_factor();
      steps_.push_back({operation});
    }
  }

  void parse_factor() {
    if (++depth_ > kDeepest) fail("it is nested more than " + std::to_string(kDeepest) + " deep");
    if (steps_.size() > kMostSteps) fail("it has more than " + std::to_string(kMostSteps) + " parts");
    if (take("-")) {
      parse_factor();
      steps_.insert(steps_.end(), {{.number = -1}, {'*'}});
    } else if (take("(")) {
      parse_sum();
      if (!take(")")) expect("a closing bracket");
    } else if (take("{")) {
      const size_t end = rest_.find('}');
      if (end == rest_.npos || end == 0) fail("a brace is empty or not closed");
      std::ranges::copy(find_(boost::trim_copy(std::string(rest_.substr(0, end)))).steps_,
                        std::back_inserter(steps_));
      rest_.remove_prefix(end + 1);
    } else {
      double& number = steps_.emplace_back().number;
      const auto [end, error] = std::from_chars(rest_.begin(), rest_.end(), number);
      if (error != std::errc() || !std::isfinite(number)) expect("a number, a bracket or a metric in braces");
      rest_ = {end, rest_.end()};
    }
    --depth_;
  }

  std::string_view whole_;
  std::string_view rest_;
  const std::function<Formula(std::string_view)>& find_;
  std::vector<Step>& steps_;
  int depth_ = 0;
};

Formula::Formula(const Metric& metric) : name_(metric.name), steps_{{.metric = &metric}} {}

Formula::Formula(std::string_view definition, const std::function<Formula(std::string_view)>& find) {
  const Parser parser(definition, find, *this);
}

template <class Value, class Leaf, class Apply>
Value Formula::reduce(Leaf leaf, Apply apply) const {
  std::vector<Value> stack;
  for (const Step& step : steps_) {
    if (!step.operation) {
      stack.push_back(leaf(step));
      continue;
    }
    Value right = std::move(stack.back());
    stack.pop_back();
    stack.back() = apply(std::move(stack.back()), step.operation, std::move(right));
  }
  return std::move(stack.back());
}

namespace {

// Not a number after a division by zero, so that what follows cannot hide it.
double calculate(double left, char operation, double right) {
  switch (operation) {
    case '+': return left + right;
    case '-': return left - right;
    case '*': return left * right;
    default: return right == 0 ? NAN : left / right;
  }
}

}  // namespace

std::optional<double> Formula::evaluate(const std::function<double(const Metric&)>& cost) const {
  const auto value = reduce<double>(
      [&](const Step& step) { return step.metric ? cost(*step.metric) : step.number; }, calculate);
  return std::isfinite(value) ? std::optional(value) : std::nullopt;
}

std::vector<const Metric*> Formula::inputs() const {
  std::vector<const Metric*> all;
  for (const Step& step : steps_) {
    if (step.metric) all.push_back(step.metric);
  }
  return all;
}

const Metric& Formula::first_input() const { return *inputs().front(); }

std::vector<Metric::Term> Formula::as_sum() const {
  // A number, or a sum of terms; or neither.
  struct Part {
    std::optional<double> number;
    std::vector<Metric::Term> terms;
  };
  const auto scaled = [](Part part, double factor) {
    for (Metric::Term& term : part.terms) term.factor *= factor;
    return std::isfinite(factor) ? Part{{}, std::move(part.terms)} : Part();
  };
  const auto leaf = [](const Step& step) {
    if (!step.metric) return Part{step.number};
    return Part{
        {}, step.metric->terms.empty() ? std::vector<Metric::Term>{{step.metric, 1}} : step.metric->terms};
  };
  const auto apply = [&](Part left, char operation, Part right) {
    if (left.number && right.number) return Part{calculate(*left.number, operation, *right.number)};
    if (operation == '*' && left.number) return scaled(std::move(right), *left.number);
    if (operation == '*' || operation == '/')
      return right.number ? scaled(std::move(left), calculate(1, operation, *right.number)) : Part();
    if (left.terms.empty() || right.terms.empty()) return Part();
    std::ranges::copy(scaled(std::move(right), calculate(0, operation, 1)).terms,
                      std::back_inserter(left.terms));
    return left;
  };
  return reduce<Part>(leaf, apply).terms;
}

// Numbers may convert a unit, as in {CPUTIME}*1000. So only a plain sum or difference keeps one.
Metric::Unit Formula::unit() const {
  const std::vector<Metric::Term> terms = as_sum();
  const auto is_like_first = [&](const Metric::Term& term) {
    return std::abs(term.factor) == 1 && term.metric->unit == terms.front().metric->unit;
  };
  if (terms.empty() || !std::ranges::all_of(terms, is_like_first)) return Metric::Unit::kNumber;
  return terms.front().metric->unit;
}

}  // namespace plumbline::report

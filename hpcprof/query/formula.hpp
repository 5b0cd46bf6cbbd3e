#pragma once

#include <functional>
#include <optional>
#include <string>

#include "hpcprof/query/metric.hpp"

namespace plumbline::report {

// Arithmetic on metrics. It is worked out for each row of a view, from that row's costs.
class Formula {
 public:
  explicit Formula(const Metric& metric);
  // `definition` is NAME=FORMULA, and `find` gives what stands between a pair of braces. Throws a usage
  // error.
  Formula(std::string_view definition, const std::function<Formula(std::string_view)>& find);

  const std::string& name() const { return name_; }
  Metric::Unit unit() const;
  const Metric& first_input() const;
  std::vector<const Metric*> inputs() const;
  // Its terms, if it only adds up multiples of metrics. It can then be summed over contexts, as they can.
  std::vector<Metric::Term> as_sum() const;

  // Nothing after a division by zero.
  std::optional<double> evaluate(const std::function<double(const Metric&)>& cost) const;

 private:
  class Parser;
  // In postfix order.
  struct Step {
    char operation = 0;  // One of + - * /, or else this is a metric or a number.
    const Metric* metric = nullptr;
    double number = 0;
  };

  template <class Value, class Leaf, class Apply>
  Value reduce(Leaf leaf, Apply apply) const;

  std::string name_;
  std::vector<Step> steps_;
};

}  // namespace plumbline::report

#include "hpcrun/launcher/papi_formula.hpp"

#include <catch2/catch.hpp>

namespace plumbline::run {

TEST_CASE("a preset that is a weighted sum of counters gives its weights") {
  using Weights = std::vector<int32_t>;
  CHECK(weights_of_preset("NOT_DERIVED", "", 1) == Weights{1});
  CHECK(weights_of_preset("DERIVED_ADD", "", 2) == Weights{1, 1});
  CHECK(weights_of_preset("DERIVED_SUB", "", 3) == Weights{1, -1, -1});
  CHECK(weights_of_preset("DERIVED_POSTFIX", "N0|N1|2|*|+|4|N2|*|+|", 3) == Weights{1, 2, 4});
  CHECK(weights_of_preset("DERIVED_POSTFIX", "N0|N1|N2|+|-|", 3) == Weights{1, -1, -1});
}

TEST_CASE("a preset may divide by a constant if that leaves whole weights") {
  using Weights = std::vector<int32_t>;
  CHECK(weights_of_preset("DERIVED_POSTFIX", "N0|512|128|/|*|N1|+|", 2) ==
        Weights{4, 1});  // A64FX's PAPI_FP_OPS
  CHECK(weights_of_preset("DERIVED_POSTFIX", "N0|512|*|128|/|N1|+|", 2) == Weights{4, 1});
  for (const char* formula : {"N0|3|2|/|*|", "N0|2|/|", "N0|0|/|", "4|N0|/|"})
    CHECK_FALSE(weights_of_preset("DERIVED_POSTFIX", formula, 2));
}

TEST_CASE("a preset that is a rate, a ratio or nonsense has no weights") {
  CHECK_FALSE(weights_of_preset("DERIVED_PS", "", 2));
  for (const char* formula : {"N0|N1|/|", "N0|N1|*|", "N0|1|+|", "N0|N2|+|", "N0|+|", "N0|N1|", ""}) {
    CHECK_FALSE(weights_of_preset("DERIVED_POSTFIX", formula, 2));
  }
}

}  // namespace plumbline::run

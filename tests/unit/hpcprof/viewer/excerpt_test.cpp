#include "hpcprof/viewer/data/excerpt.hpp"

#include <catch2/catch.hpp>

namespace plumbline::report::viewer {
namespace {

TEST_CASE("every item is in one bin, and bins differ by at most one item") {
  const size_t count = GENERATE(1, 63, 64, 65, 127, 1000);
  const Bins bins(count, 64);
  size_t item = 0;
  for (size_t bin = 0; bin < bins.size; ++bin) {
    REQUIRE(bins.first(bin) == item);
    for (; item <= bins.last(bin); ++item) REQUIRE(bins.of(item) == bin);
    CHECK(item - bins.first(bin) - count / bins.size <= 1);
  }
  CHECK(item == count);
}

TEST_CASE("among equal weights the lower keys stay, so that a parent outlasts its child") {
  std::vector<std::pair<double, int>> items{{1, 4}, {1, 3}, {5, 9}, {1, 2}, {0, 1}};
  CHECK(keep_heaviest(items, 2) == 3);
  std::ranges::sort(items);
  CHECK(items == decltype(items){{1, 2}, {5, 9}});
}

}  // namespace
}  // namespace plumbline::report::viewer

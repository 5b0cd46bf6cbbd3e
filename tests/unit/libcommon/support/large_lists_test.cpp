// Sequence, Sorter and PagedArray, each against a plain vector.
#include <catch2/catch.hpp>
#include <numeric>
#include <random>

#include "libcommon/support/paged_array.hpp"
#include "libcommon/support/sorter.hpp"

namespace plumbline {
namespace {

struct Item {
  uint32_t key;
  uint32_t serial;

  bool operator==(const Item&) const = default;
};

template <class T>
std::vector<T> all_of(Sequence<T> sequence) {
  std::vector<T> items;
  for (const T& item : sequence) items.push_back(item);
  return items;
}

TEST_CASE("A sorter gives what a stable sort does, whether or not its items fit in memory") {
  const uint32_t count = GENERATE(0, 1, 100, 101, 200, 5'000);
  const uint32_t keys = GENERATE(1, 7, 1'000'000);
  const bool is_nearly_sorted = GENERATE(false, true);
  std::mt19937 random(count + keys);
  Sorter<Item, &Item::key, 100 * sizeof(Item)> sorter;
  std::vector<Item> expected;
  for (uint32_t i = 0; i < count; ++i)
    sorter.add(expected.emplace_back(Item{static_cast<uint32_t>(random() % keys) + is_nearly_sorted * i, i}));
  std::ranges::stable_sort(expected, {}, &Item::key);

  const Sequence<Item> sorted = sorter.sorted();
  CHECK(all_of(sorted) == expected);
  CHECK(all_of(sorted) == expected);  // A copy goes on by itself.
  CHECK(sorter.sorted().empty());
}

TEST_CASE("A conversion may drop any number of items in a row") {
  std::vector<int> numbers(10'000);
  std::iota(numbers.begin(), numbers.end(), 1);
  const auto keep_few = [](int number, std::vector<int>& kept) {
    if (number % 4'000 == 0) kept.push_back(-number);
  };
  CHECK(all_of(Sequence<int>(numbers).into<int>(keep_few)) == std::vector{-4'000, -8'000});
}

TEST_CASE("A paged array keeps what is changed, beyond the pages that it holds") {
  using Wide = std::array<uint64_t, 512>;  // Two fill a page.
  constexpr size_t kSize = 5'000;
  PagedArray<Wide> paged(1, kSize / 2);
  std::vector<uint64_t> expected(kSize / 2);
  while (paged.size() < kSize) paged.push_back({expected.emplace_back(paged.size())});
  std::mt19937 random(1);
  for (int step = 0; step < 5'000; ++step) {
    const size_t index = random() % kSize;
    paged.change(index)[0] = expected[index] += random();
  }
  std::vector<uint64_t> found;
  for (size_t i = 0; i < kSize; ++i) found.push_back(paged[i][0]);
  CHECK(found == expected);
}

TEST_CASE("A search of a paged array finds the same place from wherever it begins") {
  constexpr size_t kFirst = 3, kEnd = 40;
  PagedArray<size_t> paged(1);
  for (size_t i = 0; i < kEnd + 3; ++i) paged.push_back(i);
  size_t wrong = 0;
  for (size_t wanted = 0; wanted < paged.size(); ++wanted) {
    for (size_t start = 0; start < paged.size(); ++start) {
      size_t near = start;
      const size_t found =
          paged.partition_point(kFirst, kEnd, near, [&](size_t item) { return item < wanted; });
      wrong += found != std::clamp(wanted, kFirst, kEnd) || near != found;
    }
  }
  CHECK(wrong == 0);
}

}  // namespace
}  // namespace plumbline

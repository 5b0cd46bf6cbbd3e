#pragma once

#include <boost/sort/pdqsort/pdqsort.hpp>
#include <functional>
#include <vector>

namespace plumbline::analyze {

// Keys that are single numbers compare without a branch, which is what this sort is fast for.
template <class Record, class KeyOf>
void sort_by_number(std::vector<Record>& records, const KeyOf& key) {
  boost::sort::pdqsort_branchless(records.begin(), records.end(),
                                  [&](const Record& left, const Record& right) {
                                    return std::invoke(key, left) < std::invoke(key, right);
                                  });
}

}  // namespace plumbline::analyze

#pragma once

#include <boost/sort/pdqsort/pdqsort.hpp>
#include <functional>
#include <vector>

namespace plumbline::analyze {

// This is faster than std::sort for keys that compare without a branch, as numbers do.
template <class Record, class KeyOf>
void sort_by_number(std::vector<Record>& records, const KeyOf& key) {
  boost::sort::pdqsort_branchless(records.begin(), records.end(),
                                  [&](const Record& a, const Record& b) { return key(a) < key(b); });
}

// Makes one record of neighbours that have the same `key`, by adding up their `amount`.
template <class Record, class KeyOf>
void add_up_neighbours(std::vector<Record>& records, const KeyOf& key) {
  size_t kept = 0;
  for (const Record& record : records) {
    if (kept > 0 && std::invoke(key, records[kept - 1]) == std::invoke(key, record)) {
      records[kept - 1].amount += record.amount;
    } else {
      records[kept++] = record;
    }
  }
  records.resize(kept);
}

// The same, after sorting by `key`.
template <class Record, class KeyOf>
void add_up(std::vector<Record>& records, const KeyOf& key) {
  sort_by_number(records, key);
  add_up_neighbours(records, key);
}

}  // namespace plumbline::analyze

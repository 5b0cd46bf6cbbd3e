// Its hot loops lie in the C++ library's headers.
#include <numeric>
#include <vector>

#include "planted.h"

NAMED double add_up(const std::vector<double>& values) {
  return std::accumulate(values.begin(), values.end(), 0.0);  // The user's line.
}

int main() {
  std::vector<double> values(100000, 1);
  while (seconds_on(CLOCK_THREAD_CPUTIME_ID) < 0.6) values[0] = add_up(values) / 1e6;
}

// Finds how much each host's clock must be corrected, from the times that messages seem to take between them.
//
// A message cannot arrive before it is sent. So the quickest in each direction bound the difference between
// two clocks, and if the bounds are close, the truth is taken to lie midway. The corrections are the smallest
// that fit all of that, by least squares. Hosts that disagree thus share the error, and do not pass it on.
#pragma once

#include <array>
#include <cmath>
#include <cstdint>
#include <map>
#include <vector>

namespace plumbline::analyze {

// The quickest flight in each eighth of the run, from one host to another.
class Flights {
 public:
  static constexpr size_t kParts = 8;

  struct Flight {
    float latency = INFINITY;  // In nanoseconds. It is negative if the clocks disagree.
    float when = 0;            // From 0 at the start of the run to 1 at its end.
  };

  static size_t part_of(float when) { return std::min<size_t>(when * kParts, kParts - 1); }

  void add(const Flight& flight) {
    Flight& known = quickest[part_of(flight.when)];
    if (std::pair(flight.latency, flight.when) < std::pair(known.latency, known.when)) known = flight;
  }

  std::array<Flight, kParts> quickest;
};

using Route = std::array<uint32_t, 2>;  // From, and to.
using FlightsByRoute = std::map<Route, Flights>;

struct Corrections {
  // For each host, in nanoseconds. Between the two it changes evenly. The median host is not corrected.
  std::vector<double> at_start;
  std::vector<double> at_end;
  double worst_inversion = 0;  // By how much a message still arrives before it is sent.
};

Corrections correct_clocks(size_t hosts, const FlightsByRoute& flights, double duration);

}  // namespace plumbline::analyze

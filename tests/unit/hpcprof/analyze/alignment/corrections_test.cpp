#include "hpcprof/analyze/alignment/corrections.hpp"

#include <catch2/catch.hpp>
#include <random>

namespace plumbline::analyze {
namespace {

constexpr double kDuration = 600e9;

// How far apart the corrected clocks of a ring are at worst. Messages take 5 microseconds, and those in one
// direction `lopsided` more.
double spread_in_ring(uint32_t hosts, double offset, double growth, double lopsided = 0) {
  std::mt19937 random(1);
  std::uniform_real_distribution<double> error(-1, 1);
  std::vector<double> at_start, at_end;
  for (uint32_t host = 0; host < hosts; ++host) {
    at_start.push_back(offset * error(random));
    at_end.push_back(at_start.back() + growth * error(random));
  }
  FlightsByRoute flights;
  for (uint32_t host = 0; host < hosts; ++host) {
    const uint32_t next = (host + 1) % hosts;
    for (int step = 0; step <= 64; ++step) {
      const float when = static_cast<float>(step) / 64;
      const double lead = std::lerp(at_start[next] - at_start[host], at_end[next] - at_end[host], when);
      flights[{host, next}].add({static_cast<float>(5e3 + lopsided + lead), when});
      flights[{next, host}].add({static_cast<float>(5e3 - lead), when});
    }
  }
  const Corrections corrections = correct_clocks(hosts, flights, kDuration);
  for (uint32_t host = 0; host < hosts; ++host) {
    at_start[host] += corrections.at_start[host];
    at_end[host] += corrections.at_end[host];
  }
  return std::max(std::ranges::max(at_start) - std::ranges::min(at_start),
                  std::ranges::max(at_end) - std::ranges::min(at_end));
}

TEST_CASE("Offsets and drifts are corrected to within a message's latency, in a ring of any size") {
  const uint32_t hosts = GENERATE(3, 64, 4096);
  CHECK(spread_in_ring(hosts, 10e6, 30e6) < 5e3);
  CHECK(spread_in_ring(hosts, 0, 0.1e6) < 5e3);
}

TEST_CASE("Clocks that are right stay so, though receivers in one direction are always late") {
  CHECK(spread_in_ring(64, 0, 0, 10e6) == 0);
}

}  // namespace
}  // namespace plumbline::analyze

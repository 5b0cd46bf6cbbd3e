#include "hpcprof/analyze/alignment/corrections.hpp"

#include <algorithm>
#include <numeric>
#include <span>

namespace plumbline::analyze {
namespace {

// A round trip that seems longer than this had a receiver that was not yet waiting, in nanoseconds.
constexpr double kQuickRoundTrip = 100e3;
constexpr double kGreatestDrift = 1e-3;

// What is known of the correction of `to` less that of `from`.
struct Bounds {
  uint32_t from;
  uint32_t to;
  double least;  // These two hold at the start of the run,
  double most;
  double growth = 0;  // and move by this much until its end.
  double noise = 0;

  double nearest_to(double difference) const { return std::clamp(difference, least, most); }
};

double quickest(const Flights& flights, double growth) {
  double least = INFINITY;
  for (const auto [latency, when] : flights.quickest) least = std::min(least, latency + growth * when);
  return least;
}

// The least drift that leaves room for the flights in both directions.
double fit_growth(const Flights& there, const Flights& back, double duration) {
  const auto merit = [&](double growth) {
    return std::min(quickest(there, growth) + quickest(back, -growth), kQuickRoundTrip) -
           0.01 * std::abs(growth);
  };
  if (merit(0) == kQuickRoundTrip) return 0;
  double low = -kGreatestDrift * duration;
  double high = -low;
  while (high - low > 1) {
    const double third = (high - low) / 3;
    merit(low + third) < merit(high - third) ? low += third : high -= third;
  }
  return (low + high) / 2;
}

Bounds bounds_of(Route route, const Flights& there, const Flights& back, double duration) {
  constexpr double kLeastNoise = 100;
  const double growth = fit_growth(there, back, duration);
  Bounds bounds{route[0], route[1], -quickest(there, growth), quickest(back, -growth), growth};
  const double round_trip = bounds.most - bounds.least;
  if (round_trip < kQuickRoundTrip / 2) bounds.least = bounds.most = bounds.least + round_trip / 2;
  bounds.noise = kLeastNoise + std::max(-round_trip / 2, 0.0);
  return bounds;
}

// Pulls the difference between two hosts towards a value.
struct Spring {
  uint32_t from;
  uint32_t to;
  double length;
  double stiffness;
};

double dot(const std::vector<double>& a, const std::vector<double>& b) {
  return std::inner_product(a.begin(), a.end(), b.begin(), 0.0);
}

// Where the springs come to rest, if each host is also held to 0 by one of stiffness 1. It takes conjugate
// gradients, scaled by the diagonal.
std::vector<double> come_to_rest(size_t hosts, std::span<const Spring> springs) {
  constexpr size_t kMostSteps = 10'000;
  std::vector<double> places(hosts), force(hosts), diagonal(hosts, 1), scaled(hosts), direction(hosts);
  for (const auto& [from, to, length, stiffness] : springs) {
    force[from] -= stiffness * length;
    force[to] += stiffness * length;
    diagonal[from] += stiffness;
    diagonal[to] += stiffness;
  }
  double last_size = INFINITY;
  for (size_t step = 0; step < kMostSteps; ++step) {
    std::ranges::transform(force, diagonal, scaled.begin(), std::divides());
    const double size = dot(force, scaled);
    if (size < 1) break;
    for (size_t i = 0; i < hosts; ++i) direction[i] = scaled[i] + size / last_size * direction[i];
    last_size = size;
    std::vector<double> response = direction;
    for (const auto& [from, to, length, stiffness] : springs) {
      const double pull = stiffness * (direction[to] - direction[from]);
      response[from] -= pull;
      response[to] += pull;
    }
    const double distance = size / dot(direction, response);
    for (size_t i = 0; i < hosts; ++i) {
      places[i] += distance * direction[i];
      force[i] -= distance * response[i];
    }
  }
  return places;
}

// Only a bound that is broken pulls. Which those are is found by turns, and the best turn is kept.
std::vector<double> smallest_corrections(size_t hosts, std::span<const Bounds> all) {
  constexpr int kMostTurns = 32;
  double variance = 0;  // Of the clocks.
  for (const Bounds& bounds : all)
    variance += std::pow(bounds.nearest_to(0), 2) / static_cast<double>(all.size());

  std::vector<double> places(hosts), best;
  double least_energy = INFINITY;
  for (int turn = 0; turn < kMostTurns; ++turn) {
    std::vector<Spring> springs;
    double energy = dot(places, places);
    for (const Bounds& bounds : all) {
      const double difference = places[bounds.to] - places[bounds.from];
      const Spring spring{bounds.from, bounds.to, bounds.nearest_to(difference),
                          variance / std::pow(bounds.noise, 2)};
      energy += spring.stiffness * std::pow(spring.length - difference, 2);
      if (spring.length != difference || bounds.least == bounds.most) springs.push_back(spring);
    }
    if (energy == least_energy) break;
    if (energy < least_energy) least_energy = energy, best = places;
    places = come_to_rest(hosts, springs);
  }
  places = best;
  std::ranges::nth_element(places, places.begin() + (hosts - 1) / 2);
  for (double& correction : best) correction -= places[(hosts - 1) / 2];
  return best;
}

double worst_inversion(const FlightsByRoute& flights, const Corrections& by) {
  double worst = 0;
  for (const auto& [route, each] : flights) {
    const double at_start = by.at_start[route[1]] - by.at_start[route[0]];
    worst = std::max(worst, -at_start - quickest(each, by.at_end[route[1]] - by.at_end[route[0]] - at_start));
  }
  return worst;
}

}  // namespace

Corrections correct_clocks(size_t hosts, const FlightsByRoute& flights, double duration) {
  Corrections corrections{std::vector<double>(hosts), std::vector<double>(hosts)};
  if (worst_inversion(flights, corrections) == 0) return corrections;

  std::vector<Bounds> all;
  for (const auto& [route, there] : flights) {
    const auto back = flights.find({route[1], route[0]});
    if (back != flights.end() && route[0] > route[1]) continue;
    all.push_back(bounds_of(route, there, back == flights.end() ? Flights() : back->second, duration));
  }
  corrections.at_start = smallest_corrections(hosts, all);
  for (Bounds& bounds : all) {
    bounds.least += bounds.growth;
    bounds.most += bounds.growth;
  }
  corrections.at_end = smallest_corrections(hosts, all);
  corrections.worst_inversion = worst_inversion(flights, corrections);
  return corrections;
}

}  // namespace plumbline::analyze

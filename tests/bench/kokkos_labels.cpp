// Prints the nanoseconds that an empty kernel with a label takes.
#include <Kokkos_Core.hpp>
#include <cstdio>

int main(int argc, char** argv) {
  const Kokkos::ScopeGuard guard(argc, argv);
  constexpr int kLaunches = 2'000'000;
  const std::string labels[] = {"compute forces", "advance positions"};
  const Kokkos::Timer timer;
  for (int launch = 0; launch < kLaunches; ++launch) Kokkos::parallel_for(labels[launch % 2], 1, [](int) {});
  std::printf("%.1f\n", timer.seconds() * 1e9 / kLaunches);
}

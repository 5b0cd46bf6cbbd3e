// Kernels with planted times in one region, and a deep copy. It prints what it can see of a tool.
#include <unistd.h>

#include <Kokkos_Core.hpp>
#include <cmath>
#include <cstdio>

#include "../burn.h"

template <class Launch>
void repeat_for(double seconds, Launch launch) {
  for (const double end = seconds_on(CLOCK_THREAD_CPUTIME_ID) + seconds;
       seconds_on(CLOCK_THREAD_CPUTIME_ID) < end;)
    launch();
}

// These have no loop but the library's.
void flat_kernels() {
  Kokkos::View<double*> x("x", 100'000);
  repeat_for(0.2, [&] { Kokkos::parallel_for("shift", x.size(), [=](int i) { x(i) += 1; }); });
  repeat_for(0.4,
             [&] { Kokkos::parallel_for("root", x.size(), [=](int i) { x(i) = std::sqrt(x(i) + 2); }); });
}

int main(int argc, char** argv) {
  Kokkos::initialize(argc, argv);
  if (argc > 1 && std::string(argv[1]) == "flat") {
    flat_kernels();
  } else {
    Kokkos::View<double*> x("x", 1000), y("y", 1000);
    Kokkos::Profiling::pushRegion("solver");
    for (int step = 0; step < 4; ++step) {
      double sum = 0;
      Kokkos::parallel_for("cheap", 2, [](int) { burn(0.025); });
      Kokkos::parallel_reduce(
          "costly", 2, [](int, double&) { burn(0.05); }, sum);
    }
    Kokkos::Profiling::popRegion();
    Kokkos::deep_copy(y, x);
  }
  Kokkos::finalize();
  for (char** entry = environ; *entry; ++entry) {
    if (std::string(*entry).rfind("KOKKOS", 0) == 0) std::puts(*entry);
  }
}

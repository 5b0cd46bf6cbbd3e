// Formats numbers for 0.7 s, into what its argument names: a string stream, a FILE in memory, or a file.
#include <cstdio>
#include <fstream>
#include <sstream>

#include "planted.h"

template <class Write>
void for_a_while(const Write& write) {
  while (seconds_on(CLOCK_THREAD_CPUTIME_ID) < 0.7) {
    for (int i = 0; i < 1000; ++i) write(i * 1.234567);
  }
}

// Its name is all that it has to do with MPI.
extern "C" NAMED void MPI_Halo_pack() { burn(0.3); }

int main(int, char** argv) {
  static char memory[64];
  if (is(argv[1], "string")) {
    std::ostringstream out;
    for_a_while([&](double number) { out.seekp(0) << number << ' '; });
  } else if (is(argv[1], "memory")) {
    FILE* out = fmemopen(memory, sizeof memory, "w");
    for_a_while([&](double number) { std::rewind(out), std::fprintf(out, "%g ", number); });
  } else if (is(argv[1], "sprintf")) {
    for_a_while([&](double number) { std::snprintf(memory, sizeof memory, "%g ", number); });
  } else if (is(argv[1], "ofstream")) {
    std::ofstream out("numbers");
    for_a_while([&](double number) { out << number << ' '; });
  } else if (is(argv[1], "fprintf")) {
    FILE* out = std::fopen("numbers", "w");
    for_a_while([&](double number) { std::fprintf(out, "%g ", number); });
  } else {
    MPI_Halo_pack();
  }
}

// Nearly all the time is in the loop of `divide`. With SHARED, it is a library that needs no libc.
__attribute__((noinline)) double divide(double value, long steps) {
  for (long i = 0; i < steps; ++i)  // the loop
    value = 1 + 1 / value;          // divides
  return value;
}

#ifndef SHARED
__attribute__((noinline)) double multiply(double value, long steps) {
  for (long i = 0; i < steps; ++i) value = value * 0.999 + 1;
  return value;
}

int main(int argc, char** argv) { return divide(argc, 60000000) + multiply(argc, 30000000) < !argv; }
#endif

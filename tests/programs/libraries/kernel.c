/* A library that needs nothing else, so that it can be linked in any way. */
static volatile unsigned long state = 1;

__attribute__((noinline)) void inner(long steps) {
  for (long step = 0; step < steps; ++step) state = state * 5 + 1;
}

__attribute__((noinline, section("far_code"))) void kernel(long steps) {
  volatile char frame[64] = {0};
  inner(steps);
  state += frame[0];
}

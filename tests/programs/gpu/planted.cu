// Planted work for a CUDA device. It exits with 77 if there is none.
#include <cstdio>
#include <cstdlib>
#include <string_view>

#include "../burn.h"

#define NAMED extern "C" __attribute__((noinline))

template <int kMicroseconds>
__global__ void spin() {
  unsigned long long start, now;
  asm volatile("mov.u64 %0, %%globaltimer;" : "=l"(start));
  do asm volatile("mov.u64 %0, %%globaltimer;" : "=l"(now));
  while (now - start < kMicroseconds * 1000ULL);
}

NAMED void prepare() { burn(0.06); }

// Returns its seconds by the program's own events.
NAMED float relax() {
  cudaEvent_t start, end;
  float milliseconds = 0;
  cudaEventCreate(&start), cudaEventCreate(&end);
  cudaEventRecord(start);
  spin<40000><<<1, 1>>>();
  cudaEventRecord(end);
  cudaEventSynchronize(end);
  cudaEventElapsedTime(&milliseconds, start, end);
  return milliseconds / 1000;
}

NAMED void move() {
  static char data[1 << 20];
  void* buffer = nullptr;
  cudaMalloc(&buffer, sizeof data);
  cudaMemset(buffer, 0, 4000);
  cudaMemcpy(buffer, data, sizeof data, cudaMemcpyHostToDevice);
  cudaMemcpy(data, buffer, 3000, cudaMemcpyDeviceToHost);
}

NAMED void replay() {
  cudaStream_t stream;
  cudaGraph_t graph;
  cudaGraphExec_t ready;
  cudaStreamCreate(&stream);
  cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal);
  for (int node = 0; node < 3; ++node) spin<1000><<<1, 1, 0, stream>>>();
  cudaStreamEndCapture(stream, &graph);
  cudaGraphInstantiateWithFlags(&ready, graph, 0);
  for (int time = 0; time < 10; ++time) cudaGraphLaunch(ready, stream);
  cudaStreamSynchronize(stream);
}

// Prints the microseconds that a launch takes.
template <int kMicroseconds>
void time_launches(int launches) {
  const double start = seconds_on(CLOCK_MONOTONIC);
  for (int count = 0; count < launches; ++count) spin<kMicroseconds><<<1, 1>>>();
  cudaDeviceSynchronize();
  std::printf("%f\n", 1e6 * (seconds_on(CLOCK_MONOTONIC) - start) / launches);
}

int main(int argc, char** argv) {
  spin<1><<<1, 1>>>();
  if (cudaDeviceSynchronize() != cudaSuccess || cudaGetLastError() != cudaSuccess) return 77;
  if (argc > 1) return time_launches<0>(200000), time_launches<100>(20000), 0;
  float seconds = 0;
  for (int step = 0; step < 10; ++step) prepare(), seconds += relax();
  move(), replay();
  std::printf("%f\n", seconds);
}

// Planted work for the stand-in of CUDA. Each argument is a step.
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cstdio>
#include <cstdlib>
#include <string_view>

#include "../burn.h"
#include "cupti_stand_in.hpp"

#define NAMED extern "C" __attribute__((noinline))
#define ID(name) CUPTI_DRIVER_TRACE_CBID_##name

constexpr uint64_t kMs = 1'000'000;

NAMED void wait_for_device() { call_driver(ID(cuCtxSynchronize), {}, true); }
NAMED void relax() { call_driver(ID(cuLaunchKernel_ptsz), {{40 * kMs, "_Z6smoothIdEvPT_i"}}); }
NAMED void prepare() { burn(0.06); }
NAMED void overlap() { burn(0.005); }

NAMED void move() {
  call_driver(ID(cuMemcpyHtoD_v2), {{kMs, nullptr, CUPTI_ACTIVITY_MEMCPY_KIND_HTOD, 1000}}, true);
  call_driver(ID(cuMemcpyDtoHAsync_v2), {{kMs, nullptr, CUPTI_ACTIVITY_MEMCPY_KIND_DTOH, 200, 0, 8}});
  call_driver(ID(cuMemcpyPeerAsync), {{kMs, nullptr, CUPTI_ACTIVITY_MEMCPY_KIND_PTOP, 30, 1, 9}});
  call_driver(ID(cuMemsetD8_v2), {{kMs, nullptr, 0, 4}});
}

NAMED void replay() { call_driver(ID(cuGraphLaunch), {{kMs, "first"}, {2 * kMs, "second"}, {kMs, "first"}}); }

// None of these gives a record.
NAMED void give_nothing() {
  call_driver(ID(cuStreamBeginCapture_v2), {});
  call_driver(ID(cuLaunchKernel), {});
  call_driver(ID(cuStreamEndCapture), {});
  call_driver(ID(cuLaunchKernel), {}, false, CUDA_ERROR_INVALID_VALUE);
  call_driver(ID(cuMemsetD8_v2), {});
}

int main(int argc, char** argv) {
  if (CUpti_SubscriberHandle handle; std::string_view(argv[1]) == "held")
    cuptiSubscribe(
        &handle, [](void*, CUpti_CallbackDomain, CUpti_CallbackId, const void*) {}, nullptr);
  start_driver();
  for (const std::string_view word : std::initializer_list<std::string_view>{argv[1], argv[argc - 1]}) {
    if (word == "steps") give_nothing();
    for (int step = 0; word == "steps" && step < 10; ++step) prepare(), relax(), overlap(), wait_for_device();
    for (int step = 0; word == "kinds" && step < 5; ++step) move(), replay(), wait_for_device();
    for (int step = 1; word == "many" && step <= 2'000'000; ++step) {
      call_driver(ID(cuLaunchKernel), {{100, "tiny"}});
      if (step % 10'000 == 0) wait_for_device(), cuptiActivityFlushAll(0);
      if (rusage usage{}; step % 1'000'000 == 0 && getrusage(RUSAGE_SELF, &usage) == 0)
        std::printf("%ld\n", usage.ru_maxrss);
    }
    if (word == "drop") drop_records(3);
    if (word == "leave") call_driver(ID(cuLaunchKernel), {{100'000 * kMs, "endless"}});
    if (word == "leave" && (fork() == 0 ? (std::exit(0), false) : wait(nullptr) < 0)) return 1;
    if (argc == 2) break;
  }
  std::puts("done");
}

/* Planted work for an OpenCL device. Each argument is a step. */
#define CL_TARGET_OPENCL_VERSION 300
#define CL_USE_DEPRECATED_OPENCL_1_2_APIS
#include <CL/cl.h>
#include <prof.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include "../burn.h"

#define NAMED __attribute__((noinline))
#define KERNEL(name) \
  "kernel void " name "(global uint* x, uint n) { uint v = x[0]; while (n--) v = v * v + n; x[0] = v; }\n"

enum { kBytes = 16 << 20, kLong = 30000000 };

static cl_device_id device;
static cl_context context;
static cl_program program;
static cl_command_queue plain, timed;
static cl_mem buffer, other;
static cl_kernel smooth, reduce;
static char data[kBytes];

static void launch(cl_command_queue queue, cl_kernel kernel, cl_uint steps, cl_event* event) {
  const size_t one = 1;
  clSetKernelArg(kernel, 0, sizeof buffer, &buffer);
  clSetKernelArg(kernel, 1, sizeof steps, &steps);
  if (clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &one, &one, 0, NULL, event) != CL_SUCCESS) exit(9);
}

NAMED void set_up(void) {
  cl_platform_id platform;
  const char* source = KERNEL("smooth") KERNEL("reduce");
  const cl_queue_properties timing[] = {CL_QUEUE_PROPERTIES, CL_QUEUE_PROFILING_ENABLE, 0};
  clGetPlatformIDs(1, &platform, NULL);
  clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, NULL);
  context = clCreateContext(NULL, 1, &device, NULL, NULL, NULL);
  program = clCreateProgramWithSource(context, 1, &source, NULL, NULL);
  if (clBuildProgram(program, 0, NULL, "", NULL, NULL) != CL_SUCCESS) exit(8);
  smooth = clCreateKernel(program, "smooth", NULL);
  reduce = clCreateKernel(program, "reduce", NULL);
  buffer = clCreateBuffer(context, CL_MEM_READ_WRITE, kBytes, NULL, NULL);
  other = clCreateBuffer(context, CL_MEM_READ_WRITE, kBytes, NULL, NULL);
  plain = clCreateCommandQueueWithProperties(context, device, NULL, NULL);
  timed = clCreateCommandQueueWithProperties(context, device, timing, NULL);
}

static cl_ulong time_of(cl_event event, cl_profiling_info moment) {
  cl_ulong time = 0;
  clGetEventProfilingInfo(event, moment, sizeof time, &time, NULL);
  return time;
}

/* Returns its seconds by the program's own event. */
static double run_timed(cl_kernel kernel, cl_uint steps) {
  cl_event event;
  launch(timed, kernel, steps, &event);
  clWaitForEvents(1, &event);
  const cl_ulong time = time_of(event, CL_PROFILING_COMMAND_END) - time_of(event, CL_PROFILING_COMMAND_START);
  clReleaseEvent(event);
  return 1e-9 * (double)time;
}

NAMED double relax(void) { return run_timed(smooth, kLong); }
NAMED double sum_up(void) { return run_timed(reduce, kLong / 3); }
NAMED void prepare(void) { burn(0.06); }
NAMED void overlap(void) { burn(0.005); }

NAMED void steps(void) {
  double smoothing = 0, reducing = 0;
  for (int step = 0; step < 10; ++step) {
    prepare();
    prof_region_begin("solver");
    smoothing += relax();
    prof_region_end();
    reducing += sum_up();
  }
  printf("%f %f\n", smoothing, reducing);
}

/* A device pauses before each kernel. Prints the seconds of each pause that the host's work may have met. */
NAMED void overlapped(void) {
  enum { kSteps = 10 };
  cl_event events[kSteps], host_done;
  for (int step = 0; step < kSteps; ++step) launch(timed, smooth, kLong, &events[step]);
  clFlush(timed);
  for (int step = 0; step < kSteps; ++step) overlap();
  clEnqueueMarkerWithWaitList(timed, 0, NULL, &host_done);
  clFinish(timed);
  cl_ulong idle_from = time_of(events[0], CL_PROFILING_COMMAND_QUEUED);
  for (int step = 0; step < kSteps && idle_from < time_of(host_done, CL_PROFILING_COMMAND_QUEUED); ++step) {
    printf("%f\n", 1e-9 * (double)(time_of(events[step], CL_PROFILING_COMMAND_START) - idle_from));
    idle_from = time_of(events[step], CL_PROFILING_COMMAND_END);
  }
}

NAMED void move(int times) {
  const size_t origin[3] = {0}, region[3] = {100, 20, 3};
  for (const int zero = 0; times-- > 0;) {
    clEnqueueWriteBuffer(plain, buffer, CL_FALSE, 0, kBytes, data, 0, NULL, NULL);
    clEnqueueCopyBuffer(plain, buffer, other, 0, 0, 3000, 0, NULL, NULL);
    clEnqueueFillBuffer(plain, other, &zero, sizeof zero, 0, 4000, 0, NULL, NULL);
    clEnqueueReadBufferRect(plain, other, CL_FALSE, origin, origin, region, 0, 0, 0, 0, data, 0, NULL, NULL);
    clEnqueueReadBuffer(plain, buffer, CL_TRUE, 0, kBytes, data, 0, NULL, NULL);
  }
}

NAMED void trickle(int launches) {
  for (int count = 1; count <= launches; ++count) {
    launch(plain, reduce, 1, NULL);
    if (count % 100 == 0) clFinish(plain);
  }
}

NAMED void* in_thread(void* unused) {
  cl_command_queue own = clCreateCommandQueue(context, device, 0, NULL);
  cl_kernel kernel = clCreateKernel(program, "smooth", NULL);
  for (int count = 0; count < 1000; ++count) launch(own, kernel, 1, NULL);
  clFinish(own);
  return unused;
}

/* All that could show the profiler. */
NAMED void look(cl_command_queue queue) {
  cl_command_queue_properties flags = 0, list[8] = {0};
  size_t size = 99;
  cl_uint references = 0;
  cl_ulong time;
  cl_event gate = clCreateUserEvent(context, NULL), event = NULL;
  clGetCommandQueueInfo(queue, CL_QUEUE_PROPERTIES, sizeof flags, &flags, NULL);
  const int listed = clGetCommandQueueInfo(queue, CL_QUEUE_PROPERTIES_ARRAY, sizeof list, list, &size);
  clEnqueueWriteBuffer(queue, buffer, CL_FALSE, 0, 8, data, 1, &gate, &event);
  clGetEventInfo(event, CL_EVENT_REFERENCE_COUNT, sizeof references, &references, NULL);
  clSetUserEventStatus(gate, CL_COMPLETE);
  clFinish(queue);
  printf("%d %d %zu %d %d %u %d", (int)flags, listed, size, (int)list[0], (int)list[1], references,
         clGetEventProfilingInfo(event, CL_PROFILING_COMMAND_END, sizeof time, &time, NULL));
  printf(" %d", clEnqueueReadBuffer(queue, buffer, CL_TRUE, kBytes, 8, data, 0, NULL, NULL));
  printf(" %d\n", clEnqueueNDRangeKernel(queue, reduce, 0, NULL, &size, NULL, 0, NULL, NULL));
}

static void look_at_queues(void) {
  const cl_queue_properties disorder[] = {CL_QUEUE_PROPERTIES, CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE, 0};
  const cl_queue_properties wrong[] = {12345, 1, 0};
  cl_int error = 0;
  look(plain), look(timed), look(clCreateCommandQueue(context, device, 0, NULL));
  look(clCreateCommandQueueWithProperties(context, device, disorder, NULL));
  clCreateCommandQueueWithProperties(context, device, wrong, &error);
  printf("%d\n", error);
}

/* Prints the microseconds that a launch takes, with its share of waiting for the device. */
static void time_launches(cl_command_queue queue, int launches, cl_uint steps) {
  launch(queue, reduce, steps, NULL), clFinish(queue);
  const double start = seconds_on(CLOCK_MONOTONIC);
  for (int count = 1; count <= launches; ++count) {
    launch(queue, reduce, steps, NULL);
    if (count % 100 == 0) clFinish(queue);
  }
  printf("%f\n", 1e6 * (seconds_on(CLOCK_MONOTONIC) - start) / launches);
}

int main(int argc, char** argv) {
  set_up();
  for (int at = 1; at < argc; ++at) {
    const char* word = argv[at];
    pthread_t threads[3];
    struct rusage usage;
    if (strcmp(word, "steps") == 0) steps();
    if (strcmp(word, "overlapped") == 0) overlapped();
    if (strcmp(word, "move") == 0) move(atoi(argv[++at]));
    if (strcmp(word, "trickle") == 0) trickle(atoi(argv[++at]));
    if (strcmp(word, "look") == 0) look_at_queues();
    if (strcmp(word, "time") == 0)
      time_launches(argv[at + 1][0] == 't' ? timed : plain, atoi(argv[at + 2]), atoi(argv[at + 3]));
    for (int i = 0; i < 3 && strcmp(word, "threads") == 0; ++i)
      pthread_create(&threads[i], NULL, in_thread, NULL);
    for (int i = 0; i < 3 && strcmp(word, "threads") == 0; ++i) pthread_join(threads[i], NULL);
    if (strcmp(word, "memory") == 0) getrusage(RUSAGE_SELF, &usage), printf("%ld\n", usage.ru_maxrss);
    if (strcmp(word, "stuck") == 0) {
      cl_event never = clCreateUserEvent(context, NULL);
      clEnqueueWriteBuffer(plain, buffer, CL_FALSE, 0, 8, data, 1, &never, NULL);
    }
    if (strcmp(word, "fork") == 0 && (fork() == 0 ? (_exit(0), 0) : wait(NULL) < 0)) return 1;
    if (strcmp(word, "kill") == 0) usleep(100000), raise(SIGKILL);
  }
}

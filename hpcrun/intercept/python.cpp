#include "hpcrun/intercept/python.hpp"

#include <pthread.h>

#include "hpcrun/python/identify.hpp"
#include "hpcrun/runtime/label.hpp"
#include "hpcrun/runtime/sample.hpp"

namespace plumbline::run::python {
namespace {

void (*destroy_code)(void*) = nullptr;
Range runtime_state;

// Stands in for the destructor of code objects, since another may then be made at the same address.
void note_and_destroy_code(void* code) {
  generation_of(reinterpret_cast<uintptr_t>(code)).fetch_add(1, std::memory_order_relaxed);
  destroy_code(code);
}

[[gnu::noinline]] int time_wait_for_gil(Cursor caller, pthread_cond_t* condition, pthread_mutex_t* mutex,
                                        const timespec* until) {
  // Threads may trade the GIL a hundred thousand times a second, so short waits are added up and charged
  // together.
  constexpr uint64_t kWorthAWalk = kMillisecond;
  static constinit Label label("<waiting for the GIL>", ContextRole::kWait);
  static constinit thread_local uint64_t waited = 0;

  gil.condition = reinterpret_cast<uintptr_t>(condition);
  ++gil.waiters;
  const OpenCall outer = Thread::exchange_open_call({reinterpret_cast<uintptr_t>(&outer), label.id()});
  const uint64_t start = now();
  const int result = pthread_cond_timedwait(condition, mutex, until);
  waited += now() - start;
  Thread::exchange_open_call(outer);
  --gil.waiters;
  if (waited >= kWorthAWalk)
    plumbline_services.charge(plumbline_services.locate(caller, label.id()), process.gil_wait_metric,
                              std::exchange(waited, 0));
  return result;
}

// The interpreter calls this in place of pthread_cond_timedwait.
int wait_perhaps_for_gil(pthread_cond_t* condition, pthread_mutex_t* mutex, const timespec* until) {
  const auto address = reinterpret_cast<uintptr_t>(condition);
  const bool is_gil =
      runtime_state.contains(address) && reinterpret_cast<uintptr_t>(mutex) == address + kGilMutex;
  return is_gil && process.is_counting() ? time_wait_for_gil(Cursor::caller(), condition, mutex, until)
                                         : pthread_cond_timedwait(condition, mutex, until);
}

// A program may have its own copy of a library's data.
uintptr_t address_of(const Library& library, const char* name) {
  void* copy = Library(*_r_debug.r_map).definition(name);
  return reinterpret_cast<uintptr_t>(copy ? copy : library.definition(name));
}

void watch_gil(const Library& library) {
  const uintptr_t start = address_of(library, "_PyRuntime");
  runtime_state = {start, start + library.size_of("_PyRuntime")};
  library.for_each_import(true, [&](const Library::Import& import) {
    if (import.name == std::string_view("pthread_cond_timedwait"))
      library.rebind(import, reinterpret_cast<void*>(wait_perhaps_for_gil));
  });
}

}  // namespace

bool is_interpreter(const Library& library) { return library.definition(kEvaluator) != nullptr; }

void look_at(const Library& library) {
  if (!process.is_measured() || interpreter || !is_interpreter(library)) return;
  CheckedMemory memory;
  const auto evaluator = reinterpret_cast<uintptr_t>(library.definition(kEvaluator));
  const Mapping* mapping = loadmap::find(evaluator, memory);
  void* place = allocate_forever(sizeof(Interpreter));
  if (!mapping || !place) return;
  const uintptr_t start = evaluator - mapping->bias;
  const std::optional<Interpreter> known = identify(
      mapping->module, process.dictionary.path(mapping->module), {start, start + library.size_of(kEvaluator)},
      [&](const char* name) { return address_of(library, name); }, memory);
  void* thread_state = library.definition("PyGILState_GetThisThreadState");
  if (!known || !thread_state) {
    return notice::note(
        "This build of Python is not known, so its frames show as the interpreter's own. "
        "Those of CPython 3.9 to 3.14 can be read.");
  }
  auto* found = new (place) Interpreter(*known);
  found->thread_state = reinterpret_cast<uintptr_t (*)()>(thread_state);
  auto& destructor =
      *reinterpret_cast<void (**)(void*)>(found->code_type + found->layout.header() + kTypeDestructor);
  if (destructor != note_and_destroy_code) destroy_code = std::exchange(destructor, note_and_destroy_code);
  if (process.gil_wait_metric != kNoMetric) watch_gil(library);
  interpreter.store(found, std::memory_order_release);
}

void forget_if_unloaded() {
  const Interpreter* known = interpreter;
  if (!known || Library::at(reinterpret_cast<const void*>(known->thread_state))) return;
  interpreter = nullptr;
  forget_all_code();
}

}  // namespace plumbline::run::python

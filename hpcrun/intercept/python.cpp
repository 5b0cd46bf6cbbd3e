#include "hpcrun/intercept/python.hpp"

#include <pthread.h>

#include "hpcrun/python/interpreter.hpp"
#include "hpcrun/runtime/label.hpp"
#include "hpcrun/runtime/sample.hpp"

namespace plumbline::run::python {
namespace {

constexpr char kEvaluator[] = "_PyEval_EvalFrameDefault";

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

// Null for a version that we do not know.
const Layout* find_layout(const Library& library) {
  const auto* version = reinterpret_cast<const unsigned long*>(address_of(library, "Py_Version"));
  // Before 3.11, the version shows only in the functions that it has.
  const unsigned major_and_minor = version                                 ? *version >> 16
                                   : library.definition("PyGC_Enable")     ? 0x30A
                                   : library.definition("PyFrame_GetBack") ? 0x309
                                                                           : 0;
  const bool is_free_threaded = library.definition("_Py_DecRefShared") != nullptr;
  const Layout* layout = std::ranges::find_if(kLayouts, [&](const Layout& each) {
    return 0x300U + each.minor == major_and_minor && each.is_free_threaded == is_free_threaded;
  });
  return layout != std::end(kLayouts) ? layout : nullptr;
}

// A debugging build may have longer headers.
bool has_expected_objects(const Interpreter& python) {
  CheckedMemory memory;
  uintptr_t name = 0;
  char text[5] = {};
  return python.thread_state && python.text_type && python.bytes_type &&
         memory.read(python.code_type + python.layout.header() + kTypeName, name) &&
         memory.read(name, text) &&
         std::string_view(text, sizeof text) == std::string_view("code\0", sizeof text);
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
  const Layout* layout = find_layout(library);
  auto* found = static_cast<Interpreter*>(allocate_forever(sizeof(Interpreter)));
  if (!mapping || !found) return;

  const std::string_view file = base_name(process.dictionary.path(mapping->module));
  const uintptr_t start = evaluator - mapping->bias;
  *found = {
      .layout = layout ? *layout : Layout{},
      .thread_state = reinterpret_cast<uintptr_t (*)()>(library.definition("PyGILState_GetThisThreadState")),
      .code_type = address_of(library, "PyCode_Type"),
      .text_type = address_of(library, "PyUnicode_Type"),
      .bytes_type = address_of(library, "PyBytes_Type"),
      .module = mapping->module,
      .is_whole_module = file.starts_with("python") || file.starts_with("libpython"),
      .evaluator = {start, start + library.size_of(kEvaluator)}};
  if (!layout || !has_expected_objects(*found)) {
    return notice::note(
        "This build of Python is not known, so its frames show as the interpreter's own. "
        "Those of CPython 3.9 to 3.14 can be read.");
  }
  auto& destructor =
      *reinterpret_cast<void (**)(void*)>(found->code_type + layout->header() + kTypeDestructor);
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

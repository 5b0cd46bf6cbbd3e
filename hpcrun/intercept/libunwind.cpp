// The reference unwinder, preloaded for `--unwinder libunwind` and `--unwinder check`.
//
// libunwind is loaded privately, or its _Unwind_ functions would capture the program's C++ exceptions. It is
// used as if on another process: on its own it would take the loader's lock, and test addresses by writing
// them to a pipe whose descriptors the program may have reused.
#include <dlfcn.h>
#include <fcntl.h>
#include <libunwind.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>

#include "hpcrun/runtime/services.hpp"

namespace plumbline::run {
namespace {

#define PLUMBLINE_TEXT_OF(name) #name
#define PLUMBLINE_EXPANDED_TEXT_OF(name) PLUMBLINE_TEXT_OF(name)
#define PLUMBLINE_LOAD(pointer, name) \
  ((pointer) = reinterpret_cast<decltype(pointer)>(dlsym(library, PLUMBLINE_EXPANDED_TEXT_OF(name))))

decltype(&unw_create_addr_space) create_space;
decltype(&unw_set_caching_policy) set_caching_policy;
decltype(&unw_init_remote) init_cursor;
decltype(&unw_step) step;
decltype(&unw_get_reg) get_register;
int (*search_table)(unw_addr_space_t, unw_word_t, unw_dyn_info_t*, unw_proc_info_t*, int, void*);
unw_addr_space_t address_space;

struct Target {
  const ucontext_t& registers;
  CheckedMemory memory;
  bool had_tables = false;  // For the latest frame.
};

int find_procedure(unw_addr_space_t space, unw_word_t pc, unw_proc_info_t* procedure, int needs_rules,
                   void* opaque) {
  struct Header {
    uint32_t encodings;
    int32_t section;
    uint32_t count;
  } header{};
  constexpr uint32_t kUsualEncodings = 0x3B031B01;

  Target& target = *static_cast<Target*>(opaque);
  target.had_tables = false;
  const Mapping* mapping = plumbline_services.find_mapping(pc, target.memory);
  if (!mapping || !target.memory.read(mapping->tables.header, header) ||
      header.encodings != kUsualEncodings) {
    return -UNW_ENOINFO;
  }
  unw_dyn_info_t table{};
  table.start_ip = mapping->start;
  table.end_ip = pc + 1;
  table.format = UNW_INFO_FORMAT_REMOTE_TABLE;
  table.u.rti.segbase = mapping->tables.header;
  table.u.rti.table_data = mapping->tables.header + sizeof header;
  table.u.rti.table_len = header.count;
  const int result = search_table(space, pc, &table, procedure, needs_rules, opaque);
  target.had_tables = result == 0;
  return result;
}

int access_memory(unw_addr_space_t, unw_word_t address, unw_word_t* value, int writes, void* opaque) {
  return !writes && static_cast<Target*>(opaque)->memory.read(address, *value) ? 0 : -UNW_EINVAL;
}

// libunwind numbers registers as DWARF does, with the program counter next.
int access_register(unw_addr_space_t, unw_regnum_t number, unw_word_t* value, int writes, void* opaque) {
  const ucontext_t& registers = static_cast<Target*>(opaque)->registers;
  if (writes || number < 0 || static_cast<unsigned>(number) > arch::kPc) return -UNW_EBADREG;
  *value = arch::saved_register(registers, number);
  return 0;
}

void walk(const ucontext_t& registers, Range stack, Backtrace& backtrace) {
  constexpr size_t kMostFrames = 100'000;
  constexpr size_t kEffortOfAStep = 300;
  const int saved_errno = errno;
  Target target{registers};
  if (const uintptr_t sp = arch::saved_register(registers, arch::kSp); stack.contains(sp))
    target.memory.trust({sp, stack.end});
  backtrace.clear();
  unw_cursor_t cursor;
  int status = init_cursor(&cursor, address_space, &target) == 0 ? 1 : -1;
  for (Cursor frame{.is_exact = true}; status > 0 && backtrace.effort < kMostFrames * kEffortOfAStep;
       status = step(&cursor)) {
    backtrace.effort += kEffortOfAStep;
    get_register(&cursor, UNW_REG_IP, &frame.pc);
    get_register(&cursor, UNW_REG_SP, &frame.sp);
    const bool is_signal_frame = arch::is_signal_return(frame.pc, target.memory);
    if (frame.is_exact && backtrace.size > 0) backtrace.note_interruption(frame.pc);
    if (!is_signal_frame)
      backtrace.push(frame_at(frame.site(), plumbline_services.find_mapping(frame.site(), target.memory)),
                     frame.sp);
    frame.is_exact = is_signal_frame;
  }
  // It also reports an end where it has merely run out of guesses.
  backtrace.end = status == 0 && target.had_tables ? Backtrace::End::kRoot : Backtrace::End::kLost;
  backtrace.omit_middle();
  errno = saved_errno;
}

// Its first use opens that pipe, on the two lowest free descriptors.
void start_without_pipe() {
  const int lowest[] = {open("/", O_PATH), open("/", O_PATH)};
  for (const int descriptor : lowest) close(descriptor);
  // A cached rule would outlive its library.
  set_caching_policy(address_space, UNW_CACHE_NONE);
  for (const int descriptor : lowest) {
    if (struct stat status{}; fstat(descriptor, &status) == 0 && S_ISFIFO(status.st_mode)) close(descriptor);
  }
}

[[gnu::constructor]] void load_libunwind() {
  void* library = dlopen(PLUMBLINE_LIBUNWIND, RTLD_NOW | RTLD_LOCAL);
  if (!library || !PLUMBLINE_LOAD(create_space, unw_create_addr_space) ||
      !PLUMBLINE_LOAD(set_caching_policy, unw_set_caching_policy) ||
      !PLUMBLINE_LOAD(init_cursor, unw_init_remote) || !PLUMBLINE_LOAD(step, unw_step) ||
      !PLUMBLINE_LOAD(get_register, unw_get_reg) ||
      !PLUMBLINE_LOAD(search_table, UNW_OBJ(dwarf_search_unwind_table))) {
    plumbline_services.note(
        Text<512>("libunwind could not be loaded, so only our own unwinder ran: ", dlerror()).c_str());
    return;
  }
  unw_accessors_t accessors{};
  accessors.find_proc_info = find_procedure;
  accessors.put_unwind_info = [](unw_addr_space_t, unw_proc_info_t*, void*) {};
  accessors.get_dyn_info_list_addr = [](unw_addr_space_t, unw_word_t*, void*) -> int { return -UNW_ENOINFO; };
  accessors.access_mem = access_memory;
  accessors.access_reg = access_register;
  address_space = create_space(&accessors, 0);
  if (!address_space) return;
  start_without_pipe();
  plumbline_services.set_other_unwinder(walk);
}

}  // namespace
}  // namespace plumbline::run

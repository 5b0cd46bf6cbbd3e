// The kernel's frame is the info, the context with its list of register blocks, and a frame record.
// The handler starts with x29 at that record, and x30 at the code that returns to the kernel.
#include <cstring>

#include "hpcrun/arch/arch.hpp"

namespace plumbline::run::arch {

extern "C" [[noreturn]] void plumbline_jump_to_handler(int signal, uintptr_t info, uintptr_t registers,
                                                       Handler handler, SignalMask mask, uintptr_t fp,
                                                       uintptr_t return_address);

namespace {

struct FrameRecord {
  uintptr_t fp;
  uintptr_t return_address;
};

// The x29 and x30 that our handler was given. It saved them in the last record below the kernel's frame.
FrameRecord registers_at_entry(uintptr_t frame) {
  const auto* record = static_cast<const FrameRecord*>(__builtin_frame_address(0));
  while (record->fp > reinterpret_cast<uintptr_t>(record) && record->fp < frame) {
    record = reinterpret_cast<const FrameRecord*>(record->fp);
  }
  return {record->fp, without_signature(record->return_address)};
}

// Long vectors overflow the context. One block then has the address of the rest, which the kernel checks.
void shift_extra_block(ucontext_t& registers, uintptr_t shift) {
  unsigned char* place = registers.uc_mcontext.__reserved;
  for (_aarch64_ctx* block; (block = reinterpret_cast<_aarch64_ctx*>(place))->magic != 0;
       place += block->size) {
    if (block->magic == EXTRA_MAGIC) reinterpret_cast<extra_context*>(block)->datap += shift;
  }
}

}  // namespace

// With no restorer, a handler returns through the vDSO, as it does when libc installs it.
KernelAction kernel_action(Handler handler, unsigned long flags, SignalMask mask) {
  return {handler, flags, nullptr, mask};
}

void enter_handler(Handler handler, int signal, siginfo_t* info, ucontext_t* registers, SignalMask mask,
                   uintptr_t frame_end, uintptr_t new_end) {
  constexpr size_t kAlignment = 16;
  const auto frame = reinterpret_cast<uintptr_t>(info);
  const FrameRecord entry = registers_at_entry(frame);
  const uintptr_t shift = new_end ? round_down(new_end - frame_end, kAlignment) : 0;
  if (new_end) {
    shift_extra_block(*registers, shift);
    std::memcpy(reinterpret_cast<void*>(frame + shift), info, frame_end - frame);
  }
  plumbline_jump_to_handler(signal, frame + shift, frame + shift + kSignalContextOffset, handler, mask,
                            entry.fp + shift, entry.return_address);
}

}  // namespace plumbline::run::arch

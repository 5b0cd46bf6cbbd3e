#include <cstring>

#include "hpcrun/arch/arch.hpp"

namespace plumbline::run::arch {

extern "C" void plumbline_signal_return();
extern "C" [[noreturn]] void plumbline_jump_to_handler(int signal, siginfo_t* info, ucontext_t* registers,
                                                       Handler handler, SignalMask mask, uintptr_t sp);

KernelAction kernel_action(Handler handler, unsigned long flags, SignalMask mask) {
  constexpr unsigned long kHasRestorer = 0x04000000;
  return {handler, flags | kHasRestorer, plumbline_signal_return, mask};
}

void enter_handler(Handler handler, int signal, siginfo_t* info, ucontext_t* registers, SignalMask mask,
                   uintptr_t frame_end, uintptr_t new_end) {
  // The frame is the return address, the context, the info and the vector registers, which are aligned.
  constexpr size_t kAlignment = 64;
  const uintptr_t frame = reinterpret_cast<uintptr_t>(registers) - sizeof(uintptr_t);
  const uintptr_t shift = new_end ? round_down(new_end - frame_end, kAlignment) : 0;
  const auto moved = [&]<typename Type>(Type* pointer) {
    return reinterpret_cast<Type*>(reinterpret_cast<uintptr_t>(pointer) + shift);
  };
  if (new_end) {
    fpregset_t& vectors = registers->uc_mcontext.fpregs;
    if (vectors) vectors = moved(vectors);
    std::memcpy(reinterpret_cast<void*>(frame + shift), reinterpret_cast<void*>(frame), frame_end - frame);
  }
  plumbline_jump_to_handler(signal, moved(info), moved(registers), handler, mask, frame + shift);
}

}  // namespace plumbline::run::arch

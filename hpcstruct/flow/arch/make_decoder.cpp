#include <elf.h>

#include "hpcstruct/flow/arch/x86_64.hpp"

namespace plumbline::hpcstruct {

std::unique_ptr<Decoder> make_decoder(unsigned machine) {
  switch (machine) {
#ifdef PLUMBLINE_HAS_ZYDIS
    case EM_X86_64: return make_zydis_x86_64_decoder();
#else
    case EM_X86_64: return make_capstone_x86_64_decoder();
#endif
    case EM_AARCH64: return make_aarch64_decoder();
    default: return nullptr;
  }
}

}  // namespace plumbline::hpcstruct

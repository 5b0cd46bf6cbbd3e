// x86-64 has two decoders. Zydis is several times faster and knows more instructions; Capstone serves where
// Zydis is not packaged.
#pragma once

#include <string_view>

#include "hpcstruct/flow/decoder.hpp"

namespace plumbline::hpcstruct {

inline constexpr size_t kX86DirectCallSize = 5;

// By the mnemonic alone, so anything packed is given as 128 bits wide.
Arithmetic x86_arithmetic(std::string_view name);
Slowness x86_slowness(std::string_view name);

inline Formula sign_extended(Formula source) {
  source.is_signed = true;
  return source;
}

// The result of `add destination, source`.
inline Formula added_to(Register destination, Formula source) {
  (source.load_size != 0 ? source.addend : source.index) = destination;
  return source;
}

std::unique_ptr<Decoder> make_zydis_x86_64_decoder();
std::unique_ptr<Decoder> make_capstone_x86_64_decoder();

}  // namespace plumbline::hpcstruct

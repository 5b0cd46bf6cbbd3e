#include "hpcstruct/flow/arch/x86_64.hpp"

#include "libcommon/support/user_text.hpp"

namespace plumbline::hpcstruct {

// Mnemonics are regular: [v] operation [digits] (s|p) (s|d|h).
Arithmetic x86_arithmetic(std::string_view name) {
  if (starts_with_any(name, {"fadd", "fsub", "fmul", "fdiv", "fsqrt", "fiadd", "fisub", "fimul", "fidiv"})) {
    return Arithmetic::kScalar;  // x87.
  }
  if (name.starts_with('v')) name.remove_prefix(1);
  if (name.size() < 4 || std::string_view("sdh").find(name.back()) == std::string_view::npos ||
      !starts_with_any(name, {"add", "sub", "mul", "div", "sqrt", "rsqrt", "rcp", "min", "max", "hadd",
                              "hsub", "dp", "fmadd", "fmsub", "fnmadd", "fnmsub", "fcmadd", "fcmul"})) {
    return Arithmetic::kOther;
  }
  const char shape = name[name.size() - 2];
  return shape == 's' ? Arithmetic::kScalar : shape == 'p' ? Arithmetic::kPacked128 : Arithmetic::kOther;
}

Slowness x86_slowness(std::string_view name) {
  if (starts_with_any(name, {"div", "idiv", "vdiv", "fdiv", "fidiv"})) return Slowness::kDivision;
  if (starts_with_any(name, {"sqrt", "vsqrt", "fsqrt"})) return Slowness::kSquareRoot;
  const bool gathers = starts_with_any(name, {"vgather", "vpgather", "vscatter", "vpscatter"});
  return gathers ? Slowness::kGather : Slowness::kNone;
}

}  // namespace plumbline::hpcstruct

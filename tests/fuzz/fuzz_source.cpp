// The input is a source file, in C and in Fortran.
#include "hpcstruct/source/statements.hpp"
#include "tests/fuzz/target.hpp"

using namespace plumbline;

int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  const std::string_view text(reinterpret_cast<const char*>(data), size);
  for (const hpcstruct::Statements& statements : {hpcstruct::scan_c(text), hpcstruct::scan_fortran(text)}) {
    for (const hpcstruct::LoopStatement& loop : statements.loops) {
      fuzz::require(loop.first_line <= loop.line && (loop.last_line == 0 || loop.line <= loop.last_line));
    }
  }
  return 0;
}

#pragma once

#include <capstone/capstone.h>

#include <mutex>

#include "hpcstruct/binary/cursor.hpp"
#include "libcommon/support/error.hpp"

namespace plumbline::hpcstruct {

// A handle, for use by one thread.
class Capstone {
 public:
  Capstone(cs_arch architecture, cs_mode mode, cs_opt_value syntax = CS_OPT_SYNTAX_INTEL) {
    static std::mutex opening;  // Capstone sets up global tables without a lock.
    const std::lock_guard lock(opening);
    if (cs_open(architecture, mode, &handle_) != CS_ERR_OK) {
      throw Error("The installed Capstone cannot decode this binary's machine.",
                  "Install one that was built with it.");
    }
    cs_option(handle_, CS_OPT_DETAIL, CS_OPT_ON);
    if (architecture == CS_ARCH_X86) cs_option(handle_, CS_OPT_SYNTAX, syntax);
    decoded_ = cs_malloc(handle_);
  }

  Capstone(const Capstone&) = delete;

  ~Capstone() {
    cs_free(decoded_, 1);
    cs_close(&handle_);
  }

  // The first instruction of `code`, valid until the next call. Null if it is unknown.
  const cs_insn* disassemble(Address address, Bytes code) {
    const uint8_t* start = code.data();
    size_t size = code.size();
    return cs_disasm_iter(handle_, &start, &size, &address, decoded_) ? decoded_ : nullptr;
  }

  std::string text(Address address, Bytes code) {
    const cs_insn* known = disassemble(address, code);
    return !known             ? ""
           : known->op_str[0] ? std::string(known->mnemonic) + " " + known->op_str
                              : known->mnemonic;
  }

 private:
  csh handle_ = 0;
  cs_insn* decoded_ = nullptr;
};

}  // namespace plumbline::hpcstruct

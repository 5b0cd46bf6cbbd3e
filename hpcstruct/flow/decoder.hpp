// The little that recovery needs to know about machine code. arch/ has one decoder for each machine.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>

#include "hpcstruct/binary/cursor.hpp"

namespace plumbline::hpcstruct {

enum class Flow : uint8_t {
  kNext,
  kPadding,       // Does nothing.
  kUnknown,       // Data, or an instruction newer than the decoder. Taken to go on.
  kCall,          // To `target`.
  kIndirectCall,  // Through the pointer at `target`, or computed if that is 0.
  kBranch,        // To `target`, or on.
  kJump,          // To `target`.
  kIndirectJump,  // Through the pointer at `target`, or computed if that is 0.
  kReturn,
  kTrap,
};

enum class Arithmetic : uint8_t { kOther, kScalar, kPacked128, kPacked256, kPacked512, kScalable };

enum class Slowness : uint8_t { kNone, kDivision, kSquareRoot, kGather };

struct Instruction {
  Address address = 0;
  Address target = 0;
  uint8_t size = 0;
  Flow flow = Flow::kNext;
  Arithmetic arithmetic = Arithmetic::kOther;  // On floating-point numbers.
  Slowness slowness = Slowness::kNone;

  Address end() const { return address + size; }
  bool is_call() const { return flow == Flow::kCall || flow == Flow::kIndirectCall; }
  bool is_direct_jump() const { return flow == Flow::kBranch || flow == Flow::kJump; }
  bool is_computed_jump() const { return flow == Flow::kIndirectJump && target == 0; }
  bool goes_on() const { return flow <= Flow::kBranch; }
};

using Register = uint8_t;  // A general register of any width, below 64.
inline constexpr Register kNoRegister = UINT8_MAX;

// base + (index << shift) + constant, or else what is loaded from there plus `addend`.
struct Formula {
  Register base = kNoRegister;
  Register index = kNoRegister;
  uint8_t shift = 0;
  uint64_t constant = 0;
  bool is_relative = false;  // The constant came from the program counter, and so is an address.
  uint8_t load_size = 0;     // 0 if nothing is loaded.
  bool is_signed = false;    // Of what is loaded, or else of the index.
  Register addend = kNoRegister;
};

// An instruction in the detail that it takes to follow a jump table.
struct Effect {
  uint64_t written = 0;              // A bit for each register.
  std::optional<Formula> result;     // What it writes, or where it jumps, if a Formula can say that.
  std::optional<uint64_t> compared;  // The constant that it compares with.
  // Of a branch on an unsigned comparison: whether the side with the lower values includes equality.
  std::optional<bool> includes_limit;
};

// For use by one thread. `code` starts at `address`, and is not empty.
class Decoder {
 public:
  virtual ~Decoder() = default;

  // The result is at least one byte long, and no longer than `code`.
  virtual Instruction decode(Address address, Bytes code) = 0;
  virtual Effect describe(Address address, Bytes code) = 0;
  virtual size_t direct_call_size() const = 0;
  // The first instruction as GNU's tools write it. Empty if it is unknown.
  virtual std::string text(Address address, Bytes code) = 0;
};

// `machine` is ELF's e_machine. Null if there is no decoder for it.
std::unique_ptr<Decoder> make_decoder(unsigned machine);

std::unique_ptr<Decoder> make_aarch64_decoder();

}  // namespace plumbline::hpcstruct

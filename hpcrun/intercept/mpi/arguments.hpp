#pragma once

#include <algorithm>

#include "hpcrun/intercept/mpi/library.hpp"

namespace plumbline::run::mpi {

// The arguments of one call, read by what they are for, whatever the binding and the library.
class Arguments {
 public:
  Arguments(const Signature& its_signature, Words& words) : signature(its_signature), words_(words) {}

  // A function does not mind being given more arguments than it takes.
  int pass_to(void* function) const {
    const Word* w = words_;
    const auto call = reinterpret_cast<int (*)(...)>(function);
    if (signature.words <= kFew) return call(w[0], w[1], w[2], w[3], w[4], w[5], w[6], w[7]);
    return call(w[0], w[1], w[2], w[3], w[4], w[5], w[6], w[7], w[8], w[9], w[10], w[11], w[12], w[13]);
  }

  // mpi_f08 lets the caller leave the error out, but we need to know.
  void ask_for_error(int64_t& room) {
    Word& error = words_[signature.error_position];
    if (signature.is_fortran() && error == 0) error = reinterpret_cast<Word>(&room);
  }
  bool has_succeeded(int result) const {
    const auto* error = signature.is_fortran() ? pointer<int>(words_[signature.error_position]) : &result;
    return !error || *error == 0;
  }

  bool has(Parameter parameter) const { return signature.has(parameter); }
  void replace(Parameter parameter, const void* address) {
    if (has(parameter)) words_[signature.position(parameter)] = reinterpret_cast<Word>(address);
  }

  template <typename Element>
  const Element* array(Parameter parameter) const {
    return pointer<Element>(word(parameter));
  }

  int integer(Parameter parameter) const {
    return signature.is_fortran() ? *array<int>(parameter) : static_cast<int>(word(parameter));
  }

  int64_t count(Parameter parameter) const {
    return has_large_counts() ? large_count(parameter) : integer(parameter);
  }
  // For an MPI_Count. Fortran's bindings disagree on its width, so only four bytes are read.
  int64_t large_count(Parameter parameter) const {
    return signature.is_fortran() ? integer(parameter) : static_cast<int64_t>(word(parameter));
  }
  int64_t count_at(Parameter parameter, size_t index) const {
    return has_large_counts() ? array<int64_t>(parameter)[index] : array<int>(parameter)[index];
  }

  Handle c_handle(Parameter parameter) const { return library.from_c(word(parameter)); }
  Handle c_handle_at(Parameter parameter, size_t index) const {
    return library.abi.has_wide_handles ? array<Handle>(parameter)[index] : array<uint32_t>(parameter)[index];
  }
  Handle handle(Parameter parameter, HandleKind kind) const {
    return signature.is_fortran() ? handle_at(parameter, kind) : c_handle(parameter);
  }
  Handle handle_at(Parameter parameter, HandleKind kind, size_t index = 0) const {
    if (signature.is_fortran()) return library.from_fortran(kind, array<int>(parameter)[index]);
    return c_handle_at(parameter, index);
  }

  bool is_in_place() const {
    if (!has(kBuffer)) return false;
    // A descriptor begins with the address of its data.
    const Word buffer = signature.binding == Binding::kDescriptors ? *array<Word>(kBuffer) : word(kBuffer);
    return buffer != 0 && std::ranges::count(library.sentinels(signature.is_fortran()).in_place, buffer) != 0;
  }
  // Whether the buffer could be MPI_IN_PLACE under an address that we did not find.
  bool has_unknown_buffer() const {
    if (!has(kBuffer) || !signature.is_fortran()) return false;
    return library.sentinels(true).in_place[signature.binding == Binding::kDescriptors] == 0;
  }
  bool is_ignored(Parameter status) const {
    return std::ranges::count(library.sentinels(signature.is_fortran()).ignored_status, word(status)) != 0;
  }

  // After a test or a probe: whether there was nothing yet.
  bool found_nothing() const {
    return (has(kFlag) && *array<int>(kFlag) == 0) || (has(kIndexCount) && *array<int>(kIndexCount) == 0);
  }

  const Signature& signature;

 private:
  static constexpr size_t kFew = 8;

  template <typename Element>
  static const Element* pointer(Word word) {
    return reinterpret_cast<const Element*>(word);
  }
  Word word(Parameter parameter) const { return has(parameter) ? words_[signature.position(parameter)] : 0; }
  bool has_large_counts() const { return signature.binding == Binding::kLargeCounts; }

  Words& words_;
};

}  // namespace plumbline::run::mpi

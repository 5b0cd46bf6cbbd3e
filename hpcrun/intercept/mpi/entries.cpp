// A wrapper for each name in calls.def. They are in every process, so none of this holds an address that the
// loader would have to work out.
#include <cstring>

#include "hpcrun/intercept/mpi/intercept.hpp"
#include "hpcrun/intercept/mpi/library.hpp"
#include "hpcrun/intercept/mpi/static_link.hpp"
#include "hpcrun/intercept/next.hpp"
#include "hpcrun/runtime/process.hpp"
#include "libcommon/support/hash.hpp"

namespace plumbline::run::mpi {
namespace {

using enum ContextRole;

// With its signature known and all inlined, a call leaves out what it would only have asked about.
template <const Signature& kSignature>
[[gnu::flatten]] int intercept_quickly(Entry& entry, const Cursor& caller, const void* frame, Words& words) {
  return intercept_as(kSignature, entry, caller, frame, words);
}

// Those that take the least time themselves. Each costs about ten kilobytes of code.
constexpr bool is_frequent(std::string_view symbol) {
  constexpr std::string_view kFrequent[] = {"MPI_Send",     "MPI_Recv",      "MPI_Isend",   "MPI_Irecv",
                                            "MPI_Sendrecv", "MPI_Wait",      "MPI_Waitall", "MPI_Test",
                                            "MPI_Iprobe",   "MPI_Allreduce", "mpi_send_",   "mpi_recv_",
                                            "mpi_isend_",   "mpi_irecv_",    "mpi_wait_",   "mpi_waitall_"};
  return std::ranges::count(kFrequent, symbol) > 0;
}

constexpr auto* interceptor_of(Kind kind) {
  if (kind == Kind::kControl) return intercept_control;
  return kind == Kind::kSpawn ? intercept_spawn : kind == Kind::kAbort ? intercept_abort : intercept;
}

template <const Signature& kSignature, bool kIsFrequent>
constexpr auto* interceptor_for() {
  if constexpr (kIsFrequent)
    return intercept_quickly<kSignature>;
  else
    return interceptor_of(kSignature.kind);
}

// Each is declared with as many words as the longest call, but reads only its own from the stack.
// clang-format off
#define GIVEN(position, word) ((position) < kGiven ? (word) : 0)
#define SYMBOL(symbol, name, binding, kind, ...)                                                \
  constexpr Signature signature_##symbol{Binding::binding, Kind::kind, __VA_ARGS__};            \
  constinit Entry entry_##symbol{signature_##symbol, #symbol, "MPI_" #name};                   \
  int wrap_##symbol(Word a, Word b, Word c, Word d, Word e, Word f, Word g, Word h, Word i,     \
                    Word j, Word k, Word l, Word m, Word n) {                                   \
    constexpr size_t kGiven = signature_##symbol.words;                                         \
    constexpr auto* kInterceptor = interceptor_for<signature_##symbol, is_frequent(#symbol)>(); \
    Words words = {a, b, c, d, e, f, GIVEN(6, g), GIVEN(7, h), GIVEN(8, i), GIVEN(9, j),        \
                   GIVEN(10, k), GIVEN(11, l), GIVEN(12, m), GIVEN(13, n)};                     \
    return kInterceptor(entry_##symbol, Cursor::caller(), __builtin_frame_address(0), words);   \
  }
// clang-format on
#include "hpcrun/intercept/mpi/calls.def"

constexpr uint64_t hash_of(const char* name) {
  uint64_t hash = 0;
  while (*name) hash = hash_combine(hash, *name++);
  return hash;
}

// All that a run without counted events does in a call, so that a job that is slow can be told from one that
// is stuck. It ends in a jump, which leaves no frame, and the arguments on the stack where they are.
template <Entry& kEntry, typename... Registers>
int pass_on(Registers... registers) {
  note_progress();
  return reinterpret_cast<int (*)(Registers...)>(kEntry.next.load(std::memory_order_relaxed))(registers...);
}

// Every run needs the rank, the time in which MPI is in use, the workers, the abort and the pauses. The other
// counted events need to know which calls are MPI's own.
template <Entry& kEntry, const Signature& kSignature, size_t... kRegisters>
Wrapper choose(void* wrapper, bool counts_calls, std::index_sequence<kRegisters...>) {
  constexpr Kind kKind = kSignature.kind;
  if (counts_calls || kKind == Kind::kInit || kKind == Kind::kFinalize || interceptor_of(kKind) != intercept)
    return {&kEntry, wrapper};
  if constexpr (kSignature.shows_progress() && kSignature.binding != Binding::kProfiling)
    return {&kEntry, reinterpret_cast<void*>(pass_on<kEntry, decltype(Word{kRegisters})...>)};
  return {};
}

Wrapper wrapper_with_hash(uint64_t hash) {
  const bool counts_calls = process.is_measured() && process.counts_calls();
  constexpr auto kRegisters = std::make_index_sequence<arch::kArgumentRegisters>();
  switch (hash) {
#define SYMBOL(symbol, ...)                                                                                 \
  case hash_of(#symbol):                                                                                    \
    return choose<entry_##symbol, signature_##symbol>(reinterpret_cast<void*>(wrap_##symbol), counts_calls, \
                                                      kRegisters);
#include "hpcrun/intercept/mpi/calls.def"
    default: return {};
  }
}

}  // namespace

Wrapper find_wrapper(const char* symbol) {
  const char* rest = symbol + (symbol[0] == 'P');
  const bool is_mpis = (rest[0] == 'M' && rest[1] == 'P') || (rest[0] == 'm' && rest[1] == 'p');
  const Wrapper found = is_mpis ? wrapper_with_hash(hash_of(symbol)) : Wrapper{};
  const Entry* entry = found.entry;
  return entry && std::strcmp(entry->symbol, symbol) == 0 ? found : Wrapper{};
}

}  // namespace plumbline::run::mpi

PLUMBLINE_EXPORT void* plumbline_bind_linked_mpi_1(const char* symbol, void* function, FindLinked find) {
  using namespace plumbline::run::mpi;
  const Wrapper wrapper = find_wrapper(symbol);
  if (!wrapper.entry) return nullptr;
  // The archive was linked with a shared MPI, whose calls reach us anyway.
  if (const void* known = wrapper.entry->next; known && known != function) return nullptr;
  library.find_linked = find;
  bind(*wrapper.entry, function, false);
  return wrapper.function;
}

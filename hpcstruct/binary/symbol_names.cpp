#include "hpcstruct/binary/symbol_names.hpp"

#include <algorithm>
#include <cctype>

#include "libcommon/support/user_text.hpp"

namespace plumbline::hpcstruct {
namespace {

constexpr size_t kAbsent = std::string_view::npos;
constexpr std::string_view kDigits = "0123456789";

// clang-format off
constexpr std::string_view kMovedParts[] = {"cold", "warm", "eh", "__part"};
constexpr std::string_view kCopies[] = {
    // gcc's passes,
    "constprop", "isra", "part", "lto_priv", "localalias", "simdclone", "clone",
    // LLVM's and BOLT's,
    "llvm", "__uniq", "specialized", "argprom", "argelim", "memprof", "internalized", "content", "Tgm", "cfi",
    "cfi_jt", "extracted", "org", "icf",
    // the stages of a coroutine,
    "resume", "destroy", "cleanup", "noalloc", "actor",
    // and the versions for several processors.
    "default", "resolver", "ifunc", "aes", "pclmul", "vpclmulqdq", "popcnt", "mmx", "cmov", "xop", "gfni", "f16c",
    "lzcnt", "movbe", "adx", "sha", "vaes", "abm"};
constexpr std::string_view kProcessorFamilies[] = {"arch_", "avx", "sse", "ssse", "fma", "bmi", "amx", "_M"};
// clang-format on

bool marks_copy(std::string_view word) {
  if (word.empty()) return false;
  // clang's cpu_specific takes one letter.
  const bool is_for_processor = word.size() == 1 || starts_with_any(word, kProcessorFamilies);
  return is_for_processor || word.find_first_not_of(kDigits) == kAbsent || is_among(word, kMovedParts) ||
         is_among(word, kCopies);
}

// Some languages allow dots in names. So a suffix is dropped only if its first word is a known mark.
std::string_view without_copy_marks(std::string_view symbol) {
  size_t start = 0;  // Past the dot of a Fortran submodule.
  for (const std::string_view separator : {"_MOD_", "_mp_"}) {
    if (const size_t at = symbol.find(separator); at != kAbsent) start = at;
  }
  const size_t dot = symbol.find('.', start);
  if (dot == kAbsent || dot == 0) return symbol;
  const std::string_view rest = symbol.substr(dot + 1);
  return marks_copy(rest.substr(0, rest.find('.'))) ? symbol.substr(0, dot) : symbol;
}

// _ZGVdN4v_sin is sin for vectors: the letters give the instruction set, the mask and the parameters.
std::string_view scalar_symbol(std::string_view symbol) {
  const bool is_vector = symbol.size() > 6 && symbol.starts_with("_ZGV") &&
                         std::islower(static_cast<unsigned char>(symbol[4])) &&
                         (symbol[5] == 'N' || symbol[5] == 'M');
  const size_t separator = is_vector ? symbol.find('_', 6) : kAbsent;
  return separator != kAbsent && separator + 1 < symbol.size() ? symbol.substr(separator + 1) : symbol;
}

// gcc gives the stages of a coroutine one parameter, whose type has the coroutine's symbol:
// gen(gen()::_Z3genv.Frame*).
std::string name_of_coroutine(std::string name) {
  const size_t end = name.rfind(".Frame*)");
  const size_t scope = end != kAbsent ? name.rfind("::", end) : kAbsent;
  if (scope == kAbsent) return name;
  const std::string symbol = name.substr(scope + 2, end - scope - 2);
  return demangle_cpp(symbol).value_or(symbol);
}

// A suffix starts at the first dot that is not within the name of a type.
std::optional<std::string> cpp_name(std::string_view symbol) {
  constexpr int kMostDots = 8;
  size_t dot = 0;
  for (int tried = 0; tried < kMostDots && dot != kAbsent; ++tried) {
    dot = symbol.find('.', dot + 1);
    if (auto name = demangle_cpp(symbol.substr(0, dot))) return tried == 0 ? name : name_of_coroutine(*name);
  }
  return std::nullopt;
}

// The text from after the first `separators` underscores up to `end`.
std::optional<std::string_view> middle_of(std::string_view symbol, int separators, size_t end) {
  size_t start = 0;
  for (; separators > 0 && start < end; --separators) start = std::min(symbol.find('_', start), end) + 1;
  return end != kAbsent && start < end ? std::optional(symbol.substr(start, end - start)) : std::nullopt;
}

}  // namespace

std::string source_name(std::string_view symbol) {
  symbol = scalar_symbol(symbol);
  if (is_mangled(symbol)) {
    if (auto rust = demangle_rust(symbol)) return *std::move(rust);
    if (auto cpp = cpp_name(symbol)) return *std::move(cpp);
  }
  // These come from a `declare reduction`, which need not be in any function.
  if (symbol.starts_with(".omp_combiner.")) return "OpenMP combiner";
  if (symbol.starts_with(".omp_initializer.")) return "OpenMP initializer";
  symbol = without_copy_marks(symbol);
  return demangle_fortran(symbol).value_or(std::string(symbol));
}

std::string_view hot_symbol(std::string_view symbol) {
  const std::string_view unnumbered = symbol.substr(0, symbol.find_last_not_of(".0123456789") + 1);
  const size_t dot = unnumbered.rfind('.');
  return dot != kAbsent && is_among(unnumbered.substr(dot + 1), kMovedParts) ? symbol.substr(0, dot) : "";
}

std::optional<std::string_view> openmp_host(std::string_view symbol) {
  // clang-format off
  constexpr std::string_view kMarks[] = {
      "._omp_fn.", "._omp_cpyfn.", "._loopfn.",  // gcc
      ".omp_outlined", ".omp_task_entry", ".omp_task_dup.", ".omp_task_destructor.", ".omp_task_privates_map.",
      ".omp.reduction.", ".omp.copyprivate.", ".red_init.", ".red_comb.", ".red_fini.",  // clang
      "..omp_par",   // flang
      ".DIR.OMP."};  // Intel's LLVM compilers
  // clang-format on
  // LLVM's target regions: __omp_offloading_DEVICE_FILE_solve_l12.
  if (symbol.starts_with("__omp_offloading_"))
    return middle_of(symbol, 6, symbol.substr(0, symbol.find('.')).rfind("_l"));
  for (size_t dot = symbol.find('.'); dot != kAbsent; dot = symbol.find('.', dot + 1)) {
    if (starts_with_any(symbol.substr(dot), kMarks)) return symbol.substr(0, dot);
  }
  // Intel's classic compilers: L_solve_12__par_loop0_2_0.
  const size_t kind = symbol.starts_with("L_") ? symbol.find("__par_") : kAbsent;
  return kind != kAbsent ? middle_of(symbol, 1, symbol.rfind('_', kind - 1)) : std::nullopt;
}

}  // namespace plumbline::hpcstruct

#include "hpcrun/intercept/labels/tools.hpp"

#include "hpcrun/intercept/next.hpp"
#include "hpcrun/runtime/process.hpp"

namespace plumbline::run::tools {
namespace {

constexpr std::string_view kNvtxVariable = "NVTX_INJECTION64_PATH";
constexpr char kKokkosVariables[2][24] = {"KOKKOS_TOOLS_LIBS", "KOKKOS_PROFILE_LIBRARY"};

constinit std::atomic<char* (*)(const char*)> next_getenv = nullptr;
bool has_kokkos_tool_arguments = false;

[[gnu::constructor(200)]] void look_up_getenv() {
  next_getenv = reinterpret_cast<char* (*)(const char*)>(find_next("getenv"));
}

// An allocator may ask before that, from within the look-up.
char* real_getenv(const char* name) {
  const auto next = next_getenv.load(std::memory_order_relaxed);
  return next ? next(name) : const_cast<char*>(find_variable(environ, name));
}

bool wants_tool(const Library& asker, const char* variable) {
  if (variable == kNvtxVariable) return asker.has_text("InitializeInjectionNvtx2");
  const auto is_set = [](const char* name) { return real_getenv(name) != nullptr; };
  return !has_kokkos_tool_arguments && std::ranges::none_of(kKokkosVariables, is_set) &&
         kokkos_takes_tool(asker, variable);
}

[[gnu::noinline]] char* value_or_our_path(const char* variable, const void* caller) {
  if (char* value = real_getenv(variable); value || !process.is_measured()) return value;
  const std::optional<Library> asker = Library::at(caller),
                               self = Library::at(reinterpret_cast<void*>(wants_tool));
  // Kokkos takes a semicolon for the end of the path.
  return asker && self && wants_tool(*asker, variable) && !std::strchr(self->path(), ';')
             ? const_cast<char*>(self->path())
             : nullptr;
}

}  // namespace

void look_at_arguments(std::span<char* const> arguments) {
  has_kokkos_tool_arguments = std::ranges::any_of(
      arguments, [](std::string_view word) { return word.starts_with("--kokkos-tools-"); });
}

void* callback_for_dlsym(void* handle, const char* name) {
  if ((name[0] != 'k' && name[0] != 'I') || handle == RTLD_DEFAULT || handle == RTLD_NEXT ||
      !process.is_measured())
    return nullptr;
  if (name == std::string_view("InitializeInjectionNvtx2"))
    return static_cast<const link_map*>(handle)->l_ld == _DYNAMIC ? reinterpret_cast<void*>(initialise_nvtx)
                                                                  : nullptr;
  if (!std::string_view(name).starts_with("kokkosp_")) return nullptr;
  // A tool may open others in its turn. Only the first is the one that Kokkos calls.
  static constinit std::atomic<void*> first_tool = nullptr;
  if (void* known = nullptr; !first_tool.compare_exchange_strong(known, handle) && known != handle)
    return nullptr;
  return kokkos_callback(name, next_dlsym()(handle, name));
}

}  // namespace plumbline::run::tools

PLUMBLINE_EXPORT char* getenv(const char* name) noexcept {
  using namespace plumbline::run::tools;
  const auto is_it = [&](std::string_view variable) { return name == variable; };
  const bool names_tool =
      name[0] == 'K' ? std::ranges::any_of(kKokkosVariables, is_it) : name[0] == 'N' && is_it(kNvtxVariable);
  return names_tool ? value_or_our_path(name, __builtin_return_address(0)) : real_getenv(name);
}

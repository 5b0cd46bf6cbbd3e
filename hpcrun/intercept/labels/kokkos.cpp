// Kokkos's kernels, regions and deep copies are regions. A tool of the user's still gets every call.
#include "hpcrun/base/text.hpp"
#include "hpcrun/intercept/labels/regions.hpp"
#include "hpcrun/intercept/labels/tools.hpp"

namespace plumbline::run::tools {
namespace {

// These two are as in Kokkos's interface.
struct Space {
  char name[64];
};
struct ToolSettings {
  bool wants_fences;
};

enum Callback {
  kBeginFor,
  kEndFor,
  kBeginReduce,
  kEndReduce,
  kBeginScan,
  kEndScan,
  kPush,
  kPop,
  kBeginCopy,
  kEndCopy,
  kSettings,
  kCount
};

constinit void* callbacks_of_tool[kCount] = {};
bool tool_measures = false;

template <typename... Arguments>
void pass_on(Callback which, Arguments... arguments) {
  if (callbacks_of_tool[which])
    reinterpret_cast<void (*)(Arguments...)>(callbacks_of_tool[which])(arguments...);
}

template <Callback kWhich>
void begin_kernel(const char* name, uint32_t device, uint64_t* id) {
  pass_on(kWhich, name, device, id);
  begin_region(name);
}

template <Callback kWhich>
void end_kernel(uint64_t id) {
  end_region();
  pass_on(kWhich, id);
}

void push(const char* name) {
  pass_on(kPush, name);
  begin_region(name);
}

template <Callback kWhich>
void end() {
  end_region();
  pass_on(kWhich);
}

void begin_copy(Space to_space, const char* to, const void* target, Space from_space, const char* from,
                const void* source, uint64_t bytes) {
  pass_on(kBeginCopy, to_space, to, target, from_space, from, source, bytes);
  begin_region(Text<256>("deep copy from ", region_name(from), " to ", region_name(to)).view());
}

// Kokkos fences around every kernel unless its tool says otherwise.
void request_settings(uint32_t count, ToolSettings* settings) {
  if (!tool_measures) settings->wants_fences = false;
  pass_on(kSettings, count, settings);
}

}  // namespace

bool kokkos_takes_tool(const Library& asker, std::string_view variable) {
  // That flag came with 3.4, and with it the way to turn fences off. From 3.7 the older variable gives a
  // warning.
  return asker.has_text("--kokkos-tools-help") &&
         (variable == "KOKKOS_TOOLS_LIBS" || !asker.has_text("KOKKOS_TOOLS_LIBS"));
}

void* kokkos_callback(std::string_view name, void* theirs) {
  name.remove_prefix(sizeof "kokkosp_" - 1);
  tool_measures |= theirs && (name.starts_with("begin_") || name.starts_with("end_") ||
                              name.find("profile_") != name.npos);
  const auto take = [&](std::string_view its_name, Callback which, auto* ours) {
    if (name != its_name) return static_cast<void*>(nullptr);
    callbacks_of_tool[which] = theirs;
    return reinterpret_cast<void*>(ours);
  };
  void* const found[] = {take("begin_parallel_for", kBeginFor, begin_kernel<kBeginFor>),
                         take("end_parallel_for", kEndFor, end_kernel<kEndFor>),
                         take("begin_parallel_reduce", kBeginReduce, begin_kernel<kBeginReduce>),
                         take("end_parallel_reduce", kEndReduce, end_kernel<kEndReduce>),
                         take("begin_parallel_scan", kBeginScan, begin_kernel<kBeginScan>),
                         take("end_parallel_scan", kEndScan, end_kernel<kEndScan>),
                         take("push_profile_region", kPush, push),
                         take("pop_profile_region", kPop, end<kPop>),
                         take("begin_deep_copy", kBeginCopy, begin_copy),
                         take("end_deep_copy", kEndCopy, end<kEndCopy>),
                         take("request_tool_settings", kSettings, request_settings)};
  const auto* ours = std::ranges::find_if(found, [](void* function) { return function != nullptr; });
  return ours != std::end(found) ? *ours : nullptr;
}

}  // namespace plumbline::run::tools

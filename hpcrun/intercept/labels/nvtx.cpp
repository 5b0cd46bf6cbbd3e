// The ranges that NVTX pushes and pops are regions. Its numbers and layouts here are those of versions 2
// and 3.
#include "hpcrun/base/text.hpp"
#include "hpcrun/intercept/labels/regions.hpp"
#include "hpcrun/intercept/labels/tools.hpp"
#include "hpcrun/runtime/process.hpp"

namespace plumbline::run::tools {
namespace {

struct Attributes {
  enum class Message : int32_t { kText = 1, kWideText = 2, kRegistered = 3 };

  char colour_and_payload[32];
  Message kind;
  const void* message;
};

// What a push or a pop returns without any tool.
constexpr int kNotTracked = -2;

// A stray pop must not end a region of another kind.
constinit thread_local uint32_t open_ranges = 0;

int push_text(const char* text) {
  std::string_view name = region_name(text);
  // PyTorch numbers each call of an operator, and may add its arguments' sizes.
  for (const std::string_view suffix : {", seq = ", ", op_id = ", ", sizes = "})
    name.remove_suffix(name.size() - std::min(name.find(suffix), name.size()));
  ++open_ranges;
  begin_region(name);
  return kNotTracked;
}

Text<256> narrowed(const wchar_t* wide) {
  Text<256> text;
  for (size_t at = 0; wide && wide[at] != 0 && at < 256; ++at)
    text << Character{static_cast<uint32_t>(wide[at])};
  return text;
}

int push_wide(const wchar_t* text) { return push_text(narrowed(text).c_str()); }

int push_attributes(const Attributes* attributes) {
  using enum Attributes::Message;
  if (attributes && attributes->kind == kWideText)
    return push_wide(static_cast<const wchar_t*>(attributes->message));
  const bool has_text = attributes && (attributes->kind == kText || attributes->kind == kRegistered);
  return push_text(has_text ? static_cast<const char*>(attributes->message) : nullptr);
}

int pop_range() {
  if (open_ranges > 0) {
    --open_ranges;
    end_region();
  }
  return kNotTracked;
}

int push_in_domain(const void*, const Attributes* attributes) { return push_attributes(attributes); }
int pop_in_domain(const void*) { return pop_range(); }

// The handle is a lasting copy of the text.
const char* register_text(const void*, const char* text) {
  return process.dictionary.copy_of(region_name(text));
}
const char* register_wide_text(const void* domain, const wchar_t* text) {
  return register_text(domain, narrowed(text).c_str());
}

}  // namespace

int initialise_nvtx(const void* (*get_table)(uint32_t)) {
  constexpr uint32_t kCallbacksTable = 1, kCore = 1, kDomains = 5;
  struct Callbacks {
    size_t size;
    int (*get_slots)(uint32_t module, void**** slots, unsigned* count);
  };
  const auto* callbacks = static_cast<const Callbacks*>(get_table(kCallbacksTable));
  if (!callbacks) return 0;
  const auto fill = [&](uint32_t module, unsigned slot, auto* function) {
    void*** slots = nullptr;
    unsigned count = 0;
    if (callbacks->get_slots(module, &slots, &count) && slot < count && slots[slot])
      *slots[slot] = reinterpret_cast<void*>(function);
  };
  fill(kCore, 8, push_attributes);
  fill(kCore, 9, push_text);
  fill(kCore, 10, push_wide);
  fill(kCore, 11, pop_range);
  fill(kDomains, 4, push_in_domain);
  fill(kDomains, 5, pop_in_domain);
  fill(kDomains, 10, register_text);
  fill(kDomains, 11, register_wide_text);
  return 1;
}

}  // namespace plumbline::run::tools

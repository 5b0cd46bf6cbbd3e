#include "hpcrun/intercept/io/files.hpp"

#include <fcntl.h>

#include "hpcrun/base/memory.hpp"
#include "hpcrun/base/text.hpp"
#include "hpcrun/runtime/label.hpp"

namespace plumbline::run::io {
namespace {

// Files share the dictionary with modules and regions, and must not fill it.
constexpr uint32_t kMostFiles = 8192;
// Higher descriptors are asked about each time.
constexpr unsigned kKnownDescriptors = 1 << 16;

constinit std::atomic<LabelId> known[kKnownDescriptors];
constinit std::atomic<unsigned> highest_known = 0;
constinit std::atomic<LabelId> newest_file;
constinit std::atomic<uint32_t> file_count = 0;

LabelId label_for(const char* target) {
  static constinit Label pipes("<pipes>", ContextRole::kFileName),
      sockets("<sockets>", ContextRole::kFileName), others("<other files>", ContextRole::kFileName);
  if (std::string_view(target).starts_with("pipe:")) return pipes.id();
  if (std::string_view(target).starts_with("socket:")) return sockets.id();
  const LabelId label = file_count < kMostFiles
                            ? plumbline_services.label(target, ContextRole::kFileName)
                            : plumbline_services.known_label(target, ContextRole::kFileName);
  if (label > newest_file) {
    newest_file = label;
    ++file_count;
  }
  return label != kNoLabel ? label : others.id();
}

// The program's stack may have no room for a path.
LabelId ask_kernel(int descriptor) {
  constexpr std::string_view kDeleted = " (deleted)";
  auto* target = static_cast<char*>(map_pages(kMaxPath));
  if (!target) return kNoLabel;
  const long size = sys(SYS_readlinkat, AT_FDCWD, Text<48>("/proc/thread-self/fd/", descriptor).c_str(),
                        target, kMaxPath - 1);
  if (std::string_view(target).ends_with(kDeleted)) target[size - kDeleted.size()] = '\0';
  const LabelId label = size > 0 ? label_for(target) : kNoLabel;
  unmap_pages(target, kMaxPath);
  return label;
}

}  // namespace

LabelId file_of(int descriptor) {
  if (descriptor < 0) return kNoLabel;
  const auto index = static_cast<unsigned>(descriptor);
  if (index >= kKnownDescriptors) return ask_kernel(descriptor);
  if (const LabelId label = known[index].load(std::memory_order_relaxed); label != kNoLabel) return label;
  for (unsigned highest = highest_known;
       highest < index && !highest_known.compare_exchange_weak(highest, index);)
    continue;
  return known[index] = ask_kernel(descriptor);
}

void forget_descriptors(unsigned first, unsigned last) {
  for (unsigned index = first; index <= std::min(last, highest_known.load()); ++index)
    known[index] = kNoLabel;
}

}  // namespace plumbline::run::io

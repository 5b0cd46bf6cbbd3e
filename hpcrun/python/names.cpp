#include "hpcrun/python/names.hpp"

#include "hpcrun/base/system.hpp"
#include "hpcrun/python/lines.hpp"

namespace plumbline::run::python {
namespace {

constexpr size_t kLongestName = 1024;

constinit std::atomic<uint32_t> function_count = 0;

// An object's fields, which read as zeros unless it is readable and of the expected type.
class Object {
 public:
  Object(const Interpreter& python, uintptr_t address, uintptr_t type, MemoryReader& memory)
      : body_(address + python.layout.header()), memory_(memory) {
    if (address % sizeof address != 0 || get<uintptr_t>(kType) != type) body_ = 0;
  }

  explicit operator bool() const { return body_ != 0; }
  uintptr_t at(unsigned offset) const { return body_ + offset; }

  template <typename Value>
  Value get(int offset) const {
    Value value{};
    if (body_ != 0) memory_.read(body_ + offset, value);
    return value;
  }

 private:
  uintptr_t body_;
  MemoryReader& memory_;
};

bool append_text(auto& text, const Interpreter& python, uintptr_t address, size_t longest,
                 MemoryReader& memory) {
  constexpr unsigned kWidth = 7, kIsCompact = 8, kIsAscii = 16;
  const Object object(python, address, python.text_type, memory);
  const auto [ascii, other, kind_shift] = python.layout.text;
  const uint32_t state = object.get<uint32_t>(kTextState) >> kind_shift;
  const size_t width = state & kWidth, length = std::min(object.get<size_t>(kLength), longest);
  const uintptr_t first = object.at(state & kIsAscii ? ascii : other);
  if (!(state & kIsCompact) || width == 0 || width > 4 || !memory.can_read(first, length * width))
    return false;
  for (size_t i = 0; i < length; ++i) {
    uint32_t character = 0;
    memory.read(first + i * width, character, width);
    // Python keeps the bytes of a path that are not UTF-8 as these.
    if (const auto byte = static_cast<char>(character); character >= 0xDC80 && character <= 0xDCFF) {
      text << std::string_view(&byte, 1);
    } else if (character != 0) {
      text << Character{character};
    }
  }
  return true;
}

// A script may be named from the working folder, which the analysis does not know.
void make_absolute(auto& text, size_t start, const char* working_folder) {
  const std::string_view file = std::string_view(text.c_str() + start);
  if (file.starts_with('/') || !file.ends_with(".py") || text.size() >= kMaxPath) return;
  char* end = text.data() + text.size();
  const long size = sys(SYS_readlinkat, AT_FDCWD, working_folder, end, kMaxPath - 2) + 1;
  if (size <= 1) return;
  end[size - 1] = '/';
  std::rotate(text.data() + start, end, end + size);
  text.resize(text.size() + size);
}

}  // namespace

std::optional<SourceId> Names::learn(const Interpreter& python, uintptr_t address, Dictionary& dictionary,
                                     MemoryReader& memory) {
  const Layout& layout = python.layout;
  const Object code(python, address, python.code_type, memory);
  // Only a call record that is not filled yet can lead to freed code. Its count of references is then 0 or a
  // link.
  const uint64_t references = code.get<uint64_t>(-static_cast<int>(kHeader));
  if (!code || (layout.link == Layout::Link::kCallRecord && references - 1 >= UINT32_MAX))
    return std::nullopt;

  if (!append_text(text_.resize(0), python, code.get<uintptr_t>(layout.code.name), kLongestName, memory))
    text_ << "<no name>";
  const size_t file = (text_ << std::string_view("\0", 1)).size();
  append_text(text_, python, code.get<uintptr_t>(layout.code.file), kMaxPath, memory);
  // The interpreter's own frame around a constructor.
  if (text_.view() == std::string_view("__init__\0__init__", 17)) return std::nullopt;
  make_absolute(text_, file, python.working_folder);

  const measurement::SourceFunction head{code.get<uint32_t>(layout.code.first_line)};
  const SourceId known = dictionary.known_source(head, text_.view());
  if (known != kNoSource || function_count >= kMostFunctions) return known;
  ++function_count;
  return dictionary.source(head, text_.view());
}

uint32_t Names::line_of(const Interpreter& python, const Activation& running, MemoryReader& memory) {
  constexpr size_t kLongestTable = 1 << 24;
  const Layout& layout = python.layout;
  const Object code(python, running.code, python.code_type, memory);
  const auto first_line = code.get<uint32_t>(layout.code.first_line);

  int64_t offset =
      int64_t{static_cast<int32_t>(running.instruction)} * (layout.lines == Layout::Lines::kByLength ? 2 : 1);
  if (layout.lines == Layout::Lines::kLocations) {
    uintptr_t bytecode = code.at(layout.code.bytecode);
    // The copies follow their count.
    if (running.copy != 0)
      memory.read(code.get<uintptr_t>(layout.code.copies) + sizeof bytecode * (1UL + running.copy), bytecode);
    offset = static_cast<int64_t>(running.instruction - bytecode);
  }
  if (offset < 0) return first_line;  // It has not begun.

  const Object table(python, code.get<uintptr_t>(layout.code.lines), python.bytes_type, memory);
  const size_t size = table.get<size_t>(kLength);
  const void* bytes = table && size < kLongestTable ? memory.find(table.at(kBytes), size) : nullptr;
  return bytes ? find_line(layout.lines, {static_cast<const uint8_t*>(bytes), size}, first_line, offset) : 0;
}

}  // namespace plumbline::run::python

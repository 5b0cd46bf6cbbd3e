// Tells which CPython a module is, by its symbols.
#pragma once

#include <algorithm>

#include "hpcrun/base/text.hpp"
#include "hpcrun/python/interpreter.hpp"

namespace plumbline::run::python {

inline constexpr char kEvaluator[] = "_PyEval_EvalFrameDefault";

// `address_of` gives where the process has one of the module's symbols, or 0. None for a build that we do not
// know.
std::optional<Interpreter> identify(ModuleId module, std::string_view path, Range evaluator,
                                    const auto& address_of, MemoryReader& memory) {
  // Before 3.11, the version shows only in the functions that it has.
  unsigned long version = 0;
  const unsigned major_and_minor = memory.read(address_of("Py_Version"), version) ? version >> 16
                                   : address_of("PyGC_Enable")                    ? 0x30A
                                   : address_of("PyFrame_GetBack")                ? 0x309
                                                                                  : 0;
  const bool is_free_threaded = address_of("_Py_DecRefShared") != 0;
  const Layout* layout = std::ranges::find_if(kLayouts, [&](const Layout& each) {
    return 0x300U + each.minor == major_and_minor && each.is_free_threaded == is_free_threaded;
  });
  if (layout == std::end(kLayouts)) return std::nullopt;

  const std::string_view file = base_name(path);
  const Interpreter python{.layout = *layout,
                           .code_type = address_of("PyCode_Type"),
                           .text_type = address_of("PyUnicode_Type"),
                           .bytes_type = address_of("PyBytes_Type"),
                           .module = module,
                           .is_whole_module = file.starts_with("python") || file.starts_with("libpython"),
                           .evaluator = evaluator};
  // A debugging build may have longer headers.
  uintptr_t name = 0;
  char text[5] = {};
  const bool has_expected_objects =
      python.text_type && python.bytes_type &&
      memory.read(python.code_type + layout->header() + kTypeName, name) && memory.read(name, text) &&
      std::string_view(text, sizeof text) == std::string_view("code\0", sizeof text);
  return has_expected_objects ? std::optional(python) : std::nullopt;
}

}  // namespace plumbline::run::python

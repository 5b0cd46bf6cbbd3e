#include "hpcstruct/scopes/function_name.hpp"

#include <algorithm>

#include "hpcstruct/binary/symbol_names.hpp"
#include "libcommon/support/folded_name.hpp"

namespace plumbline::hpcstruct {
namespace {

std::string name_by_address(const Binary& binary, Address address) {
  return structure::address_name(binary.file.path().native(), address);
}

std::string stub_name(const Binary& binary, const Import& import) {
  const Symbol* indirect = import.name.empty() ? binary.symbol_at(import.definition) : nullptr;
  const std::string_view target = indirect ? indirect->name : import.name;
  return (target.empty() ? name_by_address(binary, import.definition) : source_name(target)) + "@plt";
}

// The symbol knows the public alias and the parameters of a static function. DWARF knows the module or
// program of any Fortran procedure, and its name without the underscore.
std::string best_name(std::string_view symbol, const std::optional<Declaration>& declaration,
                      const TextPool& texts) {
  std::string name = source_name(symbol);
  const bool is_declared = declaration && declaration->name != TextId::kEmpty;
  if (is_declared && (declaration->is_fortran || name.empty() || is_mangled(name)))
    name = texts[declaration->name];
  return name;
}

// The function that has a body's directive may have been inlined into the one that uses the body.
uint32_t frame_of_directive(const FunctionSource& user, const FunctionSource& body) {
  if (!body.declaration) return 0;
  const auto run = std::ranges::find(user.lines, body.declaration->source, &LineRun::source);
  return run != user.lines.end() ? user.frame_at(run->range.begin) : 0;
}

}  // namespace

FunctionName FunctionNames::of(const Function& function, const FunctionSource& source) {
  if (function.import) return {stub_name(binary_, *function.import)};
  // Go mangles nothing, and its names have dots.
  if (binary_.is_go && !function.symbol.empty()) return {std::string(function.symbol)};

  const std::vector<std::string_view> symbols = folded_.of(function, source);
  if (symbols.empty()) return name_as(function.symbol, function, source);
  const FunctionName first = name_as(symbols.front(), function, source);
  std::vector<std::string> names{first.text};
  for (const std::string_view symbol : std::span(symbols).subspan(1))
    names.push_back(name_as(symbol, function, {}).text);
  return {folded_name(names), first.role, true};
}

FunctionName FunctionNames::name_as(std::string_view symbol, const Function& function,
                                    const FunctionSource& source) {
  const std::optional<Declaration>& declaration = source.declaration;
  const auto by_address = [&] { return name_by_address(binary_, function.entry); };
  const std::optional<std::string_view> host =
      openmp_host(symbol.empty() && declaration ? texts_[declaration->name] : symbol);
  std::string name = host ? host_name(*host, function, source, 0) : best_name(symbol, declaration, texts_);
  if (!host)
    return name.empty() ? FunctionName{by_address(), ContextRole::kUnnamed} : FunctionName{std::move(name)};
  if (name.empty()) return {by_address() + " [omp region]", ContextRole::kOpenMpBody};

  const uint32_t line = declaration ? declaration->source.line : 0;
  const std::string place = line != 0 ? "line " + std::to_string(line) : by_address();
  return {name + " [omp region at " + place + "]", ContextRole::kOpenMpBody};
}

// `host` is what the body's symbol says of its function, which may be nothing.
std::string FunctionNames::host_name(std::string_view host, const Function& body,
                                     const FunctionSource& source, int depth) {
  constexpr int kDeepestNesting = 16;
  const bool needs_code = host.empty() && source.openmp_host.is_doubtful && depth < kDeepestNesting;
  const Function* user = needs_code ? users_.user_of(body) : nullptr;
  if (!user) return best_name(host, source.openmp_host.declaration, texts_);

  const FunctionSource around = reader_.read(user->entry, user->ranges());
  if (const uint32_t frame = frame_of_directive(around, source); frame != 0)
    return std::string(texts_[around.frames[frame].name]);
  const std::optional<std::string_view> outer = openmp_host(user->symbol);
  return outer ? host_name(*outer, *user, around, depth + 1)
               : best_name(user->symbol, around.declaration, texts_);
}

}  // namespace plumbline::hpcstruct

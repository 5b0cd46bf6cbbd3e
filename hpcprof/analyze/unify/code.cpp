#include "hpcprof/analyze/unify/code.hpp"

#include "hpcstruct/machine_code.hpp"
#include "libcommon/support/user_text.hpp"

namespace plumbline::analyze {
namespace {

using structure::ScopeId;

constexpr uint64_t kMostBytes = 4 << 20;  // Of the code and its records.

struct Function {
  const ModuleStructure* part = nullptr;
  ScopeId scope{};
  uint64_t cost = 0;
  std::vector<structure::Span> spans;
};

// Those with a cost of their own, by module and address. A module may be in parts that share a function.
using Functions = std::map<std::pair<ModuleKey, structure::Address>, Function>;

Functions find_functions(std::span<const FrameCost> frames, std::span<const ModuleStructure> structures) {
  Functions functions;
  for (const ModuleStructure& part : structures) {
    if (part.binary.empty()) continue;
    const structure::Structure& structure = part.structure;
    IdVector<ScopeId, ScopeId> function_of(structure.scopes.size());
    for (const ScopeId id : function_of.ids()) {
      const ScopeId parent = structure.scopes[id].parent;
      function_of[id] = parent == kNo<ScopeId> ? id : function_of[parent];
    }
    IdVector<ScopeId, Function*> first_seen_here(structure.scopes.size());
    for (const auto& [frame, cost] : frames.subspan(part.frames.first, part.frames.size())) {
      const structure::Span* span = cost > 0 ? structure.find(frame.value) : nullptr;
      if (!span) continue;
      const ScopeId scope = function_of[span->scope];
      const auto [entry, is_new] =
          functions.try_emplace({frame.module(), structure.scopes[scope].address}, Function{&part, scope});
      if (is_new) first_seen_here[scope] = &entry->second;
      entry->second.cost += cost;
    }
    for (const structure::Span& span : structure.spans) {
      if (Function* function = first_seen_here[function_of[span.scope]]) function->spans.push_back(span);
    }
  }
  return functions;
}

void keep_costliest(Functions& functions) {
  std::vector<Function*> by_cost;
  for (auto& [key, function] : functions) by_cost.push_back(&function);
  std::ranges::stable_sort(by_cost, std::greater(), &Function::cost);
  uint64_t room = kMostBytes;
  for (Function* function : by_cost) {
    uint64_t size = 0;
    for (const structure::Span& span : function->spans) size += span.size + sizeof(database::CodeRecord);
    size <= room ? void(room -= size) : function->spans.clear();
  }
}

class CodeWriter {
 public:
  // `pieces` has the bytes of each of its spans.
  void add(const Function& function, const std::string& module, uint16_t machine,
           std::span<const std::string> pieces) {
    const structure::Structure& structure = function.part->structure;
    const uint32_t name =
        database::add_text(code.names, to_utf8(structure.text(structure.scopes[function.scope].name)));
    std::map<ScopeId, uint32_t> loops;
    for (size_t i = 0; i < pieces.size(); ++i) {
      if (pieces[i].empty()) continue;
      const structure::Span& span = function.spans[i];
      database::CodeRecord record{.address = span.begin,
                                  .code = static_cast<uint32_t>(code.bytes.size()),
                                  .size = span.size,
                                  .function = name,
                                  .module = shared_name(module),
                                  .file = shared_name(structure.text(span.source.file)),
                                  .line = span.source.line,
                                  .machine = machine};
      ScopeId loop = span.scope;
      while (loop != function.scope && structure.scopes[loop].kind != structure::ScopeKind::kLoop)
        loop = structure.scopes[loop].parent;
      record.loop = loop == function.scope ? 0 : loops.try_emplace(loop, loops.size() + 1).first->second;
      record.loop_file = shared_name(structure.text(structure.scopes[loop].source.file));
      record.loop_line = structure.scopes[loop].source.line;
      code.records.push_back(record);
      for (const char byte : pieces[i]) code.bytes.push_back({byte});
    }
  }

  KeptCode code;

 private:
  uint32_t shared_name(std::string_view text) {
    auto known = names_.find(text);
    if (known == names_.end())
      known = names_.emplace(text, database::add_text(code.names, to_utf8(text))).first;
    return known->second;
  }

  std::map<std::string, uint32_t, std::less<>> names_;
};

// `records` are those of the frames' module.
void find_places(std::span<const FrameCost> frames, std::vector<database::CodeRecord> records,
                 std::span<uint32_t> places) {
  std::ranges::sort(records, {}, &database::CodeRecord::address);
  for (size_t i = 0; i < frames.size(); ++i) {
    const uint64_t address = frames[i].frame.value;
    const auto next = std::ranges::upper_bound(records, address, {}, &database::CodeRecord::address);
    if (next != records.begin() && address - next[-1].address < next[-1].size)
      places[i] = next[-1].code + (address - next[-1].address);
  }
}

}  // namespace

KeptCode keep_code(std::span<const FrameCost> frames, std::span<const ModuleStructure> structures,
                   const Catalog& catalog) {
  Functions functions = find_functions(frames, structures);
  if (functions.empty()) return {};
  keep_costliest(functions);

  CodeWriter writer;
  KeptCode& code = writer.code;
  code.places.assign(frames.size(), kNoCode);
  for (auto next = functions.begin(); next != functions.end();) {
    const ModuleKey module = next->first.first;
    const auto first = std::exchange(next, functions.upper_bound({module, UINT64_MAX}));
    std::vector<structure::Span> spans;
    for (auto each = first; each != next; ++each)
      std::ranges::copy(each->second.spans, std::back_inserter(spans));
    const auto [machine, pieces] = hpcstruct::read_code(first->second.part->binary, spans);

    const size_t records_before = code.records.size();
    std::span rest(pieces);
    for (auto each = first; each != next; ++each) {
      const size_t count = each->second.spans.size();
      if (count > 0) writer.add(each->second, catalog.modules.at(module).name(), machine, rest.first(count));
      rest = rest.subspan(count);
    }
    const uint64_t key = FrameKey(FrameKey::Kind::kCode, 0, module).kind_and_module;
    const auto key_of = [](const FrameCost& cost) { return cost.frame.kind_and_module; };
    const auto own = std::ranges::lower_bound(frames, key, {}, key_of);
    find_places({own, std::ranges::upper_bound(frames, key, {}, key_of)},
                {code.records.begin() + records_before, code.records.end()},
                std::span(code.places).subspan(own - frames.begin()));
  }
  return std::move(code);
}

}  // namespace plumbline::analyze

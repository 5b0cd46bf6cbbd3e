#include <algorithm>
#include <utility>

#include "hpcstruct/scopes/scope_tree.hpp"

namespace plumbline::hpcstruct {
namespace {

// A stretch of one forest's spans with no gap in it. Sorting these is much quicker than sorting the spans.
using Stretch = std::span<const structure::Span>;

void add_stretches(Stretch spans, std::vector<Stretch>& stretches) {
  size_t first = 0;
  for (size_t next = 1; next <= spans.size(); ++next) {
    if (next < spans.size() && spans[next].begin == spans[next - 1].end()) continue;
    stretches.push_back(spans.subspan(first, next - first));
    first = next;
  }
}

}  // namespace

structure::Structure assemble(std::span<Forest> forests, const TextPool& texts, const SourceDigests& digests,
                              structure::FileTime built) {
  structure::Structure whole;
  IdVector<TextId, TextId> stored(texts.size());
  const auto store = [&](TextId& id) {
    TextId& place = stored[id];
    if (id != TextId::kEmpty && place == TextId::kEmpty) {
      if (whole.texts.size() > UINT32_MAX)
        throw Error("A binary has more than 4 GiB of names, which is the limit.");
      place = static_cast<TextId>(whole.texts.size());
      whole.texts.append(texts[id]).push_back('\0');
    }
    id = place;
  };

  IdVector<TextId, bool> is_listed(texts.size());
  const auto store_file = [&](TextId& id) {
    const TextId pooled = id;
    store(id);
    if (id == TextId::kEmpty || is_listed[pooled]) return;
    is_listed[pooled] = true;
    auto digest = digests.lower_bound({pooled, {}});
    const auto has_digest = [&] { return digest != digests.end() && digest->first == pooled; };
    if (!has_digest()) whole.sources.push_back({.file = id, .version = {.time = built}});
    for (; has_digest(); ++digest)
      whole.sources.push_back({.file = id, .version = structure::SourceVersion::of_md5(digest->second)});
  };

  size_t scopes = 0;
  size_t spans = 0;
  for (const Forest& forest : forests) {
    scopes += forest.scopes.size();
    spans += forest.spans.size();
  }
  whole.scopes.reserve(scopes);
  whole.spans.reserve(spans);

  std::vector<Stretch> stretches;
  for (Forest& forest : forests) {
    const auto moved = [first = whole.scopes.size()](ScopeId id) { return ScopeId(first + index_of(id)); };
    for (structure::Scope scope : std::exchange(forest.scopes, {})) {
      if (scope.parent != kNo<ScopeId>) scope.parent = moved(scope.parent);
      store(scope.name);
      store(scope.compiler);
      store_file(scope.source.file);
      store_file(scope.call.file);
      whole.scopes.push_back(scope);
    }
    for (structure::Span& span : forest.spans) {
      span.scope = moved(span.scope);
      store_file(span.source.file);
    }
    add_stretches(forest.spans, stretches);
  }
  std::ranges::sort(stretches, {}, [](Stretch stretch) { return stretch.front().begin; });
  for (const Stretch stretch : stretches)
    whole.spans.insert(whole.spans.end(), stretch.begin(), stretch.end());
  std::ranges::sort(whole.sources);
  return whole;
}

}  // namespace plumbline::hpcstruct

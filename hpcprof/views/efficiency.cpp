// The summary's efficiency factors.
#include "hpcprof/query/efficiency.hpp"

#include "hpcprof/views/parts.hpp"

namespace plumbline::report {

void add_efficiency(Document& document, const Run& run) {
  const Efficiency efficiency = find_efficiency(run);
  const bool is_hybrid = efficiency.has_ranks && efficiency.has_threads;
  const auto in = [](const Factors& factors, bool applies = true) {
    return
        [&factors, applies](const Factor& factor) { return applies ? factors.*factor.value : std::nullopt; };
  };
  std::vector<Factor> factors(std::begin(kFactors), std::end(kFactors));
  Numbers numbers;
  for (const Factor& factor : factors) numbers.emplace_back(factor.key, in(efficiency.whole)(factor));
  document.set("efficiency", numbers);
  document.add(TableBuilder("factors", {}, factors)
                   .data("name", &Factor::key)
                   .data("all", in(efficiency.whole))
                   .data("ranks", in(efficiency.of_ranks, efficiency.has_ranks))
                   .data("threads", in(efficiency.of_threads, efficiency.has_threads))
                   .take());
  if (!efficiency.has_ranks && !efficiency.has_threads) return;
  if (!efficiency.whole.parallel) return document.add(Prose{"Efficiency", {{.text = efficiency.limitation}}});

  if (!efficiency.has_ranks) std::erase_if(factors, [](const Factor& factor) { return factor.depth == 2; });
  document.add(
      TableBuilder({}, "Efficiency", factors)
          .shown(" ", Style::kText,
                 [](const Factor& factor) { return indented(2 * factor.depth, std::string(factor.label)); })
          .shown("All", Style::kPercent,
                 [&](const Factor& factor) {
                   const std::optional<double> value = in(efficiency.whole)(factor);
                   return value ? Cell(*value) : std::string("unknown");
                 })
          .shown(" ", Style::kBar, in(efficiency.whole))
          .shown("Of ranks", Style::kPercent, in(efficiency.of_ranks, is_hybrid))
          .shown("Of threads", Style::kPercent, in(efficiency.of_threads, is_hybrid))
          .take());
  if (!efficiency.limitation.empty()) document.remark(efficiency.limitation);
}

}  // namespace plumbline::report

// The instructions of the costliest functions.
#include "hpcprof/query/assembly.hpp"

#include <set>

#include "hpcprof/viewer/data/breakdown.hpp"
#include "libcommon/support/short_name.hpp"
#include "libcommon/support/wording.hpp"

namespace plumbline::report::viewer {
namespace {

constexpr size_t kMostInstructions = 5'000;  // No function is added beyond this.
constexpr size_t kWholeFunction = 1'200;     // A longer one has only the instructions near a sample.
constexpr size_t kInstructionsAround = 12;

using Instruction = Assembly::Instruction;

std::vector<Instruction> near_samples(std::vector<Instruction> all) {
  if (all.size() <= kWholeFunction) return all;
  std::vector<Instruction> kept;
  for (size_t i = 0; i < all.size(); ++i) {
    const auto first = all.begin() + (i - std::min(i, kInstructionsAround));
    const auto end = all.begin() + std::min(all.size(), i + kInstructionsAround + 1);
    if (std::any_of(first, end, [](const Instruction& each) { return each.cost > 0; }))
      kept.push_back(all[i]);
  }
  return kept;
}

class Listings {
 public:
  explicit Listings(const Contents& contents) : contents_(contents), breakdown_(contents) {
    const std::vector<const Metric*>& metrics = contents.excerpt.metrics();
    const auto sampled = std::ranges::find_if(metrics, &Metric::is_sampled);
    if (sampled == metrics.end()) return;
    const Assembly& assembly = assembly_.emplace(contents.run, **sampled);
    size_t count = 0;
    for (const Assembly::Listing& listing : assembly.functions()) {
      if (count >= kMostInstructions) {
        ++left_out_;
        continue;
      }
      std::vector<Instruction> instructions = near_samples(assembly.instructions(listing));
      instructions.resize(std::min(instructions.size(), kMostInstructions));
      count += instructions.size();
      for (const Instruction& each : instructions)
        sums_[each.code] = {each.size, listings_.size(), std::vector<double>(metrics.size())};
      listings_.push_back({short_name(listing.function), std::move(instructions)});
    }
    for (const auto& [code, sum] : sums_) {
      is_listed_.resize(code);
      is_listed_.resize(code + sum.size, true);
    }
    for (size_t metric = 0; metric < metrics.size() && !listings_.empty(); ++metric) add_costs(metric);
  }

  json::value describe() const {
    const auto describe_instruction = [&](const Instruction& each) {
      const std::vector<double>& totals = sums_.at(each.code).by_metric;
      json::array entry{each.address, each.size, text(each.text),
                        text(each.place.file.substr(each.place.file.rfind('/') + 1)), each.place.line};
      if (std::ranges::max(totals) == 0) return entry;
      entry.push_back({{"totals", array_of(totals, [](double cost) { return number(cost); })},
                       {"parts", breakdown_.of(each.code)}});
      return entry;
    };
    const auto describe_listing = [&](const Listing& listing) {
      return json::object{{"name", text(listing.name, kLongestShortName)},
                          {"nodes", array_of(listing.nodes, std::identity())},
                          {"instructions", array_of(listing.instructions, describe_instruction)}};
    };
    return json::object{
        {"listings", array_of(listings_, describe_listing)},
        {"omitted", left_out_ > 0
                        ? "The instructions of " + counted(left_out_, "cheaper function") + " are left out."
                        : ""}};
  }

 private:
  struct Listing {
    std::string name;
    std::vector<Instruction> instructions;
    std::set<uint32_t> nodes;  // That have a cost in it.
  };
  struct Sum {
    uint32_t size;
    size_t listing;
    std::vector<double> by_metric;
  };

  void add_costs(size_t metric) {
    const Run& run = contents_.run;
    for_each_code_cost(run, *contents_.excerpt.metrics()[metric],
                       [&](uint32_t code, ProfileId profile, ContextIndex context, double cost) {
                         if (code >= is_listed_.size() || !is_listed_[code]) return;
                         const auto found = std::prev(sums_.upper_bound(code));
                         found->second.by_metric[metric] += cost;
                         listings_[found->second.listing].nodes.insert(
                             contents_.excerpt.node_number(run.tree().node_of(context)));
                         breakdown_.add(found->first, profile, context, metric, cost);
                       });
  }

  const Contents& contents_;
  std::optional<Assembly> assembly_;  // The instructions point into it.
  std::vector<Listing> listings_;
  std::map<uint32_t, Sum> sums_;  // By an instruction's place in the code.
  std::vector<bool> is_listed_;   // By each byte of the code. In a large run, most costs lie elsewhere.
  Breakdown<uint32_t> breakdown_;
  size_t left_out_ = 0;
};

}  // namespace

json::value assembly_part(const Contents& contents) { return Listings(contents).describe(); }

}  // namespace plumbline::report::viewer

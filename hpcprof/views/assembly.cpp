#include "hpcprof/query/assembly.hpp"

#include <boost/algorithm/string/trim.hpp>
#include <charconv>

#include "hpcprof/query/function_pattern.hpp"
#include "hpcprof/query/source_lines.hpp"
#include "hpcprof/views/metric_columns.hpp"

namespace plumbline::report {
namespace {

using Listing = Assembly::Listing;
using Instruction = Assembly::Instruction;

std::vector<Listing> choose_listings(const Assembly& assembly, const Request& request) {
  const std::string& focus = request.run.selection().focus;
  if (!focus.empty()) {
    const FunctionPattern pattern("--focus", focus);
    std::vector<Listing> named = assembly.functions();
    std::erase_if(named, [&](const Listing& listing) { return !pattern.matches(listing.function); });
    // Otherwise it is inlined, or all its cost is in what it calls.
    if (!named.empty()) return named;
  }
  return assembly.loops();
}

std::string title_of(const Listing& listing, const Request& request) {
  const std::string place = place_text(listing.place);
  std::string title = brief_name(listing.function);
  if (listing.extent == Listing::Extent::kLoop)
    title = "Loop" + (place.empty() ? "" : " at " + place) + " in " + title;
  if (listing.extent == Listing::Extent::kOutsideLoops) title += ", outside its loops";
  return title + " (" + std::string(base_name(listing.module)) +
         "): " + number_text(listing.cost, request.style()) + ", " +
         percent_text(request.share(listing.cost));
}

// Of a long listing, only the instructions that have a cost and their neighbours.
std::vector<Instruction> near_costs(const std::vector<Instruction>& all) {
  constexpr size_t kLong = 100, kNeighbours = 5;
  if (all.size() <= kLong) return all;
  std::vector<Instruction> kept;
  for (size_t i = 0; i < all.size(); ++i) {
    const auto first = all.begin() + (i - std::min(i, kNeighbours)),
               end = all.begin() + std::min(i + kNeighbours + 1, all.size());
    if (std::any_of(first, end, [](const Instruction& near) { return near.cost > 0; }))
      kept.push_back(all[i]);
  }
  return kept;
}

class TextListings {
 public:
  explicit TextListings(const Request& request) : request_(request) {}

  // A line of source stands above the instructions that come from it.
  Table make(const Listing& listing, const std::vector<Instruction>& instructions) {
    std::vector<Row> rows;
    const Instruction* last = nullptr;
    for (const Instruction& instruction : instructions) {
      if (last && last->address + last->size != instruction.address) rows.push_back({.text = "  ..."});
      if (instruction.place.line != 0 && (!last || last->place != instruction.place))
        rows.push_back({.text = place_text(instruction.place) + "  " + source_of(instruction.place)});
      char digits[16];
      rows.push_back({instruction.cost,
                      {digits, std::to_chars(digits, std::end(digits), instruction.address, 16).ptr},
                      "    " + instruction.text});
      last = &instruction;
    }
    const auto unless_zero = [](double value) { return value > 0 ? Cell(value) : Cell(std::string()); };
    return TableBuilder({}, title_of(listing, request_), rows)
        .shown("Exclusive", request_.style(), [&](const Row& row) { return unless_zero(row.cost); })
        .shown("Share", Style::kPercent, [&](const Row& row) { return unless_zero(row.cost / listing.cost); })
        .shown(" ", Style::kBar, [&](const Row& row) { return row.cost / listing.cost; })
        .shown("Address", Style::kFaint, &Row::address)
        .shown("Source and instructions", Style::kText, &Row::text)
        .take();
  }

 private:
  struct Row {
    double cost = 0;
    std::string address;
    std::string text;
  };

  std::string source_of(const Place& place) {
    const auto [file, is_new] = files_.try_emplace(place.file);
    if (is_new) file->second = source_text(request_.run, place.file);
    std::string line =
        place.line <= file->second.size() ? boost::trim_copy(file->second[place.line - 1]) : "";
    std::ranges::replace(line, '\t', ' ');
    return line;
  }

  const Request& request_;
  std::map<std::string_view, std::vector<std::string>> files_;
};

}  // namespace

Document assembly_view(const Request& request) {
  const Assembly assembly(request.run, request.metric);
  std::vector<Listing> listings = choose_listings(assembly, request);
  const size_t count = listings.size();
  std::erase_if(listings,
                [least = row_limit(request).least_cost](const Listing& each) { return each.cost < least; });
  keep_top(listings, request);

  struct Row : Instruction {
    const Listing* listing;
  };
  Document document = start_document(request);
  TextListings text(request);
  std::vector<Row> rows;
  for (const Listing& listing : listings) {
    const std::vector<Instruction> instructions = assembly.instructions(listing);
    document.add(text.make(listing, request.is_brief ? near_costs(instructions) : instructions));
    for (const Instruction& instruction : instructions) rows.push_back({instruction, &listing});
  }
  document.add(TableBuilder("rows", {}, rows)
                   .data("function", [](const Row& row) { return row.listing->function; })
                   .data("module", [](const Row& row) { return row.listing->module; })
                   .data("listing", [&](const Row& row) { return row.listing - listings.data(); })
                   .data("address", &Row::address)
                   .data("text", &Row::text)
                   .place(&Row::place)
                   .data("exclusive", &Row::cost)
                   .take());
  if (!assembly.has_code()) {
    document.remark(
        "The database holds no machine code. prof-analyze keeps it if it finds the binaries, unless with "
        "--no-source.");
  } else if (count == 0) {
    document.remark("No instruction has a cost in this metric. Only sampled metrics lie on instructions.");
  } else {
    document.remark("A sample often lands on the instruction after the slow one.");
  }
  note_whether_whole(document, listings.size() == count);
  return document;
}

}  // namespace plumbline::report

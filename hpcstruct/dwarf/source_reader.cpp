#include "hpcstruct/dwarf/source_reader.hpp"

#include <algorithm>
#include <utility>

#include "hpcstruct/dwarf/dies.hpp"

namespace plumbline::hpcstruct {
namespace {

// flang gives an OpenMP body no line of its own. Some of its code has the line of the function around it.
SourceLine first_line_after(SourceLine host, const FunctionSource& body) {
  SourceLine first;
  for (const auto& [range, line] : body.lines) {
    const bool is_in_body =
        line.file == host.file && line.line > host.line && body.frame_at(range.begin) == 0;
    if (is_in_body && (first.line == 0 || line.line < first.line)) first = line;
  }
  return first;
}

}  // namespace

uint32_t FunctionSource::frame_at(Address address) const {
  const Claim* run = frame_map.find(address);
  return run ? run->owner : 0;
}

SourceLine FunctionSource::line_at(Address address) const {
  const auto run =
      std::ranges::upper_bound(lines, address, {}, [](const LineRun& line) { return line.range.end; });
  return run != lines.end() && run->range.begin <= address ? run->source : SourceLine();
}

SourceLine FunctionSource::last_statement_in(Range range) const {
  const auto after =
      std::ranges::lower_bound(statements, range.end, {}, &std::pair<Address, SourceLine>::first);
  return after != statements.begin() && range.contains(after[-1].first) ? after[-1].second : SourceLine();
}

uint32_t FunctionSource::common_frame(uint32_t a, uint32_t b) const {
  while (a != b) {
    uint32_t& later = a > b ? a : b;
    later = frames[later].parent;
  }
  return a;
}

FunctionSource SourceReader::read(Address entry, std::span<const Range> parts) {
  FunctionSource source;
  Unit* const unit = units_.at(entry);
  if (!unit) return source;
  source.unit = unit;
  if (std::exchange(unit_, unit) != unit) rows_ = info_.line_rows(unit->line_table());
  for (const Range& part : parts) read_lines(part, source);

  const SourceLine first = first_line(entry);
  const std::optional<Dwarf_Die> function = unit->function_at(entry, first.line);
  source.entry = function;
  if (function) read_frames(*function, source);
  source.declaration = function ? declarations_.of(*function) : Declaration();
  SourceLine& start = source.declaration->source;
  if (start.line == 0) start = first;
  if (!source.declaration->is_openmp_body) return source;
  source.openmp_host = declarations_.host_of(*function, start);
  if (start.line == 0 && source.openmp_host.declaration)
    start = first_line_after(source.openmp_host.declaration->source, source);
  return source;
}

void SourceReader::read_lines(Range part, FunctionSource& source) {
  for (const Claim& sequence : rows_.sequences.runs_from(part.begin)) {
    if (sequence.range.begin >= part.end) break;
    const Address end = std::min(part.end, sequence.range.end);
    Address at = std::max(part.begin, sequence.range.begin);
    for (const LineRow* row = rows_.from(at).data(); at < end; ++row) {
      const Address next = std::min(row[1].address, end);
      const SourceLine line{unit_->file(row->file), row->line};
      if (row->is_statement) source.statements.emplace_back(at, line);
      if (next == at) continue;
      if (!source.lines.empty() && source.lines.back().range.end == at &&
          source.lines.back().source == line) {
        source.lines.back().range.end = next;
      } else {
        source.lines.push_back({{at, next}, line});
      }
      at = next;
    }
  }
}

// Several rows can be at the entry. The first is the function's, and the others are of its statements.
SourceLine SourceReader::first_line(Address entry) {
  const std::span<const LineRow> rows = rows_.from(entry);
  if (rows.empty()) return {};
  const LineRow* const sequence = &rows_.rows[rows_.starts[rows_.sequences.find(entry)->owner]];
  const LineRow* row = rows.data();
  while (row > sequence && row[-1].address == entry && row[-1].is_statement) --row;
  return {unit_->file(row->file), row->line};
}

void SourceReader::read_frames(Dwarf_Die function, FunctionSource& source) {
  std::vector<Claim> claims;
  const auto visit = [&](Dwarf_Die& die, uint32_t parent) -> std::optional<uint32_t> {
    const int tag = dwarf_tag(&die);
    if (tag == DW_TAG_lexical_block || tag == DW_TAG_try_block || tag == DW_TAG_catch_block) return parent;
    if (tag != DW_TAG_inlined_subroutine) return std::nullopt;

    const Declaration callee = declarations_.of(referenced_entry(die, DW_AT_abstract_origin).value_or(die));
    if (callee.is_openmp_body) return parent;  // clang wraps each body in a second function.
    if (callee.name == TextId::kEmpty) info_.warn_of_damage("an inlined function has no name");
    const uint32_t frame = source.frames.size();
    claim_ranges(die, info_.binary().file.code(), frame, claims, unit_->base());
    source.frames.push_back(
        {parent, callee.name, callee.source, units_.source_line(die, DW_AT_call_file, DW_AT_call_line)});
    return frame;
  };
  try {
    walk_entries(function, 0, visit);
  } catch (const Malformed& cause) {
    info_.warn_of_damage(cause.what());
    std::erase_if(claims, [&](const Claim& claim) { return claim.owner >= source.frames.size(); });
  }
  source.frame_map = RangeMap(std::move(claims));
}

}  // namespace plumbline::hpcstruct

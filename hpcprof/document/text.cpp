#include <sys/ioctl.h>
#include <unistd.h>

#include <algorithm>
#include <boost/locale/encoding_utf.hpp>
#include <cmath>
#include <cstdlib>
#include <iostream>
#include <utility>

#include "hpcprof/document/document.hpp"
#include "libcommon/support/short_name.hpp"
#include "libcommon/support/user_text.hpp"
#include "libcommon/support/wording.hpp"

namespace plumbline::report {
namespace {

using Glyphs = std::u32string;

// A text as one line of characters, which can be counted and cut.
Glyphs glyphs(std::string_view text) {
  Glyphs result = boost::locale::conv::utf_to_utf<char32_t>(printable(text));
  std::ranges::replace(result, U'\n', U'?');
  return result;
}

std::string bar_text(double share) {
  constexpr int kWidth = 10;
  const int halves = static_cast<int>(std::lround(std::clamp(share, 0.0, 1.0) * 2 * kWidth));
  std::string bar;
  for (int i = 0; i < halves / 2; ++i) bar += "━";
  return halves % 2 ? bar + "╸" : bar;
}

bool is_numeric(Style style) { return style >= Style::kCount && style != Style::kBar; }

std::string cell_text(const Cell& cell, Style style) {
  if (const auto* number = std::get_if<double>(&cell)) return number_text(*number, style);
  if (const auto* number = std::get_if<int64_t>(&cell)) return number_text(*number, style);
  if (const auto* names = std::get_if<std::vector<std::string>>(&cell)) return path_text(*names);
  if (const auto* text = std::get_if<std::string>(&cell)) {
    return style == Style::kName ? short_name(*text) : *text;
  }
  return is_numeric(style) ? "-" : "";
}

class TextPrinter {
 public:
  TextPrinter() {
    winsize window{};
    if (ioctl(STDOUT_FILENO, TIOCGWINSZ, &window) != 0) return;
    if (window.ws_col >= 40) width_ = window.ws_col;
    const char* no_colour = std::getenv("NO_COLOR");
    colour_ = !no_colour || !*no_colour;
  }

  void operator()(const Prose& prose) {
    if (prose.lines.empty()) return;
    begin_part(prose.title);
    size_t margin = 0;
    for (const Prose::Line& line : prose.lines) margin = std::max(margin, glyphs(line.lead).size());
    if (margin > 0) margin += 2;
    const size_t room = std::max(std::min(width_, kProseWidth), margin + 24) - margin - 2;
    for (const Prose::Line& line : prose.lines) {
      Glyphs lead = glyphs(line.lead);
      Glyphs rest = glyphs(line.text);
      do {
        size_t cut = rest.size() <= room ? rest.size() : rest.rfind(' ', room);
        // A number stays with its unit.
        if (cut > 0 && cut < rest.size() && rest[cut - 1] >= '0' && rest[cut - 1] <= '9')
          cut = rest.rfind(' ', cut - 1);
        if (cut == Glyphs::npos) cut = rest.find(' ');
        lead.resize(margin, ' ');
        end_line("  " + painted(lead, Tone::kWarning) + painted(rest.substr(0, cut), line.tone));
        rest.erase(0, rest.find_first_not_of(' ', cut));
        lead.clear();
      } while (!rest.empty());
    }
  }

  void operator()(const Table& table) {
    std::vector<Laid> columns;
    for (const Column& column : table.columns) {
      Laid laid = lay_out(column);
      if (laid.width > 0) columns.push_back(std::move(laid));
    }
    if (columns.empty()) return;
    fit(columns);
    begin_part(table.title);
    for (size_t row = 0; row <= table.row_count; ++row) {
      std::string line;
      for (const Laid& column : columns) line += "  " + padded(column, row);
      end_line(std::move(line));
    }
  }

 private:
  static constexpr size_t kProseWidth = 100;

  struct Laid {
    Style style;
    std::vector<Glyphs> cells;  // The heading is the first.
    size_t width = 0;           // 0 if there is nothing to show.
  };

  static Laid lay_out(const Column& column) {
    constexpr size_t kMostPadding = 72;  // One long name must not push the next column out of sight.
    Laid laid{column.style, {glyphs(column.heading)}};
    if (column.heading.empty()) return laid;
    for (const Cell& cell : column.cells) {
      const size_t size = laid.cells.emplace_back(glyphs(cell_text(cell, column.style))).size();
      if (size == 0 || std::holds_alternative<std::monostate>(cell)) continue;
      laid.width = std::max({laid.width, std::min(size, kMostPadding), laid.cells[0].size()});
    }
    return laid;
  }

  // Drops the bar, then narrows the widest column, until the table fits the terminal. A pipe gets it whole.
  void fit(std::vector<Laid>& columns) const {
    if (width_ == SIZE_MAX) return;
    size_t total = 0;
    for (const Laid& column : columns) total += 2 + column.width;
    const auto bar = std::ranges::find(columns, Style::kBar, &Laid::style);
    if (total > width_ && bar != columns.end()) {
      total -= 2 + bar->width;
      columns.erase(bar);
    }
    for (; total > width_; --total) {
      Laid& widest = *std::ranges::max_element(columns, {}, &Laid::width);
      if (widest.width <= 16) break;
      --widest.width;
    }
    if (total < width_ && !is_numeric(columns.back().style)) columns.back().width += width_ - total;
    for (Laid& column : columns) {
      for (Glyphs& cell : column.cells) {
        if (cell.size() > column.width) cell = cell.substr(0, column.width - 1) + U"…";
      }
    }
  }

  std::string padded(const Laid& column, size_t row) const {
    const Glyphs& cell = column.cells[row];
    const bool is_faint = row == 0 || column.style == Style::kFaint || cell == U"0 s";
    const Tone tone = is_faint ? Tone::kFaint : column.style == Style::kBar ? Tone::kWarning : Tone::kPlain;
    const std::string padding(column.width - std::min(column.width, cell.size()), ' ');
    return is_numeric(column.style) ? padding + painted(cell, tone) : painted(cell, tone) + padding;
  }

  std::string painted(const Glyphs& text, Tone tone) const {
    constexpr const char* kCodes[] = {"", "\033[2m", "\033[1m", "\033[33m", "\033[1;31m"};
    std::string plain = boost::locale::conv::utf_to_utf<char>(text);
    const bool is_blank = text.find_first_not_of(' ') == Glyphs::npos;
    if (!colour_ || tone == Tone::kPlain || is_blank) return plain;
    return kCodes[index_of(tone)] + plain + "\033[0m";
  }

  void begin_part(const std::string& title) {
    if (std::exchange(has_printed_, true)) std::cout << '\n';
    if (!title.empty()) end_line(painted(glyphs(title), Tone::kStrong));
  }

  static void end_line(std::string line) {
    line.erase(line.find_last_not_of(' ') + 1);
    std::cout << line << '\n';
  }

  size_t width_ = SIZE_MAX;
  bool colour_ = false;
  bool has_printed_ = false;
};

}  // namespace

std::string number_text(double value, Style style) {
  switch (style) {
    case Style::kSeconds: return seconds_text(value);
    case Style::kBytes: return bytes_text(value);
    case Style::kPercent: return percent_text(value);
    case Style::kRatio: return ratio_text(value);
    case Style::kBar: return bar_text(value);
    default: return count_text(value);
  }
}

void print_text(const Document& document) {
  TextPrinter printer;
  for (const auto& part : document.parts) std::visit(printer, part);
  if (!document.stream) return;
  // A column is as wide as its widest cell.
  Table table = document.stream->head;
  document.stream->produce([&](std::span<const Cell> row) {
    ++table.row_count;
    for (size_t i = 0; i < row.size(); ++i) table.columns[i].cells.push_back(row[i]);
  });
  printer(table);
}

}  // namespace plumbline::report

// What a view has to say, apart from how it is printed. Text, JSON and CSV are all made from this.
#pragma once

#include <algorithm>
#include <functional>
#include <memory>
#include <span>
#include <variant>

#include "hpcprof/query/names.hpp"

namespace plumbline::report {

struct Table;
using Numbers = std::vector<std::pair<std::string, std::optional<double>>>;  // An object, only for JSON.

// The first alternative means "unknown".
using Cell = std::variant<std::monostate, bool, int64_t, double, std::string, std::vector<std::string>,
                          std::vector<int64_t>, std::vector<double>, std::shared_ptr<const Table>, Numbers>;

template <class T>
Cell to_cell(const T& value) {
  if constexpr (std::is_integral_v<T> && !std::is_same_v<T, bool>) {
    return static_cast<int64_t>(value);
  } else if constexpr (std::is_convertible_v<T, std::string_view>) {
    return std::string(value);
  } else {
    return value;
  }
}

template <class T>
Cell to_cell(const std::optional<T>& value) {
  return value ? to_cell(*value) : Cell();
}

// How a cell looks in text. JSON and CSV always hold the plain value.
enum class Style { kText, kFaint, kName, kCount, kSeconds, kBytes, kPercent, kRatio, kBar };

std::string number_text(double value, Style style);

struct Column {
  std::string key;      // In JSON and CSV. Without one, the column is only in text.
  std::string heading;  // In text. Without one, the column is only in JSON and CSV.
  Style style = Style::kText;
  std::vector<Cell> cells;
};

struct Table {
  std::string key;  // As that of a column.
  std::string title;
  size_t row_count = 0;
  std::vector<Column> columns;
};

// Makes a table with one row for each item, a column at a time.
template <class Item>
class TableBuilder {
 public:
  TableBuilder(std::string key, std::string title, const std::vector<Item>& items)
      : items_(items), table_{std::move(key), std::move(title), items.size()} {}

  template <class Value>
  TableBuilder& column(std::string key, std::string heading, Style style, Value value) {
    Column& added = table_.columns.emplace_back(Column{std::move(key), std::move(heading), style});
    for (const Item& item : items_) added.cells.push_back(to_cell(std::invoke(value, item)));
    return *this;
  }

  template <class Value>
  TableBuilder& data(std::string key, Value value) {
    return column(std::move(key), {}, Style::kText, value);
  }

  template <class Value>
  TableBuilder& shown(std::string heading, Style style, Value value) {
    return column({}, std::move(heading), style, value);
  }

  // "file" and "line" in JSON and CSV.
  template <class PlaceOf>
  TableBuilder& place(PlaceOf place_of) {
    return data("file", [&](const Item& item) { return std::invoke(place_of, item).file; })
        .data("line", [&](const Item& item) { return std::invoke(place_of, item).line; });
  }

  bool has(std::string_view key) const { return std::ranges::count(table_.columns, key, &Column::key) > 0; }

  Table take() { return std::move(table_); }

 private:
  const std::vector<Item>& items_;
  Table table_;
};

// A table too large to hold. Its columns have no cells, and `produce` hands over its rows one by one.
struct Stream {
  using Take = std::function<void(std::span<const Cell> row)>;

  Table head;
  std::function<void(const Take&)> produce;
};

enum class Tone { kPlain, kFaint, kStrong, kWarning, kAlarm };

// Sentences, which only text shows.
struct Prose {
  struct Line {
    std::string lead;  // Stands in the margin, and the text wraps beside it.
    std::string text;
    Tone tone = Tone::kPlain;
  };

  std::string title;
  std::vector<Line> lines;

  void say(std::string text, Tone tone = Tone::kPlain) { lines.push_back({{}, std::move(text), tone}); }
};

struct Document {
  std::vector<std::pair<std::string, Cell>> fields;  // Only JSON shows these.
  std::vector<std::variant<Table, Prose>> parts;
  std::optional<Stream> stream;     // It comes last, and needs its run until it is printed.
  std::string main_table = "rows";  // The key of the one that CSV shows.

  template <class T>
  void set(std::string_view key, const T& value) {
    fields.emplace_back(key, to_cell(value));
  }
  void add(std::variant<Table, Prose> part) { parts.push_back(std::move(part)); }
  // Adds the table `make(items)`. A long one is a stream, and is made of some items at a time as it is
  // printed.
  template <class Item, class Make>
  void add_in_pieces(std::vector<Item> items, Make make) {
    constexpr size_t kPiece = 4096;
    if (items.size() <= 4 * kPiece) return add(make(items));
    stream.emplace().head = make({});
    stream->produce = [items = std::move(items), make = std::move(make)](const Stream::Take& take) {
      for (size_t first = 0; first < items.size(); first += kPiece) {
        Table piece = make({items.begin() + first, items.begin() + std::min(first + kPiece, items.size())});
        std::vector<Cell> cells(piece.columns.size());
        for (size_t row = 0; row < piece.row_count; ++row) {
          for (size_t i = 0; i < cells.size(); ++i) cells[i] = std::move(piece.columns[i].cells[row]);
          take(cells);
        }
      }
    };
  }
  void remark(std::string text) { add(Prose{.lines = {{.text = std::move(text), .tone = Tone::kFaint}}}); }
};

// Each writes to standard output. On a terminal, text is fitted to its width, and has colour unless NO_COLOR
// is set.
void print_text(const Document& document);
void print_json(const Document& document);
void print_csv(const Document& document);

}  // namespace plumbline::report

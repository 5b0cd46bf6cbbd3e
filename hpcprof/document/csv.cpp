#include <boost/algorithm/string/join.hpp>
#include <boost/algorithm/string/replace.hpp>
#include <charconv>
#include <iostream>

#include "hpcprof/document/document.hpp"
#include "libcommon/support/command.hpp"
#include "libcommon/support/user_text.hpp"
#include "libcommon/support/wording.hpp"

namespace plumbline::report {
namespace {

struct AppendField {
  void operator()(std::monostate) const {}
  void operator()(const Numbers&) const {}
  void operator()(bool value) const { line += value ? "true" : "false"; }
  void operator()(int64_t value) const { append_number(value); }
  void operator()(double value) const { append_number(value, std::chars_format::general, 15); }
  void operator()(const std::vector<std::string>& names) const { (*this)(boost::join(names, " > ")); }
  void operator()(const std::vector<int64_t>& numbers) const { (*this)(ranges_text(numbers)); }

  void operator()(const std::vector<double>& numbers) const {
    for (const double& number : numbers) {
      if (&number != numbers.data()) line += ' ';
      (*this)(number);
    }
  }

  // A table within a field, such as a stack: "f a.c 3; main a.c 9".
  void operator()(const std::shared_ptr<const Table>& table) const {
    std::string text;
    for (size_t row = 0; row < table->row_count; ++row) {
      const char* separator = row ? "; " : "";
      for (const Column& column : table->columns) {
        const Cell& cell = column.cells[row];
        if (const auto* name = std::get_if<std::string>(&cell)) text += separator + *name;
        if (const auto* number = std::get_if<int64_t>(&cell)) text += separator + std::to_string(*number);
        separator = " ";
      }
    }
    (*this)(text);
  }

  void operator()(const std::string& raw) const {
    std::string text = valid_utf8(raw);
    // A spreadsheet would run a field that starts like a formula, even within quotes.
    const size_t start = text.find_first_not_of(" \t\r\n");
    if (start != std::string::npos && std::string_view("=+-@").find(text[start]) != std::string::npos)
      text.insert(0, "'");
    const auto needs_quotes = [](char c) { return c == ',' || c == '"' || c == '\r' || c == '\n'; };
    line += std::ranges::none_of(text, needs_quotes)
                ? text
                : '"' + boost::replace_all_copy(text, "\"", "\"\"") + '"';
  }

  void append_number(auto... value_and_format) const {
    char digits[32];
    line.append(digits, std::to_chars(digits, std::end(digits), value_and_format...).ptr);
  }

  std::string& line;
};

class RecordPrinter {
 public:
  explicit RecordPrinter(const Table& table) : table_(table) {
    print([&](size_t column) { return Cell(table.columns[column].key); });
  }

  template <class CellAt>
  void print(CellAt cell_at) {
    line_.clear();
    for (size_t column = 0; column < table_.columns.size(); ++column) {
      if (table_.columns[column].key.empty()) continue;
      std::visit(AppendField{line_}, cell_at(column));
      line_ += ',';
    }
    line_.back() = '\n';
    std::cout << line_;
  }

 private:
  const Table& table_;
  std::string line_;
};

}  // namespace

void print_csv(const Document& document) {
  std::vector<std::string> keys;
  for (const auto& part : document.parts) {
    const Table* table = std::get_if<Table>(&part);
    if (!table || table->key.empty()) continue;
    keys.push_back(table->key);
    if (table->key != document.main_table) continue;
    RecordPrinter printer(*table);
    for (size_t row = 0; row < table->row_count; ++row)
      printer.print([&](size_t column) -> const Cell& { return table->columns[column].cells[row]; });
    return;
  }
  if (const std::optional<Stream>& stream = document.stream) {
    keys.push_back(stream->head.key);
    if (stream->head.key == document.main_table) {
      RecordPrinter printer(stream->head);
      return stream->produce([&](std::span<const Cell> row) {
        printer.print([&](size_t column) -> const Cell& { return row[column]; });
      });
    }
  }
  throw usage_error("This view has no table `" + document.main_table +
                    "`, but has: " + boost::join(keys, ", ") + ".");
}

}  // namespace plumbline::report

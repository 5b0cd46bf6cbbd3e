#include <boost/algorithm/string/join.hpp>
#include <iomanip>
#include <iostream>

#include "hpcprof/document/document.hpp"
#include "libcommon/support/command.hpp"
#include "libcommon/support/user_text.hpp"
#include "libcommon/support/wording.hpp"

namespace plumbline::report {
namespace {

struct PrintField {
  void operator()(std::monostate) const {}
  void operator()(const Numbers&) const {}
  void operator()(bool value) const { std::cout << (value ? "true" : "false"); }
  void operator()(int64_t value) const { std::cout << value; }
  void operator()(double value) const { std::cout << std::setprecision(15) << value; }
  void operator()(const std::vector<std::string>& names) const { (*this)(boost::join(names, " > ")); }
  void operator()(const std::vector<int64_t>& numbers) const { (*this)(ranges_text(numbers)); }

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
    if (start != std::string::npos && text.find_first_of("=+-@", start) == start) text.insert(0, "'");
    if (text.find_first_of(",\"\r\n") == std::string::npos) {
      std::cout << text;
    } else {
      std::cout << std::quoted(text, '"', '"');
    }
  }
};

template <class Field>
void print_record(const Table& table, Field field) {
  const char* separator = "";
  for (const Column& column : table.columns) {
    if (column.key.empty()) continue;
    std::cout << separator;
    std::visit(PrintField(), field(column));
    separator = ",";
  }
  std::cout << '\n';
}

}  // namespace

void print_csv(const Document& document) {
  std::vector<std::string> keys;
  for (const auto& part : document.parts) {
    const Table* table = std::get_if<Table>(&part);
    if (!table || table->key.empty()) continue;
    keys.push_back(table->key);
    if (table->key != document.main_table) continue;
    print_record(*table, [](const Column& column) { return Cell(column.key); });
    for (size_t row = 0; row < table->row_count; ++row) {
      print_record(*table, [&](const Column& column) { return column.cells[row]; });
    }
    return;
  }
  throw usage_error("This view has no table `" + document.main_table +
                    "`, but has: " + boost::join(keys, ", ") + ".");
}

}  // namespace plumbline::report

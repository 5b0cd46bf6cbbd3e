#include <boost/json.hpp>
#include <cmath>
#include <iostream>

#include "hpcprof/document/document.hpp"
#include "libcommon/support/user_text.hpp"

namespace plumbline::report {
namespace {

namespace json = boost::json;

struct ToJson {
  json::value operator()(std::monostate) const { return nullptr; }
  json::value operator()(bool value) const { return value; }
  json::value operator()(int64_t value) const { return value; }
  json::value operator()(double value) const { return std::isfinite(value) ? json::value(value) : nullptr; }
  json::value operator()(const std::string& text) const { return json::string(valid_utf8(text)); }
  json::value operator()(const std::shared_ptr<const Table>& table) const { return (*this)(*table); }

  json::value operator()(const Numbers& numbers) const {
    json::object object;
    for (const auto& [key, number] : numbers) object[key] = std::visit(*this, to_cell(number));
    return object;
  }

  template <class T>
  json::value operator()(const std::vector<T>& list) const {
    json::array array;
    for (const T& item : list) array.push_back((*this)(item));
    return array;
  }

  json::value operator()(const Table& table) const {
    json::array rows;
    for (size_t row = 0; row < table.row_count; ++row) {
      json::object object;
      for (const Column& column : table.columns) {
        if (!column.key.empty()) object[valid_utf8(column.key)] = std::visit(*this, column.cells[row]);
      }
      rows.push_back(std::move(object));
    }
    return rows;
  }
};

void print_stream(const Stream& stream) {
  std::vector<std::string> keys;
  for (const Column& column : stream.head.columns)
    keys.push_back((keys.empty() ? "{" : ",") + json::serialize(ToJson()(column.key)) + ":");
  std::cout << json::string(stream.head.key) << ":[";
  std::string line;
  json::serializer serializer;
  stream.produce([&](std::span<const Cell> row) {
    line = line.empty() ? "\n" : ",\n";
    for (size_t i = 0; i < row.size(); ++i) {
      if (stream.head.columns[i].key.empty()) continue;
      line += keys[i];
      const json::value value = std::visit(ToJson(), row[i]);
      for (serializer.reset(&value); !serializer.done();) {
        char piece[256];
        line += serializer.read(piece);
      }
    }
    std::cout << (line += '}');
  });
  std::cout << ']';
}

}  // namespace

void print_json(const Document& document) {
  constexpr int kFormatVersion = 1;
  json::object object{{"version", kFormatVersion}};
  for (const auto& [key, cell] : document.fields) object[key] = std::visit(ToJson(), cell);
  for (const auto& part : document.parts) {
    const Table* table = std::get_if<Table>(&part);
    if (table && !table->key.empty()) object[table->key] = ToJson()(*table);
  }
  std::string text = json::serialize(object);
  if (document.stream) {
    text.back() = ',';
    std::cout << text;
    print_stream(*document.stream);
    text = "}";
  }
  std::cout << text << '\n';
}

}  // namespace plumbline::report

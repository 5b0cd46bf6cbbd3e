#pragma once

#include <charconv>
#include <filesystem>
#include <fstream>
#include <string>
#include <string_view>

namespace plumbline::report::exports {

// A file that is written from start to end. A failure throws a std::system_error, at the latest when it
// goes out of scope.
class Output {
 public:
  explicit Output(const std::filesystem::path& path) : stream_(path, std::ios::binary) {
    if (!stream_) fail();
  }

  ~Output() noexcept(false) {
    stream_.close();
    if (!stream_ && std::uncaught_exceptions() == 0) fail();
  }

  template <class T>
  Output& operator<<(const T& value) {
    if constexpr (std::is_arithmetic_v<T> && sizeof(T) > 1) {
      // A stream's own way takes most of the time of a large export.
      char digits[32];
      const char* end = nullptr;
      if constexpr (std::is_integral_v<T>) {
        end = std::to_chars(digits, std::end(digits), value).ptr;
      } else {
        end = std::to_chars(digits, std::end(digits), value, std::chars_format::general, 15).ptr;
      }
      stream_.write(digits, end - digits);
    } else {
      stream_ << value;
    }
    if (!stream_) fail();
    return *this;
  }

 private:
  [[noreturn]] static void fail() { throw std::system_error(errno, std::generic_category()); }

  std::ofstream stream_;
};

std::string json_string(std::string_view text);  // With its quotes.
std::string one_line(std::string_view text);     // Valid UTF-8, with spaces for control characters.

}  // namespace plumbline::report::exports

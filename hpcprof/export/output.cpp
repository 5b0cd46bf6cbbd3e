#include "hpcprof/export/output.hpp"

#include <algorithm>
#include <boost/json/serialize.hpp>

#include "libcommon/support/user_text.hpp"

namespace plumbline::report::exports {

Output::Output(const std::filesystem::path& path) : stream_(path, std::ios::binary) {
  if (!stream_) fail();
  stream_.precision(15);
}

Output::~Output() noexcept(false) {
  stream_.close();
  if (!stream_ && std::uncaught_exceptions() == 0) fail();
}

void Output::fail() { throw std::system_error(errno, std::generic_category()); }

std::string json_string(std::string_view text) {
  return boost::json::serialize(boost::json::string_view(valid_utf8(text)));
}

std::string one_line(std::string_view text) {
  std::string line = valid_utf8(text);
  std::ranges::replace_if(
      line, [](unsigned char c) { return c < ' '; }, ' ');
  return line;
}

}  // namespace plumbline::report::exports

#include "hpcprof/export/output.hpp"

#include <algorithm>
#include <boost/json/serialize.hpp>

#include "libcommon/support/user_text.hpp"

namespace plumbline::report::exports {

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

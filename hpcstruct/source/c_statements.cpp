#include <algorithm>
#include <cctype>

#include "hpcstruct/source/statements.hpp"

namespace plumbline::hpcstruct {
namespace {

// Words and single characters, without comments, literals and preprocessor lines.
class Tokens {
 public:
  explicit Tokens(std::string_view text) : rest_(text) { advance(); }

  std::string_view peek() const { return next_; }  // Empty at the end.
  uint32_t line() const { return taken_line_; }

  std::string_view take() {
    const std::string_view token = next_;
    taken_line_ = line_;
    advance();
    return token;
  }

 private:
  static bool is_in_word(unsigned char c) { return std::isalnum(c) || c == '_'; }

  void advance() {
    for (next_ = {}; next_.empty() && !rest_.empty();) {
      const char first = rest_.front();
      size_t length = 1;
      if (first == '#' || rest_.starts_with("//")) {
        length = length_through('\n');
      } else if (rest_.starts_with("/*")) {
        length = std::min(rest_.find("*/", 2), rest_.size()) + 2;
      } else if (first == '"' || first == '\'') {
        length = length_through(first);
      } else if (!std::isspace(static_cast<unsigned char>(first))) {
        const bool is_number = std::isdigit(static_cast<unsigned char>(first));
        const auto goes_on = [&](char c) { return is_in_word(c) || (is_number && c == '\''); };
        if (is_in_word(first)) length = std::ranges::find_if_not(rest_, goes_on) - rest_.begin();
        next_ = rest_.substr(0, length);
      }
      const std::string_view passed = rest_.substr(0, length);
      line_ += std::ranges::count(passed, '\n');
      rest_.remove_prefix(passed.size());
    }
  }

  size_t length_through(char closing) const {
    size_t at = 1;
    while (at < rest_.size() && rest_[at] != closing && rest_[at] != '\n') at += rest_[at] == '\\' ? 2 : 1;
    return at + 1;
  }

  std::string_view rest_;
  std::string_view next_;
  uint32_t line_ = 1;
  uint32_t taken_line_ = 1;
};

class CScanner {
 public:
  explicit CScanner(std::string_view text) : tokens_(text) {}

  Statements find() && {
    while (!tokens_.peek().empty()) {
      const std::string_view token = tokens_.take();
      if (token == "for" || token == "while" || token == "do") {
        open_.push_back({token == "do" ? Kind::kDo : Kind::kLoop, loops_.size()});
        loops_.push_back({.first_line = tokens_.line(), .line = tokens_.line()});
      } else if (token == "if" || token == "switch") {
        if (token == "if") open_.push_back({Kind::kIf});
        choices_.push_back(tokens_.line());
      } else if (token == "(" || token == "{") {
        open_.push_back({Kind::kBracket});
      } else if (token == ")" || token == "}") {
        close_bracket();
        if (token == "}") end_statement();
      } else if (token == ";") {
        end_statement();
      }
    }
    return {std::move(loops_), std::move(choices_)};
  }

 private:
  enum class Kind { kBracket, kIf, kDo, kLoop };
  struct Open {
    Kind kind;
    size_t loop = 0;
  };

  void close_bracket() {
    while (!open_.empty() && open_.back().kind != Kind::kBracket) open_.pop_back();
    if (!open_.empty()) open_.pop_back();
  }

  // Also ends the statements that have this one as their body, unless an `else` or a `while` follows.
  void end_statement() {
    while (!open_.empty() && open_.back().kind != Kind::kBracket) {
      const auto [kind, loop] = open_.back();
      if (kind == Kind::kDo && tokens_.peek() == "while") {
        tokens_.take();
        loops_[loop].line = tokens_.line();
        open_.back().kind = Kind::kLoop;
        return;
      }
      open_.pop_back();
      if (kind == Kind::kIf && tokens_.peek() == "else") return;
      if (kind == Kind::kLoop) loops_[loop].last_line = tokens_.line();
    }
  }

  Tokens tokens_;
  std::vector<Open> open_;
  std::vector<LoopStatement> loops_;
  std::vector<uint32_t> choices_;
};

}  // namespace

Statements scan_c(std::string_view text) { return CScanner(text).find(); }

}  // namespace plumbline::hpcstruct

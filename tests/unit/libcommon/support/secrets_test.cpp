#include <catch2/catch.hpp>

#include "libcommon/support/user_text.hpp"

namespace plumbline {
namespace {

using Arguments = std::vector<std::string>;

void check_masked(const Arguments& given, const Arguments& expected) {
  CHECK(without_secrets(given) == expected);
  CHECK(without_secrets(expected) == expected);  // The analysis masks again what the sampler has masked.
}

void check_script(const std::string& given, const std::string& expected) {
  check_masked({"sh", "-c", given}, {"sh", "-c", expected});
}

}  // namespace

TEST_CASE("the value of an argument that is named like a secret is masked") {
  for (const std::string name :
       {"--password", "--PaSsWoRd", "-passwd", "--token", "--api-key", "--apiKey", "--APIKEY", "--db_pass",
        "--client-secret", "--authtoken", "--password2", "-Dapi.key", "-DKEY", "--clientKey"}) {
    check_masked({"app", name + "=open sesame", "--size=40"}, {"app", name + "=***", "--size=40"});
    check_masked({"app", name, "-open sesame", "input"}, {"app", name, "***", "input"});
  }
  for (const std::string name : {"KEY", "PGPASSWORD", "MYSQL_PWD", "AWS_SECRET_ACCESS_KEY", "API_KEY_PROD",
                                 "--env=TOKEN", "user=me,password"}) {
    check_masked({"env", name + "=a b;c", "app"}, {"env", name + "=***", "app"});
  }
}

TEST_CASE("ordinary arguments stay as they are") {
  const Arguments ordinary = GENERATE(
      Arguments{"--size=40", "--keep", "all", "--tokens", "512", "--passes", "3", "--keyframes=9",
                "--monkey=1"},
      Arguments{"--key-size=256", "--token-file", "/a/b", "--max-token", "5", "--no-password", "in",
                "--author=me"},
      Arguments{"--token", "--verbose", "--auth", "-n", "4", "key", "5", "PWD=/home", "--password=", "x", ""},
      Arguments{"https://host:8080/@me?page=2", "ssh://git@host/a:b", "http://[::1]:80/@x", "http://auth:80"},
      Arguments{"sh", "-c", "echo \"it's\" 'a \\' b\\ c; app --token\nls \"", "\\", "'", "-c", "\"\\"});
  CHECK(without_secrets(ordinary) == ordinary);
}

TEST_CASE("passwords and tokens in URLs are masked") {
  check_masked({"--db=postgres://me:p@ss@host:5432/x"}, {"--db=postgres://me:***@host:5432/x"});
  check_masked({"redis://:a/b@host"}, {"redis://:***@host"});
  check_masked({"https://x-access-token:abc@host/"}, {"https://x-access-token:***@host/"});
  check_masked({"https://ghp_0123456789abcdefghij@host/"}, {"https://***@host/"});
  check_masked({"https://host/?a=1&token=x&b=2"}, {"https://host/?a=1&token=***&b=2"});
  check_masked({"ftp://a:b@one,ftp://c:d@two"}, {"ftp://a:***@one,ftp://c:***@two"});
}

TEST_CASE("secrets within a shell's command are masked, and the rest stays") {
  check_script("TOKEN=x ./app --size=40", "TOKEN=*** ./app --size=40");
  check_script("app --token x --size 40; app --key=y|wc", "app --token *** --size 40; app --key=***|wc");
  check_script(R"(app --password 'a b' --secret="c \" d" --key e\ f -n)",
               "app --password *** --secret=*** --key *** -n");
  check_script("app '--password=a b' \"--token\" x y", "app '--password=***' \"--token\" *** y");
  check_script("app --token \\\n  x y", "app --token \\\n  *** y");
  check_script("bash -lc 'KEY=x app --token y' z", "bash -lc 'KEY=*** app --token ***' z");
  check_script("curl -H 'Authorization: Bearer x' http://a:b@c",
               "curl -H 'Authorization: Bearer ***' http://a:***@c");
  check_masked({"ssh", "host", "app --token x -n 4"}, {"ssh", "host", "app --token *** -n 4"});
}

TEST_CASE("secrets in settings that an argument holds are masked") {
  check_masked({R"({"n": 1, "password": "a b", "m": 2})"}, {R"({"n": 1, "password": *** "m": 2})"});
  check_masked({R"({"n":1,"token":"x"})"}, {R"({"n":1,"token":***)"});
  check_masked({"password = x"}, {"password = ***"});
}

TEST_CASE("a command that was stored as one line is masked too") {
  CHECK(without_secrets(command_line(Arguments{"app", "--password=a b", "--token", "x", "-n"})) ==
        "app '--password=***' --token *** -n");
}

}  // namespace plumbline

#include "hpcrun/intercept/mpi/signature.hpp"

#include <catch2/catch.hpp>

#include "hpcprof/roles/rules.hpp"

TEST_CASE("Each MPI call has the role that its name gives it in data that has no roles") {
  using namespace plumbline;
  using namespace plumbline::run::mpi;
  using enum ContextRole;
  static constexpr std::pair<const char*, Signature> kCalls[] = {
#define SYMBOL(symbol, name, binding, kind, ...) {"MPI_" #name, {Binding::binding, Kind::kind, __VA_ARGS__}},
#include "hpcrun/intercept/mpi/calls.def"
  };
  for (const auto& [name, signature] : kCalls) {
    INFO(name);
    CHECK(signature.role == roles::of_function({name}));
  }
}

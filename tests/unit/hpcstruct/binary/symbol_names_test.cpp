#include "hpcstruct/binary/symbol_names.hpp"

#include <catch2/catch.hpp>

using namespace plumbline::hpcstruct;

TEST_CASE("Clones and cold parts have the name of their function") {
  CHECK(source_name("_Z5solveR4Grid.constprop.0.isra.0.cold") == "solve(Grid&)");
  CHECK(source_name("step.part.3") == "step");
  CHECK(source_name("step.lto_priv.0") == "step");
  CHECK(source_name("step.llvm.123456789") == "step");
}

TEST_CASE("Any suffix that a compiler gives to a copy of a function goes") {
  const std::string suffix = GENERATE(
      ".cold.1", ".__part.2", ".eh", ".warm", ".org.0", ".localalias", ".specialized.1",
      ".__uniq.123.llvm.456", ".part.0.isra.0.cold", ".1.if.then", ".avx2", ".sse4.2.1", ".arch_x86_64_v3",
      "._Msve2", ".default.0", ".resolver", ".resume", ".simdclone.0", ".constprop.0.something_new");
  CHECK(source_name("step" + suffix) == "step");
  CHECK(source_name("_Z4stepv" + suffix) == "step()");
  CHECK(source_name("__heat.avx_MOD_step" + suffix) == "heat.avx::step");
  CHECK(source_name("_QMheatPstep" + suffix) == "heat::step");
}

TEST_CASE("Versions for vectors, and gcc's stages of a coroutine, have the name of their function") {
  CHECK(source_name("_ZGVdN4v_sin") == "sin");
  CHECK(source_name("_ZGVsMxv__Z4cubed") == "cube(double)");
  CHECK(source_name("_Z3genPZ3genvE13_Z3genv.Frame.actor.cold") == "gen()");
}

TEST_CASE("Only code that was moved away leads back to a function") {
  CHECK(hot_symbol("step.part.0.cold") == "step.part.0");
  CHECK(hot_symbol("step.__part.12") == "step");
  CHECK(hot_symbol("step.eh") == "step");
  CHECK(hot_symbol(GENERATE("step", "step.part.0", "step.colder", "12", "")).empty());
}

#ifdef PLUMBLINE_HAS_LIBIBERTY
TEST_CASE("Both of Rust's schemes are demangled, without hashes or suffixes") {
  CHECK(source_name("_RNvNtCs1234_7mycrate3foo3bar.llvm.77") == "mycrate::foo::bar");
  CHECK(source_name("_ZN42_$LT$app..Grid$u20$as$u20$app..Advance$GT$4step17h0123456789abcdefE.llvm.77") ==
        "<app::Grid as app::Advance>::step");
}
#endif

TEST_CASE("flang's procedures are named with their modules and hosts") {
  CHECK(source_name("_QPrelax") == "relax");
  CHECK(source_name("_QMheatSdetailPrelax") == "heat::detail::relax");
  CHECK(source_name("_QMheatFsolvePinner_2") == "heat::solve::inner_2");
  CHECK(source_name("_QFPinner") == "inner");
  CHECK(source_name("_QQmain") == "MAIN__");
}

TEST_CASE("Module procedures are demangled for gfortran and Intel") {
  CHECK(source_name("__heat_flow_MOD_step") == "heat_flow::step");
  CHECK(source_name("__heat.detail_MOD_step.isra.0") == "heat.detail::step");
  CHECK(source_name("heat_flow_mp_step_") == "heat_flow::step");
}

TEST_CASE("What only resembles a mangled name stays as it is") {
  const char* name = GENERATE("runtime.main", "_Zebra", "dgemm_", "set_mp_limit", "__gmp_mp_bits_",
                              "GET_MOD_TIME", "__X_MOD_y", "_mp_", ".cold", "", "_Rb_tree", "_QMheatEcells",
                              "_QP", "_Query", "mem.Pool.destroy");
  CHECK(source_name(name) == name);
}

TEST_CASE("Each compiler's OpenMP bodies lead to their function") {
  CHECK(openmp_host("_Z5solvev._omp_fn.1") == "_Z5solvev");
  CHECK(openmp_host("solve.omp_outlined.2") == "solve");
  CHECK(openmp_host(".omp_outlined..4") == "");
  CHECK(openmp_host("solve_.DIR.OMP.PARALLEL.LOOP.2.split") == "solve_");
  CHECK(openmp_host("L_heat_mp_step__42__par_loop0_2_0") == "heat_mp_step_");
  CHECK(openmp_host("_QMsolverPrelax..omp_par.1..omp_par") == "_QMsolverPrelax");
  CHECK(openmp_host("solve.omp_outlined.omp.reduction.reduction_func") == "solve");
  CHECK(openmp_host(".red_comb..3") == "");
  CHECK(openmp_host("__omp_offloading_fe00_1a2b_time_loop_l12.omp_outlined") == "time_loop");
  CHECK_FALSE(openmp_host("__heat.omp_parts_MOD_step"));
  CHECK_FALSE(openmp_host("omp_get_thread_num"));
}

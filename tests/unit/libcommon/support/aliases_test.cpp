#include "libcommon/support/aliases.hpp"

#include <catch2/catch.hpp>

using plumbline::without_alias;

TEST_CASE("The aliases of a library call share its plain name") {
  CHECK(without_alias(GENERATE("pwrite", "pwrite64", "__GI___libc_pwrite64", "pwrite@plt")) == "pwrite");
  CHECK(without_alias("_IO_new_fclose") == "fclose");
  CHECK(without_alias("__isoc99_fscanf") == "fscanf");
  CHECK(without_alias("__fread_unlocked_chk") == "fread");
  CHECK(without_alias("PMPI_Send") == "MPI_Send");
}

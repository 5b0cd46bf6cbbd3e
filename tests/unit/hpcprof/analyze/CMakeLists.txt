plumbline_unit_test(analyze LINK analysis SOURCES
  alignment/corrections_test.cpp
  output/propagation_test.cpp
  read/catalog_test.cpp
  select/launches_test.cpp
  select/ranks_test.cpp
  unify/context_tree_test.cpp
  unify/program_test.cpp)

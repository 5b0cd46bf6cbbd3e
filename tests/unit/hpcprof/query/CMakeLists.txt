plumbline_unit_test(query SOURCES call_tree_test.cpp run_test.cpp LINK query)
target_compile_definitions(unit-query PRIVATE TEST_DATA="${PROJECT_SOURCE_DIR}/tests/data")

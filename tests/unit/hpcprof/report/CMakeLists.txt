plumbline_unit_test(report
  SOURCES activity_test.cpp balance_test.cpp blame_test.cpp call_tree_test.cpp output_test.cpp significance_test.cpp
  LINK report)

plumbline_unit_test(diff SOURCES significance_test.cpp LINK diff)

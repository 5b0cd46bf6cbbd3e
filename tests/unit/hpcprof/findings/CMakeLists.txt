plumbline_unit_test(findings SOURCES balance_test.cpp blame_test.cpp LINK findings)

plumbline_unit_test(roles SOURCES rules_test.cpp LINK roles)

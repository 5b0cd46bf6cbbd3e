plumbline_unit_test(document SOURCES print_test.cpp LINK document)

plumbline_unit_test(analyze SOURCES context_tree_test.cpp launches_test.cpp propagation_test.cpp ranks_test.cpp
                    LINK analysis)

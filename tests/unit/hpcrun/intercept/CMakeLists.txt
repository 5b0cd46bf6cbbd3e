plumbline_unit_test(calls SOURCES handle_map_test.cpp live_blocks_test.cpp sampling_test.cpp signature_test.cpp
                    LINK run_heap run_pool roles)

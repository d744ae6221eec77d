warpsim_test(views warpsim_views)
set_tests_properties(views PROPERTIES SKIP_REGULAR_EXPRESSION "skipped: .*All tests passed")
add_dependencies(test_views warpsim)

warpsim_test(gpu warpsim_gpu)
# With the manual's examples, the property tests also cover the parts of the seams that no built-in policy uses.
file(GLOB examples CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/tests/install/study/*.cpp)
target_sources(test_gpu PRIVATE ${examples})

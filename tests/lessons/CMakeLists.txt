warpsim_test(lessons warpsim_lessons)
# Sanitizers make simulation many times slower.
if(WARPSIM_SANITIZE)
  set_tests_properties(lessons PROPERTIES LABELS full)
endif()

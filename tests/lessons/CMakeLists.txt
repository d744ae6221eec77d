warpsim_test(lessons warpsim_lessons)

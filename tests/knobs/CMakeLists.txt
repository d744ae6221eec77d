warpsim_test(knobs warpsim_gpu)

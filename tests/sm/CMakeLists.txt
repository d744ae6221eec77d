warpsim_test(sm warpsim_gpu)

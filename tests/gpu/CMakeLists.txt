warpsim_test(gpu warpsim_gpu)

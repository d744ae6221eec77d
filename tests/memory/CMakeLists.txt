warpsim_test(memory warpsim_gpu)

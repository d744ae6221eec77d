warpsim_test(trace warpsim_trace)

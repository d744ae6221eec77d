warpsim_test(report warpsim_gpu warpsim_report)

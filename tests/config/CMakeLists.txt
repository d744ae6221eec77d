warpsim_test(config warpsim_config)

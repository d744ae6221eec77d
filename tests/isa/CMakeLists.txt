warpsim_test(isa warpsim_isa)

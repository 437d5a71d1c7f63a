keel_test(ordering LANES OCLGRIND LINK keel_compute)

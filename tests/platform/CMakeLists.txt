keel_test(threaded LINK keel_platform Threads::Threads)

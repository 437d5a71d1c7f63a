keel_test(misuse LINK keel_session)
keel_test(callbacks SOURCES public_calls.c LINK keel_window)

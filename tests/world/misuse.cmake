keel_test(misuse LINK keel_session)
keel_test(callbacks SOURCES public_calls.c LINK keel_window)
keel_test(foreign_ids SOURCES public_calls.c LINK keel_window)

keel_test(misuse LINK keel_session)

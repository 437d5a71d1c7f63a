keel_test(session LINK keel_session)
keel_test(simulation_thread LINK keel_session)
keel_test(rewind_costs LINK keel_session)
keel_test(moved_games LINK keel_session)

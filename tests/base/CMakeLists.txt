keel_test(suggest LINK keel_base)
keel_test(assets LINK keel_base)

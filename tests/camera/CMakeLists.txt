keel_test(camera LINK keel_render)
keel_test(spring_arm LINK keel_render)

keel_test(camera LINK keel_camera)
keel_test(spring_arm LINK keel_render)

keel_test(scene LINK keel_scene)
keel_test(scene_physics LINK keel_scene)

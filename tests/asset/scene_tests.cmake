keel_test(scene LINK keel_asset)
keel_test(scene_physics LINK keel_asset)

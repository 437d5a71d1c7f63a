keel_test(scene LINK keel_asset)

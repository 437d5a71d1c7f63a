keel_test(props SOURCES kit.c LINK keel_session keel_camera)
keel_test(scenery_scenes SOURCES kit.c LINK keel_session keel_camera)
keel_test(still_groups SOURCES kit.c LINK keel_session keel_camera)

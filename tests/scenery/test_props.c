// Props, lights, the sky and the camera, through the public calls.
#include "animation/affine.h"
#include "camera/camera.h"
#include "tests/scenery/kit.h"
#include "world/scenery/scenery.h"

#include <stdio.h>

static const keel_quat UNTURNED = {0, 0, 0, 1}, QUARTER_TURN = {0, 0.70710678F, 0, 0.70710678F};

// One world serves every test, since making one takes longer than the tests do.
static struct {
    keel_world *world;
    Capture *capture;
    const char *kit;
    void *empty;
    size_t empty_size;
} shared;

static int open_shared(void **state) {
    (void)state;
    shared.world = open_world();
    shared.capture = capture_create();
    shared.kit = write_kit("kit.gltf");
    shared.empty = keel_world_save(shared.world, &shared.empty_size);
    return !shared.empty;
}

static int close_shared(void **state) {
    (void)state;
    capture_destroy(shared.capture);
    keel_world_destroy(shared.world);
    free(shared.empty);
    return 0;
}

static keel_world *fresh_world(void) {
    assert_ok(keel_world_restore(shared.world, shared.empty, shared.empty_size));
    return shared.world;
}

static const Snapshot *look(void) {
    return take_snapshot(shared.capture, shared.world);
}

static keel_prop_def kit_def(const char *part) {
    keel_prop_def def = KEEL_PROP_DEFAULTS;
    def.model = shared.kit;
    def.part = part;
    return def;
}

static keel_prop add(const keel_prop_def *def) {
    keel_prop prop = keel_prop_add(shared.world, def);
    assert_ok(prop.id);
    return prop;
}

static Bounds bounds_of(keel_prop prop) {
    SeenProp seen = find_prop(look(), prop);
    assert_non_null(seen.prop);
    return prop_bounds(seen.prop, &seen.placed);
}

static keel_body add_shaped(keel_body_type type, keel_shape shape, float x, uint32_t color) {
    keel_body_def def = KEEL_BODY_DEFAULTS;
    def.type = type, def.shape = shape, def.position.x = x, def.color = color;
    keel_body body = keel_body_add(shared.world, &def);
    assert_ok(body.id);
    return body;
}

static void a_prop_is_drawn_where_it_is_put_and_never_collides(void **state) {
    (void)state;
    keel_world *world = fresh_world();
    keel_prop_def def = kit_def(NULL);
    def.position = (keel_vec3){10, 1, 0};
    def.rotation = QUARTER_TURN;
    def.scale = (keel_vec3){2, 1, 1};
    // The kit shows x from -1 to 4, y to 3 and z from 0 to 3. A quarter turn takes x to -z, and z to x.
    Bounds bounds = bounds_of(add(&def));
    assert_vector(bounds.low, 10, 1, -8);
    assert_vector(bounds.high, 13, 4, 2);
    assert_near(height_at(world, 10.5F, -1), -1, 0);
}

static void a_part_stands_alone_on_its_own_origin_and_is_hidden_or_tinted(void **state) {
    (void)state;
    keel_world *world = fresh_world();
    keel_prop_def def = kit_def("door");
    keel_prop door = add(&def), whole = keel_prop_place(world, shared.kit, (keel_vec3){0});
    assert_vector(bounds_of(door).low, 0, 0, 0);
    assert_vector(bounds_of(door).high, 1, 2, 1);
    assert_ok(keel_prop_set_part(world, whole, "door", false, 0xff0000ff));
    assert_vector(bounds_of(whole).high, 4, 3, 1);
    bool is_visible = true;
    uint32_t tint = 0;
    assert_ok(keel_prop_get_part(world, whole, "knob", &is_visible, &tint));
    assert_true(!is_visible && tint == 0xff0000ff);
    assert_ok(keel_prop_set_part(world, whole, "knob", true, 0x00ff00ff));
    const ModelVariant *variant = find_prop(look(), whole).prop->variant;
    for (uint32_t i = 0; i < variant->model->mesh_count; i++) {
        const char *name = variant->model->nodes[variant->model->meshes[i].node].name;
        assert_int_equal(variant->hidden[i], !strcmp(name, "door") || !strcmp(name, "fence-colonly"));
        assert_int_equal(variant->tints[i], !strcmp(name, "door")   ? 0xff0000ff
                                            : !strcmp(name, "knob") ? 0x00ff00ff
                                                                    : UINT32_MAX);
    }
    assert_ptr_equal(variant->model, find_prop(look(), door).prop->variant->model);
    assert_false(keel_prop_set_part(world, whole, "dor", false, 0));
    assert_contains(keel_last_error(), "kit.gltf");
    assert_contains(keel_last_error(), "\"door\"");
}

static float morph_of(keel_prop prop, const char *name) {
    float weight = -1;
    assert_ok(keel_prop_get_morph(shared.world, prop, name, &weight));
    return weight;
}

// Two of the face's nodes have a smile, which lifts a corner by 1 m from a height of 1 m. Every default is 0.25.
static void a_morph_is_set_by_name_interpolated_and_saved(void **state) {
    (void)state;
    keel_world *world = fresh_world();
    keel_prop face = keel_prop_place(world, KEEL_SOURCE_DIR "/tests/animation/face.gltf", (keel_vec3){0});
    assert_near(morph_of(face, "smile"), 0.25, 0);
    assert_near(bounds_of(face).high.y, 1.25, 1e-5);
    uint64_t plain = hash_of(world);
    assert_ok(keel_prop_set_morph(world, face, "smile", 1) && keel_prop_set_morph(world, face, "bulge", 0.5F));
    Capture *earlier = capture_create();
    InterpolatedSnapshot between = interpolated_at(take_snapshot(earlier, world));
    assert_ok(keel_prop_set_morph(world, face, "smile", 3));
    assert_near(bounds_of(face).high.y, 4, 1e-5);
    between.current = look(), between.blend = 0.25F;
    assert_int_equal(between.current->prop_count, 1);
    const Model *model = between.current->props[0].variant->model;
    assert_int_equal(model->morph_count, 4);
    for (uint32_t i = 0; i < model->morph_count; i++) {
        const char *name = model->morphs[i].name;
        assert_near(interpolated_prop_morph(&between, 0, i),
                    !strcmp(name, "smile")   ? 1.5
                    : !strcmp(name, "bulge") ? 0.5
                                             : 0.25,
                    1e-6);
    }
    capture_destroy(earlier);

    uint64_t morphed = hash_of(world);
    assert_int_not_equal(morphed, plain);
    assert_false(keel_prop_set_morph(world, face, "smile", NAN) || keel_prop_set_morph(world, face, NULL, 1) ||
                 keel_prop_set_morph(world, face, "smiel", 1));
    assert_contains(keel_last_error(), "face.gltf");
    assert_contains(keel_last_error(), "\"smile\"");
    size_t size;
    void *save = keel_world_save(world, &size);
    assert_ok(save && keel_world_restore(fresh_world(), save, size));
    free(save);
    assert_int_equal(hash_of(world), morphed);
    keel_prop_def def = KEEL_PROP_DEFAULTS;
    assert_ok(keel_prop_set_part(world, face, "eye", false, 0) && keel_prop_get_def(world, face, &def) &&
              keel_prop_change(world, face, &def));
    assert_true(morph_of(face, "smile") == 3 && morph_of(face, "bulge") == 0.5F);
    def.model = shared.kit;
    assert_ok(keel_prop_change(world, face, &def));
}

static void a_worn_model_follows_its_body_and_goes_with_it(void **state) {
    (void)state;
    keel_world *world = fresh_world();
    keel_body body = add_box(world, KEEL_DYNAMIC, (keel_vec3){0, 5, 0});
    keel_light_def lamp = KEEL_LIGHT_DEFAULTS;
    lamp.parent.body = body, lamp.position.x = 1, lamp.direction = (keel_vec3){3, 0, 0}, lamp.color = 0xff8000ff;
    keel_light light = keel_light_add(world, &lamp);
    assert_ok(light.id && keel_body_set_model(world, body, shared.kit));
    keel_prop worn = keel_body_model(world, body);
    // A snapshot's pose is of the centre of mass, which must not show.
    assert_ok(keel_body_set_centre_of_mass(world, body, &(keel_vec3){0.3F, 0.2F, 0.1F}) &&
              keel_body_set_scale(world, body, (keel_vec3){2, 1, 1}) &&
              keel_body_set_pose(world, body, (keel_vec3){0, 5, 0}, QUARTER_TURN) &&
              keel_body_set_velocity(world, body, (keel_vec3){60, 0, 0}, (keel_vec3){0}) && keel_world_step(world));
    assert_vector(bounds_of(worn).low, 1, 5, -8);
    assert_int_equal(count_drawn_shapes(look()), 0);
    InterpolatedSnapshot now = interpolated_at(look());
    SnapshotLight shining = interpolated_light(&now, 0);
    assert_vector(vec3_from_keel(shining.position), 1, 5, -2);
    assert_vector(vec3_from_keel(shining.direction), 0, 0, -1);
    assert_vector(vec3_load(shining.color), 1, 0.2159F, 0);
    assert_vector(vec3_from_keel(interpolated_light(&now, 1).position), 1, 9, -4);
    assert_ok(keel_body_set_model(world, body, NULL));
    assert_true(count_drawn_shapes(look()) == 1 && !keel_prop_exists(world, worn));
    assert_ok(keel_body_set_model(world, body, shared.kit) && keel_body_remove(world, body));
    assert_true(keel_prop_list(world, NULL, 0) == 0 && !keel_light_exists(world, light));
    assert_true(count_props(look()) == 0 && look()->light_count == 0);
}

static void shapes_fit_what_is_drawn(void **state) {
    (void)state;
    keel_world *world = fresh_world();
    keel_prop_def def = kit_def(NULL);
    const char *const left_out[] = {"door", NULL};
    for (keel_fit fit = KEEL_FIT_BOX; fit <= KEEL_FIT_COMPOUND; fit++) {
        add_shaped(KEEL_STATIC, keel_shape_from_model(world, fit, &def, NULL), 20 * (float)fit, 0);
    }
    add_shaped(KEEL_STATIC, keel_shape_from_model(world, KEEL_FIT_MESH, &def, left_out), 80, 0);
    def.part = "door", def.scale.y = 3, def.position.y = 1;
    add_shaped(KEEL_STATIC, keel_shape_from_model(world, KEEL_FIT_HULL, &def, NULL), 100, 0);
    // Over the door, the wall, the gap between them, the moss and the fence.
    const float spots[5][2] = {{1.5F, 2.5F}, {3, 0.5F}, {1.5F, 1.5F}, {-0.5F, 0.5F}, {0.25F, -0.5F}};
    const float heights[5][5] = {
        {3, 3, 3, -1, 3}, {2.25F, 3, 2.75F, -1, 2}, {2, 3, -1, -1, 1}, {2, 3, -1, -1, 1}, {-1, 3, -1, -1, 1}};
    for (int i = 0; i < 25; i++) {
        assert_near(height_at(world, 20 * (float)(int)(i / 5) + spots[i % 5][0], spots[i % 5][1]),
                    heights[i / 5][i % 5], 0.01);
    }
    assert_near(height_at(world, 100.5F, 0.5F), 7, 0.01);
    assert_true(count_props(look()) == 6 && count_drawn_shapes(look()) == 0);
}

static void a_shape_from_a_model_is_drawn_as_that_model_unless_it_has_a_colour(void **state) {
    (void)state;
    keel_world *world = fresh_world();
    const char *twin = write_kit("twin.gltf");
    keel_shape hull = keel_hull_from_model(world, shared.kit, 2), same_points = keel_hull_from_model(world, twin, 2);
    keel_body body = add_shaped(KEEL_DYNAMIC, hull, 0, 0), other = add_shaped(KEEL_DYNAMIC, same_points, 30, 0);
    assert_int_equal(keel_body_model(world, add_shaped(KEEL_DYNAMIC, hull, 60, 0x808080ff)).id, 0);
    assert_vector(bounds_of(keel_body_model(world, body)).high, 8, 6, 6);
    keel_prop_def worn = KEEL_PROP_DEFAULTS;
    assert_ok(keel_prop_get_def(world, keel_body_model(world, other), &worn));
    assert_string_equal(worn.model, twin);

    keel_body_def copy = KEEL_BODY_DEFAULTS;
    assert_ok(keel_body_get_def(world, body, &copy) &&
              keel_body_add_many(world, &copy, 2, (keel_vec3[]){{0, 20, 0}, {0, 40, 0}}, NULL, NULL));
    assert_int_equal(keel_prop_list(world, NULL, 0), 4);
    keel_part parts[] = {KEEL_PART_DEFAULTS, KEEL_PART_DEFAULTS};
    parts[0].shape = parts[1].shape = hull, parts[0].position.y = 10, parts[0].rotation = QUARTER_TURN;
    assert_ok(keel_body_set_shape(world, body, keel_compound(world, parts, 2)));
    assert_int_equal(keel_prop_list(world, NULL, 0), 5);
    assert_vector(bounds_of(keel_body_model(world, body)).low, 0, 10, -8);
    assert_ok(keel_body_set_shape(world, body, keel_sphere(1)));
    assert_true(keel_prop_list(world, NULL, 0) == 3 && count_drawn_shapes(look()) == 2);
}

static void a_copy_of_a_restored_body_wears_its_model(void **state) {
    (void)state;
    keel_world *worlds[] = {fresh_world(), open_world()};
    keel_body body = add_shaped(KEEL_DYNAMIC, keel_hull_from_model(worlds[0], shared.kit, 3), 0, 0);
    size_t size;
    void *save = keel_world_save(worlds[0], &size);
    assert_ok(save && keel_world_restore(worlds[1], save, size));
    free(save);
    for (int i = 0; i < 2; i++) {
        keel_body_def copy = KEEL_BODY_DEFAULTS;
        assert_ok(keel_body_get_def(worlds[i], body, &copy));
        assert_ok(keel_body_model(worlds[i], keel_body_add(worlds[i], &copy)).id);
    }
    assert_int_equal(hash_of(worlds[0]), hash_of(worlds[1]));
    keel_world_destroy(worlds[1]);
}

static void only_the_worn_and_the_latest_shapes_keep_their_models(void **state) {
    (void)state;
    keel_world *world = fresh_world();
    keel_prop_def def = kit_def("knob");
    keel_shape worn = keel_shape_from_model(world, KEEL_FIT_BOX, &def, NULL), latest = worn;
    add_shaped(KEEL_STATIC, worn, 0, 0);
    ShapeLooks *looks = &world->models->looks;
    for (int i = 1; i <= 3 * LOOK_LIFETIME; i++) {
        ShapeModel model = {{.model = shared.kit}, .scale = {(float)i, 1, 1}, .rotation.w = 1};
        latest.reserved = shape_looks_add(looks, shape_look_key(&model, 1), &model, 1);
    }
    assert_ok(keel_world_step(world));
    assert_int_equal(looks->list.count, LOOK_LIFETIME + 1);
    assert_ok(keel_body_model(world, add_shaped(KEEL_STATIC, worn, 5, 0)).id &&
              keel_body_model(world, add_shaped(KEEL_STATIC, latest, 10, 0)).id);
}

static void a_models_sun_shines_on_while_its_prop_is_changed(void **state) {
    (void)state;
    keel_world *world = fresh_world();
    keel_prop level = keel_prop_place(world, shared.kit, (keel_vec3){0});
    for (int round = 0; round < 2; round++) {
        assert_int_equal(look()->sky.settings.sun_color, 0xffff00ff);
        assert_ok(keel_prop_set_part(world, level, "door", false, UINT32_MAX));
    }
}

static void props_and_lights_ride_on_bones(void **state) {
    (void)state;
    keel_world *world = fresh_world();
    keel_figure_def figure_def = KEEL_FIGURE_DEFAULTS;
    figure_def.position.x = 3;
    keel_figure figure = keel_figure_add(world, &figure_def);
    keel_clip clip = KEEL_CLIP_DEFAULTS;
    clip.name = "wave", clip.time = 0.4F;
    assert_ok(figure.id && keel_figure_play(world, figure, 0, &clip));
    uint32_t bone = keel_figure_joint_count(world, figure) / 2;
    keel_prop_def def = kit_def("knob");
    def.parent = (keel_parent){.figure = figure, .bone = keel_figure_joint_name(world, figure, bone)};
    def.position.y = 0.5F;
    keel_light_def lamp = KEEL_LIGHT_DEFAULTS;
    lamp.parent = def.parent, lamp.position = def.position;
    keel_prop prop = add(&def);
    keel_light light = keel_light_add(world, &lamp);
    assert_true(light.id && count_props(look()) == 0); // nothing is posed before a tick
    keel_matrix matrix = {0};
    assert_ok(keel_world_step(world) && keel_figure_joints(world, figure, bone, 1, &matrix));
    float at[3];
    for (int row = 0; row < 3; row++) {
        at[row] = matrix.rows[row][3] + 0.5F * matrix.rows[row][1];
    }
    SeenProp seen = find_prop(look(), prop);
    assert_vector(affine_origin(&seen.placed), at[0], at[1], at[2]);
    InterpolatedSnapshot now = interpolated_at(look());
    assert_vector(vec3_from_keel(interpolated_light(&now, 0).position), at[0], at[1], at[2]);
    def.parent.bone = "no such bone";
    assert_false(keel_prop_change(world, prop, &def));
    assert_contains(keel_last_error(), "no such bone");

    assert_ok(keel_figure_remove(world, figure));
    size_t size;
    void *save = keel_world_save(world, &size);
    assert_ok(save && keel_world_restore(world, save, size) && count_props(look()) == 0 && keel_world_step(world));
    assert_true(!keel_prop_exists(world, prop) && !keel_light_exists(world, light));
    free(save);
}

static void a_moved_prop_is_interpolated_and_then_comes_to_rest(void **state) {
    (void)state;
    keel_world *world = fresh_world();
    keel_prop first = keel_prop_place(world, shared.kit, (keel_vec3){0}),
              prop = keel_prop_place(world, shared.kit, (keel_vec3){0});
    assert_true(find_prop(look(), prop).is_still);
    Capture *earlier = capture_create();
    assert_ok(keel_prop_set_pose(world, prop, (keel_vec3){1, 0, 0}, UNTURNED) &&
              keel_prop_set_tint(world, first, 0x808080ff));
    InterpolatedSnapshot between = {take_snapshot(earlier, world), .blend = 0.25F};
    assert_ok(keel_prop_remove(world, first) && keel_prop_set_pose(world, prop, (keel_vec3){5, 0, 0}, UNTURNED));
    between.current = look();
    Affine placed;
    assert_true(between.current->prop_count == 1 && interpolated_prop(&between, 0, &placed));
    assert_vector(affine_origin(&placed), 2, 0, 0);
    capture_destroy(earlier);
    for (int tick = 0; tick < 121; tick++) {
        assert_ok(keel_world_step(world));
    }
    assert_true(find_prop(look(), prop).is_still);
}

static void copies_share_a_model_that_is_freed_when_nothing_uses_it(void **state) {
    (void)state;
    keel_world *world = fresh_world();
    keel_prop props[3];
    const char *path = write_kit("brief.gltf");
    for (int i = 0; i < 3; i++) {
        assert_ok((props[i] = keel_prop_place(world, path, (keel_vec3){0})).id);
    }
    Capture *held = capture_create();
    const ModelVariant *variant = find_prop(take_snapshot(held, world), props[0]).prop->variant;
    assert_ptr_equal(find_prop(capture_finish(held), props[2]).prop->variant, variant);
    for (int i = 0; i < 3; i++) {
        assert_ok(keel_prop_remove(world, props[i]));
    }
    for (int round = 0; round < 2; round++) {
        look();
        for (int tick = 0; tick < 122; tick++) {
            assert_ok(keel_world_step(world));
        }
        assert_int_equal(world->models->models.count, round == 0);
        if (round == 0) {
            assert_int_equal(variant->model->mesh_count, 5);
            capture_destroy(held);
        }
    }
    assert_int_equal(world->models->variants.count, 0);
}

static Camera camera_for(keel_camera settings) {
    settings.placed = 1;
    assert_ok(keel_world_set_camera(shared.world, &settings));
    return camera_start(look());
}

static void a_placed_camera_has_exactly_the_view_that_it_was_given(void **state) {
    (void)state;
    keel_world *world = fresh_world();
    uint64_t seed = 5;
    keel_camera settings = KEEL_CAMERA_DEFAULTS;
    for (int trial = 0; trial < 200; trial++) {
        keel_vec3 *vectors[] = {&settings.position, &settings.look_at, &settings.up};
        for (int i = 0; i < (trial < 100 ? 2 : 3); i++) {
            *vectors[i] =
                (keel_vec3){random_between(&seed, -9, 9), random_between(&seed, -9, 9), random_between(&seed, -9, 9)};
        }
        settings.fov = random_between(&seed, 0.1F, 2);
        Camera camera = camera_for(settings);
        InterpolatedSnapshot now = interpolated_at(look());
        camera = camera_step(camera, &now, &(Controls){.turn = 1, .forward = 1, .zoom = 3}, 0.1F);
        vec3s ahead =
            glms_vec3_normalize(glms_vec3_sub(vec3_from_keel(settings.look_at), vec3_from_keel(settings.position)));
        vec3s right = glms_vec3_normalize(glms_vec3_cross(ahead, vec3_from_keel(settings.up)));
        assert_vector(vec3_from_keel(camera_eye(&camera)), settings.position.x, settings.position.y,
                      settings.position.z);
        assert_vector(vec3_from_keel(camera_direction(&camera)), ahead.x, ahead.y, ahead.z);
        assert_vector(vec3_from_keel(camera_right(&camera)), right.x, right.y, right.z);
        assert_near(camera.field_of_view, settings.fov, 0);
    }
    settings = KEEL_CAMERA_DEFAULTS;
    settings.position.y = 10, settings.orthographic = 12;
    Camera above = camera_for(settings);
    assert_vector(vec3_from_keel(camera_right(&above)), 1, 0, 0);
    assert_near(above.orthographic, 12, 0);

    settings.parent.body = add_box(world, KEEL_KINEMATIC, (keel_vec3){7, 0, 0});
    Camera riding = camera_for(settings);
    assert_vector(vec3_from_keel(camera_eye(&riding)), 7, 10, 0);
    assert_ok(keel_body_remove(world, settings.parent.body));
    InterpolatedSnapshot now = interpolated_at(look());
    assert_false(camera_step(riding, &now, NULL, 0.1F).is_placed);
}

static void every_setting_is_read_back_saved_and_hashed(void **state) {
    (void)state;
    keel_world *world = fresh_world();
    keel_body body = add_box(world, KEEL_DYNAMIC, (keel_vec3){0});
    const char *shader = scratch_file("lava.frag", "\n");
    keel_prop_def prop_def = {sizeof prop_def, 0x10203040,       "lid",
                              shared.kit,      "door",           {body, {0}, NULL},
                              {1, 2, 3},       QUARTER_TURN,     {4, -5, 6},
                              shader,          "stone",          {1, 2, 3, 4, 5, 6, 7, 8},
                              .worn = 1,       .light_scale = 9, .light_shadows = 1};
    keel_light_def light_def = {sizeof light_def,
                                KEEL_LIGHT_SPOT,
                                "beam",
                                {body, {0}, NULL},
                                {1, 2, 3},
                                {4, 5, 6},
                                0x112233ff,
                                7,
                                8,
                                0.1F,
                                0.2F,
                                0.3F,
                                .shadows = 1};
    keel_sky sky = {sizeof sky, 0x010203ff, NULL,       2,  3,  {4, 5, 6}, 0x070809ff, 10,
                    0x111213ff, 14,         0x151617ff, 18, 19, 0.2F,      0.3F};
    keel_camera camera = {sizeof camera,  1, {body, {0}, NULL}, {1, 2, 3}, {4, 5, 6}, {7, 8, 9}, 1, 11, 12,
                          .far_plane = 13};
    uint64_t hashes[6] = {hash_of(world)};
    keel_prop prop = add(&prop_def);
    hashes[1] = hash_of(world);
    assert_ok(keel_prop_set_part(world, prop, "knob", false, 0x445566ff));
    hashes[2] = hash_of(world);
    keel_light light = keel_light_add(world, &light_def);
    hashes[3] = hash_of(world);
    assert_ok(light.id && keel_world_set_sky(world, &sky));
    hashes[4] = hash_of(world);
    assert_ok(keel_world_set_camera(world, &camera));
    hashes[5] = hash_of(world);
    for (int i = 0; i < 5; i++) {
        assert_int_not_equal(hashes[i], hashes[i + 1]);
    }
    size_t size;
    void *save = keel_world_save(world, &size);
    assert_ok(save && keel_world_restore(fresh_world(), save, size));
    free(save);
    assert_int_equal(hash_of(world), hashes[5]);

    keel_prop_def got_prop = KEEL_PROP_DEFAULTS;
    keel_light_def got_light = KEEL_LIGHT_DEFAULTS;
    keel_sky got_sky = KEEL_SKY_DEFAULTS;
    keel_camera got_camera = KEEL_CAMERA_DEFAULTS;
    uint32_t tint = 0;
    assert_ok(keel_prop_get_def(world, keel_prop_find(world, "lid"), &got_prop) &&
              keel_light_get_def(world, keel_light_find(world, "beam"), &got_light) &&
              keel_world_get_sky(world, &got_sky) && keel_world_get_camera(world, &got_camera) &&
              keel_prop_get_part(world, prop, "knob", NULL, &tint) && tint == 0x445566ff);
    const char **given[] = {&prop_def.name,   &prop_def.model,           &prop_def.part,
                            &prop_def.shader, &prop_def.shader_material, &light_def.name};
    const char *got[] = {got_prop.name,   got_prop.model,           got_prop.part,
                         got_prop.shader, got_prop.shader_material, got_light.name};
    for (size_t i = 0; i < COUNT_OF(got); i++) {
        assert_string_equal(got[i], *given[i]);
        *given[i] = got[i];
    }
    assert_memory_equal(&got_prop, &prop_def, sizeof prop_def);
    assert_memory_equal(&got_light, &light_def, sizeof light_def);
    assert_memory_equal(&got_sky, &sky, sizeof sky);
    assert_memory_equal(&got_camera, &camera, sizeof camera);
}

static void bad_input_is_refused_by_name_and_changes_nothing(void **state) {
    (void)state;
    keel_world *world = fresh_world();
    uint64_t before = hash_of(world);
    keel_prop_def defs[7];
    for (int i = 0; i < 7; i++) {
        defs[i] = kit_def(NULL);
    }
    defs[0].model = NULL, defs[1].model = scratch_file("broken.glb", "glTF and nothing else");
    defs[2].scale.y = 0, defs[3].worn = 1, defs[4].parent.body.id = 77, defs[5].shader = "nowhere.frag";
    defs[6].shader = scratch_file("lava.frag", "\n"), defs[6].shader_material = "stome";
    const char *causes[] = {"model", "broken.glb", "scale", "worn", "parent", "nowhere.frag", "\"stone\""};
    for (int i = 0; i < 7; i++) {
        assert_false(keel_prop_add(world, &defs[i]).id);
        assert_contains(keel_last_error(), causes[i]);
    }
    keel_light_def light = KEEL_LIGHT_DEFAULTS;
    light.inner_angle = 1;
    assert_false(keel_light_add(world, &light).id);
    assert_contains(keel_last_error(), "inner_angle");
    keel_sky sky = KEEL_SKY_DEFAULTS;
    sky.picture = scratch_file("broken.hdr", "#?RADIANCE\n");
    assert_false(keel_world_set_sky(world, &sky));
    assert_contains(keel_last_error(), "broken.hdr");
    assert_false(keel_world_look_at(world, (keel_vec3){1, 1, 1}, (keel_vec3){1, 1, 1}));
    assert_contains(keel_last_error(), "look_at");
    assert_int_equal(hash_of(world), before);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_prop_is_drawn_where_it_is_put_and_never_collides),
        cmocka_unit_test(a_part_stands_alone_on_its_own_origin_and_is_hidden_or_tinted),
        cmocka_unit_test(a_morph_is_set_by_name_interpolated_and_saved),
        cmocka_unit_test(a_worn_model_follows_its_body_and_goes_with_it),
        cmocka_unit_test(shapes_fit_what_is_drawn),
        cmocka_unit_test(a_shape_from_a_model_is_drawn_as_that_model_unless_it_has_a_colour),
        cmocka_unit_test(a_copy_of_a_restored_body_wears_its_model),
        cmocka_unit_test(only_the_worn_and_the_latest_shapes_keep_their_models),
        cmocka_unit_test(a_models_sun_shines_on_while_its_prop_is_changed),
        cmocka_unit_test(props_and_lights_ride_on_bones),
        cmocka_unit_test(a_moved_prop_is_interpolated_and_then_comes_to_rest),
        cmocka_unit_test(copies_share_a_model_that_is_freed_when_nothing_uses_it),
        cmocka_unit_test(a_placed_camera_has_exactly_the_view_that_it_was_given),
        cmocka_unit_test(every_setting_is_read_back_saved_and_hashed),
        cmocka_unit_test(bad_input_is_refused_by_name_and_changes_nothing),
    };
    return cmocka_run_group_tests(tests, open_shared, close_shared);
}

// Attachments, through the public calls. The stick is 4 cm thick, and runs from -0.1 to 0.9 m along y.
#include "animation/affine.h"
#include "tests/animation/stage.h"
#include "tests/character/bones.h"
#include "tests/scenery/kit.h"

#define STICK KEEL_SOURCE_DIR "/tests/scenery/stick.gltf"
#define SWORD_ENTRY "{\"name\": \"sword\", \"model\": \"" STICK "\", \"bone\": \"hand.r\"}"

#define assert_refused(call, cause) (assert_false(call), assert_contains(keel_last_error(), cause))
#define IN_3D(test) cmocka_unit_test_prestate(test, &(uint32_t){3})

static const keel_quat QUARTER_ABOUT_X = {0.70710678F, 0, 0, 0.70710678F};

static keel_figure figure_of(const Fixture *fixture) {
    return keel_character_figure(fixture->world, fixture->hero);
}

static keel_attachment_def stick_def(const char *name) {
    keel_attachment_def def = KEEL_ATTACHMENT_DEFAULTS;
    def.name = name;
    def.model = STICK;
    def.bone = "hand_r";
    def.rotation = QUARTER_ABOUT_X;
    return def;
}

static keel_attachment attach(keel_world *world, keel_figure figure, keel_attachment_def def) {
    keel_attachment attachment = keel_attachment_add(world, figure, &def);
    assert_ok(attachment.id);
    return attachment;
}

static keel_attachment_state state_of(const keel_world *world, keel_attachment attachment) {
    keel_attachment_state state = KEEL_ATTACHMENT_STATE;
    assert_ok(keel_attachment_get(world, attachment, &state));
    return state;
}

static vec3s point_in(keel_vec3 position, keel_quat q, float x, float y, float z) {
    return glms_vec3_add(vec3_from_keel(position),
                         glms_quat_rotatev((versors){{q.x, q.y, q.z, q.w}}, (vec3s){{x, y, z}}));
}

static vec3s point_on(const keel_world *world, keel_attachment attachment, float x, float y, float z) {
    keel_attachment_state state = state_of(world, attachment);
    return point_in(state.position, state.rotation, x, y, z);
}

static Affine bone_named(keel_world *world, keel_figure figure, const char *name) {
    uint32_t node = 0;
    Affine bone = {0};
    assert_ok(keel_figure_joint_find(world, figure, name, &node) &&
              keel_figure_joints(world, figure, node, 1, (keel_matrix *)&bone));
    return bone;
}

// Metres along each of a bone's axes.
static vec3s point_by(const Affine *bone, float x, float y, float z) {
    vec3s point = affine_origin(bone);
    for (int axis = 0; axis < 3; axis++) {
        point = glms_vec3_muladds(glms_vec3_normalize(affine_column(bone, axis)), (float[]){x, y, z}[axis], point);
    }
    return point;
}

static vec3s drawn_tip(const Snapshot *snapshot, keel_prop prop) {
    SeenProp seen = find_prop(snapshot, prop);
    assert_non_null(seen.prop);
    return glms_vec3_muladds(affine_column(&seen.placed, 1), 0.9F, affine_origin(&seen.placed));
}

static vec3s light_position(const Snapshot *snapshot) {
    InterpolatedSnapshot at = interpolated_at(snapshot);
    assert_int_equal(snapshot->light_count, 1);
    return vec3_from_keel(interpolated_light(&at, 0).position);
}

static keel_body_state body_state(keel_world *world, keel_body body) {
    keel_body_state state = KEEL_BODY_STATE;
    assert_ok(keel_body_get(world, body, &state));
    return state;
}

// A light and an emitter of still particles, both at the stick's tip.
static keel_emitter light_the_tip(keel_world *world, keel_figure figure, const char *name) {
    keel_light_def light = KEEL_LIGHT_DEFAULTS;
    keel_emitter_def emitter = KEEL_EMITTER_DEFAULTS;
    light.parent = emitter.parent = (keel_parent){.figure = figure, .bone = name};
    light.position.y = emitter.position.y = 0.9F;
    emitter.rate = emitter.radius = emitter.speed[0] = emitter.speed[1] = emitter.gravity_scale = 0;
    emitter.lifetime[0] = emitter.lifetime[1] = 100;
    keel_emitter added = keel_emitter_add(world, &emitter);
    assert_ok(added.id && keel_light_add(world, &light).id);
    return added;
}

// Takes a step, and gives where a particle was born in it.
static vec3s step_and_emit(keel_world *world, keel_emitter emitter) {
    keel_vec3 positions[8] = {0};
    assert_ok(keel_emitter_burst(world, emitter, 1) && keel_world_step(world));
    uint32_t count = keel_emitter_particles(world, emitter, positions, NULL, NULL, COUNT_OF(positions));
    assert_between(count, 1, 8);
    return vec3_from_keel(positions[count - 1]);
}

#define assert_same_point(a, b, tolerance) assert_near(glms_vec3_distance(a, b), 0, tolerance)

static void it_is_placed_in_metres_in_the_same_tick_whatever_the_skeletons_scale(void **state) {
    (void)state;
    keel_world *world = fixture_open(fixture_def(3));
    Capture *capture = capture_create();
    uint64_t seed = 7;
    for (int trial = 0; trial < 3; trial++) {
        keel_figure_def statue = KEEL_FIGURE_DEFAULTS;
        statue.scale = (float[]){1, 0.01F, 30}[trial];
        float growth = trial == 1 ? 2 : 1, x = random_between(&seed, -1, 1), z = random_between(&seed, -1, 1);
        statue.stretch = (keel_vec3){growth, growth, growth};
        keel_figure figure = keel_figure_add(world, &statue);
        keel_clip run = KEEL_CLIP_DEFAULTS;
        run.name = "run";
        assert_ok(keel_figure_play(world, figure, KEEL_LAYER_LOCOMOTION, &run));
        keel_attachment_def def = stick_def("stick");
        def.offset = (keel_vec3){x, 0.2F, z};
        def.scale.y = 0.5F;
        keel_attachment stick = attach(world, figure, def);
        keel_emitter emitter = light_the_tip(world, figure, "stick");
        for (int tick = 0; tick < 4; tick++) {
            vec3s particle = step_and_emit(world, emitter);
            // The quarter turn takes the stick's y to the bone's z.
            Affine hand = bone_named(world, figure, "hand_r");
            vec3s tip = point_by(&hand, x * growth, 0.2F * growth, (z + 0.9F) * growth);
            const Snapshot *snapshot = take_snapshot(capture, world);
            assert_same_point(point_on(world, stick, 0, 0.9F * growth, 0), tip, 1e-4);
            assert_same_point(light_position(snapshot), tip, 1e-4);
            assert_same_point(particle, tip, 1e-4);
            assert_same_point(drawn_tip(snapshot, keel_attachment_prop(world, stick)),
                              point_by(&hand, x * growth, 0.2F * growth, (z + 0.45F) * growth), 1e-4);
            assert_same_point(vec3_from_keel(state_of(world, stick).forward),
                              glms_vec3_normalize(affine_column(&hand, 2)), 1e-4);
        }
        assert_ok(trial == 1 ? keel_attachment_remove(world, stick) : keel_figure_remove(world, figure));
        fixture_step(world, 1);
        assert_false(keel_attachment_exists(world, stick));
        assert_int_equal(keel_prop_list(world, NULL, 0) + keel_light_list(world, NULL, 0), 0);
        assert_refused(keel_emitter_burst(world, emitter, 1), "stopped");
    }
    assert_int_equal(world_reads_per_tick(world), 1);
    capture_destroy(capture);
    keel_world_destroy(world);
}

// The hero has no bind rotations. Its arms hang 32 degrees out, with the thumbs ahead and the fists 7 cm from the
// wrists.
static void a_palm_is_in_the_fist_and_has_its_axes(void **state) {
    (void)state;
    keel_world *world = fixture_open(fixture_def(3));
    keel_figure_def statue = KEEL_FIGURE_DEFAULTS;
    statue.scale = 3;
    keel_figure figure = keel_figure_add(world, &statue);
    for (int side = -1; side <= 1; side += 2) {
        keel_attachment_def def = KEEL_ATTACHMENT_DEFAULTS;
        def.name = def.bone = side < 0 ? "palm_r" : "palm_l";
        def.offset.y = 0.5F;
        keel_attachment held = attach(world, figure, def);
        fixture_step(world, 1);
        Affine hand = bone_named(world, figure, side < 0 ? "hand_r" : "hand_l");
        float x = (float)side * sinf(32 * DEGREES), y = -cosf(32 * DEGREES);
        assert_same_point(point_on(world, held, 0, -0.5F, 0), point_by(&hand, 0.21F * x, 0.21F * y, 0), 0.06);
        vec3s origin = point_on(world, held, 0, 0, 0);
        assert_same_point(glms_vec3_sub(point_on(world, held, 0, 1, 0), origin), GLMS_ZUP, 0.1);
        assert_same_point(glms_vec3_sub(point_on(world, held, 0, 0, 1), origin), ((vec3s){{x, y, 0}}), 0.1);
    }
    keel_world_destroy(world);
}

static void a_dropped_one_flies_on_as_it_moved_with_all_that_rode_on_it(void **state) {
    Fixture fixture = animated_fixture_open(state, 240, "hero", false);
    keel_world *world = fixture.world;
    Capture *capture = capture_create();
    keel_attachment stick = attach(world, figure_of(&fixture), stick_def("stick"));
    keel_emitter emitter = light_the_tip(world, figure_of(&fixture), "stick");
    keel_prop prop = keel_attachment_prop(world, stick);
    set_input(&fixture, (keel_input){.move.x = 1});
    run_for(&fixture, 0.4F);
    vec3s before = point_on(world, stick, 0, 0.4F, 0), flat = {{1, 1, dimensions_of(state) == 3 ? 1.0F : 0}};
    run_for(&fixture, 0);
    vec3s middle = point_on(world, stick, 0, 0.4F, 0), tip = point_on(world, stick, 0, 0.9F, 0);
    vec3s velocity = glms_vec3_mul(glms_vec3_scale(glms_vec3_sub(middle, before), 240), flat);
    assert_between(velocity.x, 1, 9);

    keel_body body = keel_attachment_drop(world, stick, NULL);
    keel_mass mass = KEEL_MASS;
    assert_ok(body.id && keel_body_get_mass(world, body, &mass));
    assert_false(keel_attachment_exists(world, stick));
    assert_true(keel_body_find(world, "stick").id == body.id && keel_body_model(world, body).id == prop.id);
    assert_near(mass.mass, 2, 1e-5);
    const Snapshot *snapshot = take_snapshot(capture, world);
    assert_same_point(drawn_tip(snapshot, prop), tip, 1e-4);
    assert_same_point(light_position(snapshot), tip, 1e-4);
    assert_same_point(vec3_from_keel(body_state(world, body).velocity), velocity, 0.02);

    // It starts inside the capsule, which must not push it.
    run_for(&fixture, 0.1F);
    keel_body_state now = body_state(world, body);
    vec3s expected = glms_vec3_muladds(velocity, 0.1F, glms_vec3_mul(middle, flat));
    expected.y += world->def.gravity.y * 0.1F * 0.1F / 2;
    keel_vec3 centre = mass.centre_of_mass;
    assert_same_point(point_in(now.position, now.rotation, centre.x, centre.y, centre.z), expected, 0.005);
    vec3s particle = step_and_emit(world, emitter);
    assert_same_point(particle, glms_vec3_mul(drawn_tip(take_snapshot(capture, world), prop), flat), 0.005);

    // Taken up again, the same body comes to the same place in the hand.
    keel_attachment_def def = stick_def("stick");
    def.model = NULL;
    def.body = body;
    attach(world, figure_of(&fixture), def);
    run_for(&fixture, 0.25F);
    Affine hand = bone_named(world, figure_of(&fixture), "hand_r");
    vec3s held = glms_vec3_sub(drawn_tip(take_snapshot(capture, world), prop), affine_origin(&hand));
    vec3s wanted = glms_vec3_mul(glms_vec3_sub(point_by(&hand, 0, 0, 0.9F), affine_origin(&hand)), flat);
    assert_same_point(glms_vec3_normalize(glms_vec3_mul(held, flat)), glms_vec3_normalize(wanted), 1e-3);
    capture_destroy(capture);
    keel_world_destroy(world);
}

static void a_body_is_taken_up_smoothly_and_is_the_same_when_it_is_dropped(void **state) {
    Fixture fixture = animated_fixture_open(state, 120, "hero", false);
    keel_world *world = fixture.world;
    keel_body crate = add_crate(&fixture, 0.8F, 0.15F, 0.3F, 5);
    assert_ok(keel_body_set_layers(world, crate, 5, 3));
    run_for(&fixture, 0.1F);
    keel_attachment_def def = KEEL_ATTACHMENT_DEFAULTS;
    def.name = "load";
    def.body = crate;
    def.blend_time = 0.4F;
    keel_attachment load = attach(world, figure_of(&fixture), def);
    def.name = "again";
    assert_refused(keel_attachment_add(world, figure_of(&fixture), &def).id, "held already");
    PopWatch watch = {0};
    for (int tick = 0; tick < 52; tick++) {
        assert_false(pop_watch_sees(&watch, vec3_from_keel(body_state(world, crate).position)));
        run_for(&fixture, 0);
    }
    set_input(&fixture, (keel_input){.move.x = 1});
    for (int tick = 0; tick < 40; tick++) {
        run_for(&fixture, 0);
        vec3s hand = named_bone_position(&fixture, "hand_r");
        hand.z = dimensions_of(state) == 3 ? hand.z : 0;
        assert_same_point(vec3_from_keel(body_state(world, crate).position), hand, 1e-4);
    }
    assert_near(get_character_state(world, fixture.hero).velocity.x, controller_of(&fixture).jog_speed, 0.01);
    assert_int_equal(world_reads_per_tick(world), 1);

    keel_body_def thrown = KEEL_BODY_DEFAULTS, after = KEEL_BODY_DEFAULTS;
    thrown.velocity.y = 3;
    keel_vec3 velocity = state_of(world, load).velocity;
    assert_true(keel_attachment_drop(world, load, &thrown).id == crate.id);
    assert_ok(keel_body_get_def(world, crate, &after));
    assert_true(after.type == KEEL_DYNAMIC && after.layers == 5 && after.collides_with == 3);
    assert_vector(vec3_from_keel(after.velocity), velocity.x, velocity.y + 3, velocity.z);

    // It collides with its character again after a second, and falls when its holder is removed.
    set_input(&fixture, (keel_input){0});
    run_for(&fixture, 1.1F);
    keel_hit hit = KEEL_HIT;
    keel_vec3 feet = get_character_state(world, fixture.hero).position;
    assert_ok(keel_body_set_pose(world, crate, (keel_vec3){feet.x + 1, 1, 0}, about_z(0)) &&
              keel_character_try_move(world, fixture.hero, (keel_vec3){2, 0, 0}, &hit));
    assert_true(hit.body.id == crate.id);
    attach(world, figure_of(&fixture), def);
    assert_ok(keel_character_remove(world, fixture.hero) && keel_body_get_def(world, crate, &after));
    assert_true(after.type == KEEL_DYNAMIC && after.layers == 5);
    keel_world_destroy(world);
}

static void it_follows_a_ragdoll(void **state) {
    Fixture fixture = animated_fixture_open(state, 60, hero_with("\"attachments\": [" SWORD_ENTRY "]"), false);
    keel_attachment sword = keel_attachment_find(fixture.world, figure_of(&fixture), "sword");
    run_for(&fixture, 0.1F);
    assert_ok(keel_character_set_ragdoll(fixture.world, fixture.hero, true));
    for (int tick = 0; tick < 90; tick++) {
        run_for(&fixture, 0);
        Affine hand = bone_named(fixture.world, figure_of(&fixture), "hand_r");
        assert_same_point(point_on(fixture.world, sword, 0, 0.9F, 0), point_by(&hand, 0, 0.9F, 0), 0.005);
    }
    assert_between(state_of(fixture.world, sword).position.y, -0.05, 0.45);
    keel_world_destroy(fixture.world);
}

static keel_attachment_def two_handed_def(void) {
    keel_attachment_def def = stick_def("staff");
    def.offset = (keel_vec3){-0.02F, -0.07F, 0};
    def.two_handed = 1;
    def.grip.y = 0.15F;
    return def;
}

static void hold_on_the_move(void **state, bool is_gun, bool aims) {
    Fixture fixture = animated_fixture_open(state, 60, "hero", false);
    keel_world *world = fixture.world;
    Fixture twin = {world, add_animated_character(world, "hero", 20, false), 60};
    keel_attachment_def def = two_handed_def();
    def.rotation = is_gun ? about_z(148 * DEGREES) : def.rotation; // along the hero's knuckles
    keel_attachment staff = attach(world, figure_of(&fixture), def);
    def.two_handed = 0;
    keel_attachment loose = attach(world, figure_of(&twin), def);
    float worst = 0;
    for (int tick = 0; tick < 150; tick++) {
        keel_input input = {.move.x = tick > 10 ? 1.0F : 0,
                            .gait = tick < 50   ? KEEL_WALK
                                    : tick < 90 ? KEEL_JOG
                                                : KEEL_RUN,
                            .jump = tick > 120,
                            .aiming = aims,
                            .aim_at = {1e5F, 2e4F, 0}};
        set_input(&fixture, input);
        set_input(&twin, input);
        run_for(&fixture, 0);
        // The middle of the hero's fist is 7 cm from its wrist.
        Affine hand = bone_named(world, figure_of(&fixture), "hand_l"),
               elbow = bone_named(world, figure_of(&fixture), "forearm_l"),
               twin_hand = bone_named(world, figure_of(&twin), "hand_l"),
               twin_elbow = bone_named(world, figure_of(&twin), "forearm_l");
        worst =
            fmaxf(worst, glms_vec3_distance(point_by(&hand, 0.02F, -0.07F, 0), point_on(world, staff, 0, 0.15F, 0)));
        assert_near(glms_vec3_distance(affine_origin(&hand), affine_origin(&elbow)),
                    glms_vec3_distance(affine_origin(&twin_hand), affine_origin(&twin_elbow)), 0.002);
        if (aims) {
            assert_same_point(vec3_from_keel(state_of(world, staff).forward),
                              vec3_from_keel(state_of(world, loose).forward), 1e-3);
        }
    }
    print_message("the fist is at most %.4f m from the grip\n", worst);
    assert_between(worst, 0, 0.03);

    // Once it has let go, the arms are as if it had never held on.
    assert_ok(keel_attachment_change(world, staff, &def));
    run_for(&fixture, 0.35F);
    assert_near(state_of(world, staff).grip, 0, 0);
    assert_same_point(glms_vec3_sub(named_bone_position(&twin, "hand_l"), named_bone_position(&fixture, "hand_l")),
                      ((vec3s){{20, 0, 0}}), 1e-3);
    keel_world_destroy(world);
}

static void the_other_hand_holds_the_grip_and_an_aimed_weapon_keeps_its_direction(void **state) {
    hold_on_the_move(state, true, true);
    hold_on_the_move(state, dimensions_of(state) == 3, false);
}

static void a_rifle_is_carried_at_low_ready(void **state) {
    Fixture fixture = animated_fixture_open(state, 60, "hero", false);
    keel_attachment_def def = stick_def("rifle");
    def.bone = "palm_r";
    def.two_handed = 1;
    def.grip.y = 0.25F;
    keel_attachment rifle = attach(fixture.world, figure_of(&fixture), def);
    assert_ok(keel_character_teleport(fixture.world, fixture.hero, (keel_vec3){0}, 90 * DEGREES));
    for (int tick = 0; tick < 200; tick++) {
        set_input(&fixture, (keel_input){.move.x = tick > 10 ? 1.0F : 0, .gait = tick / 50 % 3, .crouch = tick > 150});
        run_for(&fixture, 0);
        keel_vec3 forward = state_of(fixture.world, rifle).forward;
        assert_between(forward.x, 0.25, 0.95);
        assert_between(forward.y, -0.7, -0.1);
        // A stock would end here.
        assert_between(named_bone_position(&fixture, "head").y - point_on(fixture.world, rifle, 0, -0.3F, 0).y, 0.1,
                       0.6);
    }
    keel_world_destroy(fixture.world);
}

static void the_gripping_hand_lets_go_for_its_own_blow_only(void **state) {
    Fixture fixture = animated_fixture_open(state, 60, "hero", false);
    keel_world *world = fixture.world;
    Fixture twin = {world, add_animated_character(world, "hero", 20, false), 60};
    keel_attachment staff = attach(world, figure_of(&fixture), two_handed_def());
    for (int jabs = 1; jabs >= 0; jabs--) {
        for (int tick = 0; tick < 70; tick++) {
            keel_input input = {.action = tick != 1 ? NULL : jabs ? "jab" : "slash"};
            set_input(&fixture, input);
            set_input(&twin, input);
            run_for(&fixture, 0);
            // The jab lands from 0.09 to 0.19 s.
            if (jabs && tick == 10) {
                assert_same_point(
                    glms_vec3_sub(named_bone_position(&twin, "hand_l"), named_bone_position(&fixture, "hand_l")),
                    ((vec3s){{20, 0, 0}}), 0.03);
            } else if (!jabs) {
                assert_near(state_of(world, staff).grip, 1, 0);
            }
        }
    }
    keel_world_destroy(world);
}

static void a_gun_in_the_left_hand_is_aimed_alone_or_beside_a_sword(void **state) {
    for (int trial = 0; trial < 3; trial++) {
        const char *model = trial == 2 ? hero_with("\"aim\": {\"bone\": \"hand_l\"}") : "hero";
        Fixture fixture = animated_fixture_open(state, 60, model, false);
        keel_attachment_def def = stick_def("gun");
        def.bone = trial == 1 ? "palm_l" : "hand_l";
        keel_attachment gun = attach(fixture.world, figure_of(&fixture), def);
        if (trial > 0) {
            attach(fixture.world, figure_of(&fixture), stick_def("sword"));
        }
        set_input(&fixture, (keel_input){.aiming = 1, .aim_at = {8e4F, 6e4F, 0}});
        run_for(&fixture, 0.6F);
        assert_same_point(vec3_from_keel(state_of(fixture.world, gun).forward), ((vec3s){{0.8F, 0.6F, 0}}), 0.03);
        keel_world_destroy(fixture.world);
    }
}

// Adds, grips, lets go, moves, drops and takes up, at random.
static void meddle(const Fixture *fixture, uint64_t *seed) {
    keel_world *world = fixture->world;
    keel_attachment staff = keel_attachment_find(world, figure_of(fixture), "staff");
    keel_attachment_def def = two_handed_def();
    def.grip.y = random_between(seed, -0.1F, 0.4F);
    def.rotation = random_next(seed) % 2 ? def.rotation : about_z(148 * DEGREES);
    def.two_handed = random_next(seed) % 4 != 0;
    def.bone = random_next(seed) % 4 ? NULL : "hand_l";
    if (!staff.id) {
        def.body = keel_body_find(world, "staff");
        def.model = def.body.id ? NULL : def.model;
        // It is found near by, as a game would have it.
        assert_ok(!def.body.id ||
                  keel_body_set_pose(world, def.body, get_character_state(world, fixture->hero).position, about_z(0)));
        attach(world, figure_of(fixture), def);
    } else if (random_next(seed) % 3) {
        assert_ok(keel_attachment_change(world, staff, &def));
    } else {
        assert_ok(keel_attachment_drop(world, staff, NULL).id);
    }
}

static void play_at_random(void **state, const char *model, uint64_t seed, int ticks) {
    Fixture fixture = animated_fixture_open(state, 1000, model, false);
    PopWatch watches[MAX_BONES] = {0};
    keel_input input = {0};
    bool is_limp = false;
    static Bones bones;
    for (int tick = 0; tick < ticks; tick++) {
        uint32_t pick = random_next(&seed);
        if (tick == 0 || pick % 150 == 0) {
            meddle(&fixture, &seed);
        } else if (pick % 150 == 1) {
            input = (keel_input){.move.x = (float)(pick / 150 % 3) - 1,
                                 .gait = random_next(&seed) % 3,
                                 .jump = random_next(&seed) % 4 == 0,
                                 .crouch = random_next(&seed) % 5 == 0,
                                 .action = random_next(&seed) % 3 ? NULL : "punch",
                                 .aiming = random_next(&seed) % 3 == 0,
                                 .aim_at = {random_between(&seed, -9, 9), 2, 9}};
        }
        is_limp ^= tick % 5000 == 1500 || tick % 5000 == 1800;
        set_input(&fixture, input);
        assert_ok(keel_character_set_ragdoll(fixture.world, fixture.hero, is_limp));
        fixture_step(fixture.world, 1);
        read_bones(fixture.world, figure_of(&fixture), &bones);
        for (uint32_t bone = 0; bone < bones.count; bone++) {
            if (pop_watch_sees(&watches[bone], origin_of(&bones.matrices[bone]))) {
                fail_msg("%s pops at tick %d, with steps of %g and %g m",
                         keel_figure_joint_name(fixture.world, figure_of(&fixture), bone), tick, watches[bone].steps[0],
                         watches[bone].steps[1]);
            }
        }
    }
    keel_world_destroy(fixture.world);
}

static void nothing_pops_as_grips_are_taken_and_let_go(void **state) {
    play_at_random(state, "hero", 1, 2000);
}

static void nothing_pops_in_long_runs(void **state) {
    for (uint64_t seed = 2; seed < 10; seed++) {
        play_at_random(state, "hero", seed, 5000);
    }
    static const char *const samples[] = {"kaykit_knight/Knight.glb", "quaternius_man/Male_Casual.fbx"};
    static const uint64_t seeds[] = {1, 2, 3, 4, 31, 32, 33, 34};
    for (size_t i = 0; getenv("KEEL_SAMPLES") && i < COUNT_OF(seeds); i++) {
        char path[1024];
        snprintf(path, sizeof path, "%s/models/%s", getenv("KEEL_SAMPLES"), samples[i / 2 % 2]);
        play_at_random(state, path, seeds[i], 8000);
    }
}

static void a_save_resumes_in_the_midst_of_it_all(void **state) {
    Fixture fixture = animated_fixture_open(state, 60, hero_with("\"attachments\": [" SWORD_ENTRY "]"), false);
    keel_world *world = fixture.world;
    keel_attachment_def def = two_handed_def();
    def.model = NULL;
    def.body = add_crate(&fixture, 1, 0.1F, 0.2F, 5);
    set_input(&fixture, (keel_input){.move.x = 1});
    run_for(&fixture, 0.05F);
    keel_attachment load = attach(world, figure_of(&fixture), def);
    light_the_tip(world, figure_of(&fixture), "staff");
    assert_ok(keel_attachment_drop(world, keel_attachment_find(world, figure_of(&fixture), "sword"), NULL).id);
    run_for(&fixture, 0.05F);
    assert_between(state_of(world, load).grip, 0.01, 0.9);
    assert_resumes(world, figure_of(&fixture), NULL);
    uint64_t hash = fixture_hash(world);
    def.mass = 3;
    def.blend_time = 0;
    assert_ok(keel_attachment_change(world, load, &def));
    assert_true(hash != fixture_hash(world));
    keel_world_destroy(world);
}

static void a_restore_takes_the_edits_to_a_character_file(void **state) {
    const char *before = "\"attachments\": [" SWORD_ENTRY ", {\"name\": \"kept\", \"bone\": \"head\"},"
                         "{\"name\": \"moved\", \"bone\": \"head\"}, {\"name\": \"cut\", \"light\": {}}]";
    const char *after = "\"attachments\": [" SWORD_ENTRY ", {\"name\": \"kept\", \"bone\": \"head\"},"
                        "{\"name\": \"moved\", \"bone\": \"foot_l\"}, {\"name\": \"new\"}]";
    Fixture fixture = animated_fixture_open(state, 60, hero_with(before), false);
    keel_world *world = fixture.world;
    keel_figure figure = figure_of(&fixture);
    run_for(&fixture, 0);
    keel_attachment kept = keel_attachment_find(world, figure, "kept");
    assert_ok(keel_attachment_remove(world, keel_attachment_find(world, figure, "sword")));
    size_t size = 0;
    void *save = keel_world_save(world, &size);
    hero_with(after);
    assert_ok(save && keel_world_restore(world, save, size));
    free(save);
    run_for(&fixture, 0);
    assert_int_equal(keel_attachment_list(world, figure, NULL, 0), 3);
    assert_int_equal(keel_light_list(world, NULL, 0), 0);
    assert_true(keel_attachment_exists(world, kept));
    assert_same_point(point_on(world, keel_attachment_find(world, figure, "moved"), 0, 0, 0),
                      named_bone_position(&fixture, "foot_l"), 1e-5);
    assert_same_point(point_on(world, keel_attachment_find(world, figure, "new"), 0, 0, 0),
                      named_bone_position(&fixture, "hand_r"), 1e-5);
    keel_world_destroy(world);
}

static void bad_requests_are_refused_and_change_nothing(void **state) {
    Fixture fixture = animated_fixture_open(state, 60, "hero", false);
    keel_world *world = fixture.world;
    keel_figure figure = figure_of(&fixture);
    keel_attachment stick = attach(world, figure, stick_def("stick"));
    uint64_t hash = fixture_hash(world);
    keel_attachment_def def;
#define REFUSES(field, value, words)                                                                                   \
    def = stick_def("other"), def.field = value;                                                                       \
    assert_refused(keel_attachment_add(world, figure, &def).id, words)
    REFUSES(name, NULL, "name: an attachment needs one");
    REFUSES(name, "stick", "has an attachment of this name");
    REFUSES(name, "head", "the name of a bone");
    REFUSES(bone, "hnad_r", "the nearest is \"hand_r\"");
    REFUSES(model, "nowhere.glb", "nowhere.glb");
    REFUSES(body.id, 1, "keeps its own");
    REFUSES(offset.x, NAN, "offset");
    REFUSES(scale.y, 0, "scale");
    REFUSES(mass, 0, "mass");
    assert_refused(keel_attachment_find(world, figure, "stik").id, "the nearest is \"stick\"");
    assert_refused(keel_attachment_get(world, stick, &KEEL_ATTACHMENT_STATE), "until the next step");
    assert_refused(keel_attachment_drop(world, stick, NULL).id, "until the next step");
    assert_true(hash == fixture_hash(world));
    keel_character_def character = KEEL_CHARACTER_DEFAULTS;
    character.model = hero_with("\n\"attachments\": [{\"name\": \"hat\", \"bone\": \"haed\"}]");
    assert_refused(keel_character_add(world, &character).id, "hero.json:2: attachments[0]: bone: there is no bone");
    assert_int_equal(keel_character_list(world, NULL, 0), 1);
    keel_world_destroy(world);
}

// With an argument, it looks for pops for longer.
int main(int argc, char **argv) {
    (void)argv;
    const struct CMUnitTest long_tests[] = {IN_BOTH(nothing_pops_in_long_runs)};
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(it_is_placed_in_metres_in_the_same_tick_whatever_the_skeletons_scale),
        cmocka_unit_test(a_palm_is_in_the_fist_and_has_its_axes),
        IN_BOTH(a_dropped_one_flies_on_as_it_moved_with_all_that_rode_on_it),
        IN_BOTH(a_body_is_taken_up_smoothly_and_is_the_same_when_it_is_dropped),
        IN_BOTH(it_follows_a_ragdoll),
        IN_BOTH(the_other_hand_holds_the_grip_and_an_aimed_weapon_keeps_its_direction),
        IN_3D(a_rifle_is_carried_at_low_ready),
        IN_3D(the_gripping_hand_lets_go_for_its_own_blow_only),
        IN_3D(a_gun_in_the_left_hand_is_aimed_alone_or_beside_a_sword),
        IN_3D(nothing_pops_as_grips_are_taken_and_let_go),
        IN_BOTH(a_save_resumes_in_the_midst_of_it_all),
        IN_3D(a_restore_takes_the_edits_to_a_character_file),
        IN_3D(bad_requests_are_refused_and_change_nothing)};
    return argc > 1 ? cmocka_run_group_tests(long_tests, NULL, NULL) : cmocka_run_group_tests(tests, NULL, NULL);
}

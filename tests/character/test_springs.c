// Spring bones: against closed forms and VRM's own algorithm, and on a character that runs, falls and teleports.
#include "tests/asset/gltf_writer.h"
#include "tests/character/bones.h"

#define GRAVITY 9.81F
#define LENGTH 0.5F

static const vec3s pivot = {{0, 1, 0}};

// A model 1.8 m tall, with a bone "swing" at the pivot that ends at "end". `extensions` is more of its JSON.
static const char *write_pendulum(vec3s end, const char *extensions) {
    char body[2048];
    snprintf(body, sizeof body,
             "'meshes':[{'primitives':[{'attributes':{'POSITION':0}}]}],'nodes':[{'name':'post','children':[1,3]},"
             "{'name':'swing','translation':[0,1,0],'children':[2]},{'name':'end','translation':[%g,%g,%g]},"
             "{'name':'skin','mesh':0,'scale':[1,1.8,1]}]%s",
             end.x, end.y, end.z, extensions);
    GltfWriter writer = writer_with_triangle();
    return writer_save(&writer, "pendulum.glb", body);
}

static const char *write_file(const char *members) {
    char text[1024];
    snprintf(text, sizeof text, "{\"model\": \"pendulum.glb\", \"up\": \"+y\", \"facing\": \"+z\", %s}", members);
    for (char *quote; (quote = strchr(text, '\''));) {
        *quote = '"';
    }
    return scratch_file("pendulum.json", text);
}

typedef struct Stand {
    keel_world *world;
    keel_figure figure;
} Stand;

static Stand stand_open(float rate, const char *model) {
    keel_world_def def = fixture_def(3);
    def.tick_rate = rate;
    def.gravity = (keel_vec3){0, -GRAVITY, 0};
    keel_figure_def figure = KEEL_FIGURE_DEFAULTS;
    figure.model = model;
    keel_world *world = fixture_open(def);
    Stand stand = {world, keel_figure_add(world, &figure)};
    assert_ok(stand.figure.id);
    return stand;
}

static vec3s bone_position(keel_world *world, keel_figure figure, const char *name) {
    uint32_t bone = 0;
    keel_matrix matrix;
    assert_ok(keel_figure_joint_find(world, figure, name, &bone) &&
              keel_figure_joints(world, figure, bone, 1, &matrix));
    return origin_of(&matrix);
}

// Moves the figure along x, and steps. Returns where the end is, as if the figure had stayed at the origin.
static vec3s step_at(const Stand *stand, float x) {
    assert_ok(keel_figure_set_pose(stand->world, stand->figure, (keel_vec3){x, 0, 0}, (keel_quat){0, 0, 0, 1}));
    fixture_step(stand->world, 1);
    return glms_vec3_sub(bone_position(stand->world, stand->figure, "end"), (vec3s){{x, 0, 0}});
}

static float angle_from_down(vec3s end) {
    return atan2f(end.x - pivot.x, pivot.y - end.y);
}

static void it_hangs_where_spring_and_gravity_balance_from_the_first_tick(void **state) {
    (void)state;
    write_pendulum((vec3s){{LENGTH, 0, 0}}, "");
    Stand stand = stand_open(60, write_file("'springs': [{'bones': 'swing', 'hertz': 1, 'gravity': 0.8}]"));
    float sag = atanf(0.8F * GRAVITY / (glm_pow2(2 * GLM_PIf) * LENGTH));
    for (int tick = 0; tick < 20; tick++) {
        vec3s end = step_at(&stand, tick < 10 ? 0 : 300);
        assert_near(angle_from_down(end), GLM_PI_2f - sag, 0.001);
        assert_near(glms_vec3_distance(end, pivot), LENGTH, 1e-4);
    }
    keel_world_destroy(stand.world);
}

// A damped oscillator's answer to a step in its support's velocity, which it feels with a time constant of 0.03 s.
static float expected_swing(float speed, float omega, float ratio, float time) {
    float lag = 1 / 0.03F, decay = ratio * omega, damped = omega * sqrtf(1 - ratio * ratio);
    float gain = -speed / LENGTH * lag / (lag * lag - 2 * decay * lag + omega * omega);
    return gain * (expf(-lag * time) -
                   expf(-decay * time) * (cosf(damped * time) - (lag - decay) / damped * sinf(damped * time)));
}

static void it_swings_as_a_damped_pendulum_at_any_tick_rate(void **state) {
    (void)state;
    write_pendulum((vec3s){{0, -LENGTH, 0}}, "");
    const char *file =
        write_file("'springs': [{'bones': 'swing', 'hertz': 1, 'gravity': 1, 'damping': 0.2, 'drag': 0}]");
    const float rates[] = {30, 60, 144, 500}, omega = sqrtf(glm_pow2(2 * GLM_PIf) + GRAVITY / LENGTH);
    for (size_t i = 0; i < COUNT_OF(rates); i++) {
        Stand stand = stand_open(rates[i], file);
        float widest = 0;
        for (int tick = 0; tick < (int)rates[i]; tick++) {
            float time = (float)tick / rates[i], angle = angle_from_down(step_at(&stand, 0.5F * time));
            assert_near(angle, expected_swing(0.5F, omega, 0.2F, time), 0.004);
            widest = fmaxf(widest, -angle);
        }
        assert_between(widest, 0.08, 0.11);
        keel_world_destroy(stand.world);
    }
}

static void it_leans_in_the_wind_up_to_its_limit(void **state) {
    (void)state;
    const char *const files[] = {"'springs': [{'bones': 'swing', 'hertz': 0, 'gravity': 1, 'drag': 1}]",
                                 "'springs': [{'bones': 'swing', 'hertz': 0, 'gravity': 1, 'drag': 9, 'limit': 50}]",
                                 "'springs': [{'bones': 'swing', 'drag': 9, 'center': 'post'}]"};
    const float leans[] = {atanf(8 / GRAVITY), 50 * DEGREES, 0};
    write_pendulum((vec3s){{0, -LENGTH, 0}}, "");
    for (size_t i = 0; i < COUNT_OF(files); i++) {
        Stand stand = stand_open(40, write_file(files[i]));
        vec3s end = {0};
        for (int tick = 0; tick < 140; tick++) {
            end = step_at(&stand, 0.2F * (float)tick);
        }
        assert_near(angle_from_down(end), -leans[i], 0.003);
        keel_world_destroy(stand.world);
    }
}

static float distance_to_bone(vec3s end, vec3s point) {
    vec3s bone = glms_vec3_sub(end, pivot), to_point = glms_vec3_sub(point, pivot);
    return glms_vec3_distance(to_point,
                              glms_vec3_scale(bone, glm_clamp_zo(glms_vec3_dot(to_point, bone) / (LENGTH * LENGTH))));
}

static void it_stays_out_of_spheres_and_capsules(void **state) {
    (void)state;
    write_pendulum((vec3s){{0, -LENGTH, 0}}, "");
    Stand stand = stand_open(
        60, write_file("'springs': [{'bones': ['swing'], 'hertz': 0.5, 'radius': 0.05, 'colliders': ['a', 'b']}],"
                       "'spring_colliders': [{'name': 'a', 'bone': 'post', 'offset': [0.3, 0.6, 0], 'radius': 0.1},"
                       "{'name': 'b', 'bone': 'post', 'to': 'swing', 'offset': [-0.3, -1, 0], 'radius': 0.15},"
                       "{'name': 'unused', 'bone': 'post', 'offset': [0, 0.5, 0], 'radius': 0.2}]"));
    float to_sphere = INFINITY, to_capsule = INFINITY;
    for (int tick = 0; tick < 120; tick++) {
        vec3s end = step_at(&stand, 0.4F * (1 - cosf(0.1F * (float)tick)));
        to_sphere = fminf(to_sphere, distance_to_bone(end, (vec3s){{0.3F, 0.6F, 0}}));
        to_capsule = fminf(to_capsule, glms_vec3_distance(end, (vec3s){{-0.3F, glm_clamp(end.y, -1, 0), 0}}));
    }
    assert_near(to_sphere, 0.15, 0.001);
    assert_true(to_capsule > 0.2F);
    keel_world_destroy(stand.world);

    stand = stand_open(60, write_file("'springs': [{'bones': 'swing', 'hertz': 0.5, 'radius': 0.05}],"
                                      "'spring_colliders': [{'bone': 'post', 'to': 'swing', 'offset': [-0.3, 0, 0],"
                                      "'radius': 0.15}]"));
    float leftmost = 0;
    for (int tick = 0; tick < 60; tick++) {
        leftmost = fminf(leftmost, step_at(&stand, 0.4F * (1 - cosf(0.1F * (float)tick))).x);
    }
    assert_near(leftmost, -0.1, 0.001);
    keel_world_destroy(stand.world);
}

static void a_bone_leans_on_a_collider_that_its_end_cannot_reach(void **state) {
    (void)state;
    write_pendulum((vec3s){{LENGTH, 0, 0}}, "");
    Stand stand = stand_open(60, write_file("'springs': [{'bones': 'swing', 'hertz': 0, 'radius': 0.01, 'limit': 120}],"
                                            "'spring_colliders': [{'bone': 'swing', 'offset': [0.1, -0.1, -1],"
                                            "'to_offset': [0.1, -0.1, 1], 'radius': 0.04}]"));
    for (int tick = 0; tick < 20; tick++) {
        assert_near(angle_from_down(step_at(&stand, 0)), GLM_PI_4f + asinf(0.05F / hypotf(0.1F, 0.1F)), 0.002);
    }
    keel_world_destroy(stand.world);
}

// One frame of the algorithm in VRM's specification, at 60 frames a second, for a bone that rests along +x.
static void vrm_frame(vec3s *tail, vec3s *last, vec3s head, float stiffness, float gravity, float drag) {
    vec3s next = glms_vec3_add(*tail, glms_vec3_scale(glms_vec3_sub(*tail, *last), 1 - drag));
    next = glms_vec3_add(next, (vec3s){{stiffness / 60, -gravity / 60, 0}});
    *last = *tail;
    *tail = glms_vec3_add(head, glms_vec3_scale_as(glms_vec3_sub(next, head), LENGTH));
}

static const char *const vrm_versions[] = {
    ",'extensionsUsed':['VRM'],'extensions':{'VRM':{'secondaryAnimation':{'boneGroups':[{'bones':[1],'center':-1,"
    "'stiffiness':0.8,'gravityPower':0.3,'gravityDir':{'x':0,'y':-1,'z':0},'dragForce':0.15,'hitRadius':0.02,"
    "'colliderGroups':[%s]}],'colliderGroups':[{'node':0,'colliders':[{'offset':{'x':0.45,'y':0.85,'z':-0.05},"
    "'radius':0.1}]}]}}}",
    ",'extensionsUsed':['VRMC_springBone'],'extensions':{'VRMC_springBone':{'springs':[{'joints':[{'node':1,"
    "'stiffness':0.8,'gravityPower':0.3,'gravityDir':[0,-1,0],'dragForce':0.15,'hitRadius':0.02},{'node':2}],"
    "'colliderGroups':[%s]}],'colliderGroups':[{'colliders':[0]}],'colliders':[{'node':0,'shape':{'capsule':{"
    "'offset':[0.45,0.85,0.05],'tail':[0.45,0.85,3],'radius':0.1}}}]}}"};

static const char *write_vrm(size_t version, const char *groups) {
    char extensions[1024];
    const char *gap = strstr(vrm_versions[version], "%s");
    snprintf(extensions, sizeof extensions, "%.*s%s%s", (int)(gap - vrm_versions[version]), vrm_versions[version],
             groups, gap + 2);
    return write_pendulum((vec3s){{LENGTH, 0, 0}}, extensions);
}

// The figure is tilted by a small angle in one tick, after which the bone swings back to hang as it should.
static void both_versions_of_vrm_swing_as_its_specification_does(void **state) {
    (void)state;
    for (size_t version = 0; version < COUNT_OF(vrm_versions); version++) {
        Stand stand = stand_open(60, write_vrm(version, ""));
        vec3s tail = {{LENGTH, 1, 0}}, last = tail;
        for (int frame = 0; frame < 600; frame++) {
            vrm_frame(&tail, &last, pivot, 0.8F, 0.3F, 0.15F);
        }
        assert_near(glms_vec3_distance(step_at(&stand, 0), tail), 0, 0.001);

        keel_turn turn = KEEL_TURN_DEFAULTS;
        turn.rotation = about_z(0.2F);
        turn.blend_time = 0;
        assert_ok(keel_figure_turn_bone(stand.world, stand.figure, "swing", &turn));
        float highest = -1, expected_highest = -1;
        for (int tick = 0; tick < 60; tick++) {
            vrm_frame(&tail, &last, pivot, 0.8F * cosf(0.2F), 0.3F - 0.8F * sinf(0.2F), 0.15F);
            vec3s end = step_at(&stand, 0);
            assert_near(glms_vec3_distance(end, tail), 0, 0.015);
            highest = fmaxf(highest, end.y), expected_highest = fmaxf(expected_highest, tail.y);
        }
        assert_near(highest, expected_highest, 0.003);
        keel_world_destroy(stand.world);
    }
}

// A damping ratio of 0.5 overshoots a step by 16.3%.
static void a_vrm_with_no_drag_does_not_ring(void **state) {
    (void)state;
    Stand stand = stand_open(60, write_pendulum((vec3s){{0, -LENGTH, 0}},
                                                ",'extensions':{'VRMC_springBone':{'springs':[{'joints':[{'node':1,"
                                                "'dragForce':0},{'node':2}]}]}}"));
    step_at(&stand, 0);
    keel_turn turn = KEEL_TURN_DEFAULTS;
    turn.rotation = about_z(0.2F);
    turn.blend_time = 0;
    assert_ok(keel_figure_turn_bone(stand.world, stand.figure, "swing", &turn));
    float widest = 0;
    for (int tick = 0; tick < 40; tick++) {
        widest = fmaxf(widest, angle_from_down(step_at(&stand, 0)));
    }
    assert_near(widest, 0.2 * 1.163, 0.002);
    keel_world_destroy(stand.world);
}

static void both_versions_of_vrm_give_colliders(void **state) {
    (void)state;
    for (size_t version = 0; version < COUNT_OF(vrm_versions); version++) {
        collect_warnings();
        Stand stand = stand_open(60, write_vrm(version, "0,7"));
        assert_contains(take_warnings(), "1 references to nodes or colliders that do not exist");
        vec3s end = {0};
        for (int tick = 0; tick < 30; tick++) {
            end = step_at(&stand, 0);
        }
        assert_near(glms_vec3_distance(end, (vec3s){{0.45F, 0.85F, 0.05F}}), 0.12, 0.001);
        assert_true(end.z < -0.01F);
        keel_world_destroy(stand.world);

        stand = stand_open(60, write_file("'springs': false"));
        assert_near(step_at(&stand, 0).y, 1, 1e-5);
        keel_world_destroy(stand.world);
    }
}

static void a_bad_file_is_refused_by_name(void **state) {
    (void)state;
    static const char *const cases[][2] = {
        {"'springs': [{'bones': 'swign'}]", "\"swing\""},
        {"'springs': [{'hertz': 1}]", "bones"},
        {"'springs': [{'bones': 'swing', 'hertz': -1}]", "springs[0].hertz: must be from 0 to 20"},
        {"'springs': [{'bones': 'end'}]", "give a \"tail\""},
        {"'springs': [{'bones': 'swing', 'center': 'skin'}]", "must be above this bone"},
        {"'springs': [{'bones': 'swing', 'colliders': ['leg']}]", "has the name \"leg\""},
        {"'springs': [], 'spring_colliders': [{'bone': 'post'}]", "radius"}};
    keel_world *world = fixture_open(fixture_def(3));
    write_pendulum((vec3s){{LENGTH, 0, 0}}, "");
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        keel_figure_def def = KEEL_FIGURE_DEFAULTS;
        def.model = write_file(cases[i][0]);
        assert_false(keel_figure_add(world, &def).id);
        assert_contains(keel_last_error(), "pendulum.json:1");
        assert_contains(keel_last_error(), cases[i][1]);
    }
    keel_world_destroy(world);
}

// The hero has no hair, so its left forearm dangles.
static const char *dangling_hero(void) {
    return hero_with("\"springs\": [{\"bones\": \"forearm_l\", \"hertz\": 1, \"gravity\": 1, \"radius\": 0.04}],"
                     "\"spring_colliders\": [{\"bone\": \"hips\", \"to\": \"neck\", \"radius\": 0.12}]");
}

static void springs_that_carry_the_legs_get_a_warning(void **state) {
    collect_warnings();
    keel_world_destroy(stand_open(60, dangling_hero()).world);
    assert_null(strstr(take_warnings(), "legs"));
    collect_warnings();
    Fixture fixture = animated_fixture_open(state, 60, hero_with("\"springs\": [{\"bones\": \"hips\"}]"), true);
    assert_contains(take_warnings(), "springs[0].bones: the legs hang from this bone");
    assert_ok(keel_character_set_ragdoll(fixture.world, fixture.hero, true));
    run_for(&fixture, 0.2F);
    assert_between(named_bone_position(&fixture, "head").y, 0, 2);
    keel_world_destroy(fixture.world);
}

static float hand_travel(const Fixture *fixture, int ticks) {
    vec3s start = named_bone_position(fixture, "hand_l");
    float furthest = 0;
    for (int tick = 0; tick < ticks; tick++) {
        run_for(fixture, 0);
        furthest = fmaxf(furthest, glms_vec3_distance(named_bone_position(fixture, "hand_l"), start));
    }
    return furthest;
}

static void a_character_is_calm_after_a_teleport_and_as_a_ragdoll(void **state) {
    Fixture fixture = animated_fixture_open(state, 60, dangling_hero(), false);
    keel_figure figure = keel_character_figure(fixture.world, fixture.hero);
    set_input(&fixture, (keel_input){.move.x = 1, .gait = KEEL_RUN});
    run_for(&fixture, 0.7F);
    assert_resumes(fixture.world, figure, NULL);
    set_input(&fixture, (keel_input){0});
    run_for(&fixture, 0.1F);
    assert_ok(keel_character_teleport(fixture.world, fixture.hero, (keel_vec3){-20, 0, 0}, -90 * DEGREES));
    run_for(&fixture, 0);
    assert_between(hand_travel(&fixture, 20), 0, 0.02);

    assert_ok(keel_character_set_ragdoll(fixture.world, fixture.hero, true));
    run_for(&fixture, 0.5F);
    assert_resumes(fixture.world, figure, NULL);
    run_for(&fixture, 4);
    assert_between(hand_travel(&fixture, 10), 0, 0.01); // the idle clip still sways it
    assert_true(named_bone_position(&fixture, "hand_l").y > 0.02F);
    assert_int_equal(world_reads_per_tick(fixture.world), 1);
    keel_world_destroy(fixture.world);
}

// The idle clip is held still, so whatever moves in the end is the springs' own doing.
static void it_comes_to_rest_however_a_ragdoll_falls(void **state) {
    uint64_t seed = 1;
    for (int trial = 0; trial < 30; trial++) {
        Fixture fixture = animated_fixture_open(state, 60, dangling_hero(), false);
        keel_clip still = KEEL_CLIP_DEFAULTS;
        still.name = "idle", still.speed = 0;
        assert_ok(keel_figure_play(fixture.world, keel_character_figure(fixture.world, fixture.hero), KEEL_LAYER_IDLE,
                                   &still));
        run_for(&fixture, 0.1F);
        keel_vec3 push = {random_between(&seed, -90, 90), 0,
                          dimensions_of(state) == 3 ? random_between(&seed, -90, 90) : 0};
        assert_ok(keel_character_set_ragdoll(fixture.world, fixture.hero, true) &&
                  keel_body_apply_impulse(fixture.world, keel_character_limb(fixture.world, fixture.hero, "head"), push,
                                          NULL, (keel_vec3){0}));
        run_for(&fixture, 10);
        assert_between(hand_travel(&fixture, 30), 0, 0.003);
        keel_world_destroy(fixture.world);
    }
}

static uint64_t launches_in_a_tick(keel_world *world) {
    fixture_step(world, 2);
    uint64_t before = device_counters(world->device).launches;
    fixture_step(world, 1);
    return device_counters(world->device).launches - before;
}

static void only_models_with_springs_pay_for_them(void **state) {
    (void)state;
    Stand stand = stand_open(60, "hero");
    uint64_t plain = launches_in_a_tick(stand.world), allocations = 0;
    keel_figure_def def = KEEL_FIGURE_DEFAULTS;
    def.model = dangling_hero();
    for (int round = 0; round < 20; round++) {
        keel_figure figure = keel_figure_add(stand.world, &def);
        assert_int_equal(launches_in_a_tick(stand.world), plain + 2);
        assert_ok(keel_figure_remove(stand.world, figure));
        allocations = round ? allocations : device_counters(stand.world->device).allocations;
    }
    assert_int_equal(launches_in_a_tick(stand.world), plain);
    assert_int_equal(device_counters(stand.world->device).allocations, allocations);
    keel_world_destroy(stand.world);
}

// With an argument, it tries many falls.
int main(int argc, char **argv) {
    (void)argv;
    if (argc > 1) {
        const struct CMUnitTest falls[] = {IN_BOTH(it_comes_to_rest_however_a_ragdoll_falls)};
        return cmocka_run_group_tests(falls, NULL, NULL);
    }
    const struct CMUnitTest tests[] = {cmocka_unit_test(it_hangs_where_spring_and_gravity_balance_from_the_first_tick),
                                       cmocka_unit_test(it_swings_as_a_damped_pendulum_at_any_tick_rate),
                                       cmocka_unit_test(it_leans_in_the_wind_up_to_its_limit),
                                       cmocka_unit_test(it_stays_out_of_spheres_and_capsules),
                                       cmocka_unit_test(a_bone_leans_on_a_collider_that_its_end_cannot_reach),
                                       cmocka_unit_test(both_versions_of_vrm_swing_as_its_specification_does),
                                       cmocka_unit_test(a_vrm_with_no_drag_does_not_ring),
                                       cmocka_unit_test(both_versions_of_vrm_give_colliders),
                                       cmocka_unit_test(a_bad_file_is_refused_by_name),
                                       IN_BOTH(springs_that_carry_the_legs_get_a_warning),
                                       IN_BOTH(a_character_is_calm_after_a_teleport_and_as_a_ragdoll),
                                       cmocka_unit_test(only_models_with_springs_pay_for_them)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}

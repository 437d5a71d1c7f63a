// Foot and hand IK on a centaur with perfectly straight limbs, whose front feet are parented to the root.
#include "animation/ik.h"
#include "asset/model/pose.h"
#include "tests/animation/stage.h"

#include <string.h>

enum { ROOT, BODY, FIRST_LIMB, LEGS = 4, LIMBS = 6, NODES = FIRST_LIMB + 3 * LIMBS };
#define ANKLE 0.1f
#define LEG_BONE 0.4f
#define ARM_BONE 0.3f

static ModelNode nodes[NODES];
static RigChain chains[LIMBS];
static const Model model = {.node_count = NODES, .nodes = nodes};
static const SkeletonDef def = {.model = &model,
                                .neck = -1,
                                .head = -1,
                                .legs = chains,
                                .arms = chains + LEGS,
                                .leg_count = LEGS,
                                .arm_count = LIMBS - LEGS};

static void set_node(int32_t node, int32_t parent, vec3s place) {
    nodes[node] = (ModelNode){.parent = parent, .rest = TRANSFORM_IDENTITY};
    vec3_store(nodes[node].rest.translation, place);
}

static int build_centaur(void **state) {
    set_node(ROOT, -1, glms_vec3_zero());
    set_node(BODY, ROOT, (vec3s){{0, ANKLE + 2 * LEG_BONE, 0}});
    for (int32_t limb = 0; limb < LIMBS; limb++) {
        int32_t upper = FIRST_LIMB + 3 * limb;
        bool is_fore = limb / 2 == 1;
        vec3s base = {{limb % 2 ? -0.2f : 0.2f, limb < LEGS ? 0 : 0.6f, limb < 2 ? -0.3f : 0.3f}};
        vec3s bone = {{0, limb < LEGS ? -LEG_BONE : -ARM_BONE, 0}};
        chains[limb] = (RigChain){upper, upper + 1, upper + 2};
        set_node(upper, BODY, base);
        set_node(upper + 1, upper, bone);
        set_node(upper + 2, is_fore ? ROOT : upper + 1, is_fore ? (vec3s){{base.x, ANKLE, base.z}} : bone);
    }
    return open_device(state);
}

// The second instance has no IK.
static Harness open_centaurs(Device *device, const Terrain *terrain, uint32_t flags) {
    Harness harness = harness_open_with(device, &def, 2);
    assert_ok(animator_use_ik(harness.animator, 0) && animator_use_ik(harness.animator, 0));
    assert_int_equal(animator_probe_count(harness.animator), 2 * LIMBS);
    harness.terrain = terrain;
    for (int i = 0; i < 2; i++) {
        harness.controls.items[i].flags = flags;
        memcpy(harness.placements.items[i].rotation, glms_quat_normalize(terrain->rotation).raw, sizeof(float[4]));
    }
    return harness;
}

static void settle(Harness *harness) {
    for (int tick = 0; tick < 3; tick++) {
        harness_tick(harness, 2);
    }
}

// Transforms a point from a node's space to the terrain's.
static vec3s point_of(const Harness *harness, int32_t node, vec3s point) {
    affine_apply(&harness->bones.items[node], point.raw, point.raw);
    return glms_quat_rotatev(glms_quat_conjugate(glms_quat_normalize(harness->terrain->rotation)), point);
}

static vec3s node_at(const Harness *harness, int32_t node) {
    return point_of(harness, node, glms_vec3_zero());
}

static void check_bones_meet(const Harness *harness, RigChain chain, float bone) {
    const vec3s tip = {{0, -bone, 0}};
    assert_near(glms_vec3_distance(point_of(harness, chain.upper, tip), node_at(harness, chain.lower)), 0, 1e-4);
    assert_near(glms_vec3_distance(point_of(harness, chain.lower, tip), node_at(harness, chain.end)), 0, 1e-4);
}

static float gap_from_plain(const Harness *harness) {
    return bones_difference(harness_bones(harness, 0), harness_bones(harness, 1), NODES);
}

static void soles_lie_on_the_ground_whichever_way_is_up(void **state) {
    uint64_t seed = 1;
    for (int round = 0; round < (under_oclgrind() ? 2 : 24); round++) {
        Terrain terrain = {.height = random_between(&seed, -0.1f, 0.1f)};
        if (round % 2) {
            terrain.slope_x = random_between(&seed, -0.5f, 0.5f);
            terrain.slope_z = random_between(&seed, -0.4f, 0.4f);
        } else {
            terrain.riser = random_between(&seed, -0.3f, 0.3f);
            terrain.tread = 1;
        }
        for (int i = 0; i < 4; i++) {
            terrain.rotation.raw[i] = random_between(&seed, -1, 1);
        }
        Harness harness = open_centaurs(*state, &terrain, POSE_FOOT_IK);
        settle(&harness);
        float lowest = 0;
        for (int leg = 0; leg < LEGS; leg++) {
            check_bones_meet(&harness, chains[leg], LEG_BONE);
            for (int corner = 0; corner < 3; corner++) {
                vec3s sole = point_of(&harness, chains[leg].end,
                                      (vec3s){{corner == 1 ? 0.05f : 0, -ANKLE, corner == 2 ? 0.1f : 0}});
                assert_near(sole.y, terrain_height(&terrain, sole.x, sole.z), 0.006);
            }
            vec3s ankle = node_at(&harness, chains[leg].end);
            assert_true(node_at(&harness, chains[leg].lower).z >= ankle.z - 1e-3f);
            lowest = fminf(lowest, ankle.y - ANKLE);
        }
        assert_near(node_at(&harness, BODY).y, ANKLE + 2 * LEG_BONE + lowest, 0.006);

        // With the flag off, the pose is exactly the animated one.
        harness.controls.items[0].flags = 0;
        settle(&harness);
        assert_near(gap_from_plain(&harness), 0, 0);
        harness_close(&harness);
    }
}

static void feet_keep_up_with_a_lift_and_ignore_a_chasm(void **state) {
    Terrain terrain = {.velocity = {{0, 3, 0}}};
    Harness harness = open_centaurs(*state, &terrain, POSE_FOOT_IK);
    for (int tick = 0; tick < 6; tick++) {
        // It is teleported too.
        terrain.height += tick == 3 ? 40 : 0.05f;
        harness.placements.items[0].position[1] = harness.placements.items[1].position[1] = terrain.height;
        harness_tick(&harness, 1.0f / 60);
        assert_near(
            bones_difference(harness_bones(&harness, 0) + chains->end, harness_bones(&harness, 1) + chains->end, 1), 0,
            1e-4);
    }
    terrain = (Terrain){0};
    settle(&harness);
    assert_near(gap_from_plain(&harness), 0, 0);
    harness_close(&harness);
}

static void a_hand_rests_on_a_wall_within_half_a_metre(void **state) {
    static const float walls[] = {0.6f, -0.68f, 0.35f, 0.72f};
    Terrain terrain = {.rotation = {{1, 2, 3, 4}}};
    Harness harness = open_centaurs(*state, &terrain, POSE_HAND_IK);
    for (size_t i = 0; i < COUNT_OF(walls); i++) {
        terrain.wall_x = walls[i];
        settle(&harness);
        for (int side = 0; side < 2; side++) {
            RigChain arm = chains[LEGS + side];
            bool rests = side == (walls[i] < 0) && fabsf(walls[i]) - 0.2f < 0.5f;
            check_bones_meet(&harness, arm, ARM_BONE);
            assert_near(fabsf(node_at(&harness, arm.end).x), rests ? fabsf(walls[i]) - 0.04f : 0.2f, 0.005);
            // The fingers lie along the wall.
            assert_near(point_of(&harness, arm.end, (vec3s){{0, -0.1f, 0}}).x, node_at(&harness, arm.end).x, 1e-3);
        }
    }
    harness_close(&harness);
}

static void straight_limbs_never_pop_as_the_world_jumps(void **state) {
    Terrain terrain = {.tread = 1};
    Harness harness = open_centaurs(*state, &terrain, POSE_FOOT_IK | POSE_HAND_IK);
    PopWatch watches[NODES] = {0};
    uint64_t seed = 2;
    for (int tick = 0; tick < (under_oclgrind() ? 3 : 2500); tick++) {
        if (random_next(&seed) % 60 == 0) {
            terrain = (Terrain){.height = random_between(&seed, -0.15f, 0.15f), .tread = 1};
            terrain.riser = random_between(&seed, -0.3f, 0.3f);
            terrain.slope_x = random_between(&seed, -0.5f, 0.5f);
            terrain.wall_x = random_between(&seed, -1, 1);
            harness.controls.items[0].flags = random_next(&seed) % 4 ? POSE_FOOT_IK | POSE_HAND_IK : 0;
        }
        harness_tick(&harness, 0.001f);
        for (uint32_t node = 0; node < NODES; node++) {
            assert_false(pop_watch_sees(&watches[node], bone_position(&harness.bones.items[node])));
        }
    }
    harness_close(&harness);
}

static void a_ragdoll_leaves_no_ik_to_ease_out(void **state) {
    Terrain terrain = {.height = 0.2f, .wall_x = 0.6f};
    Harness harness = open_centaurs(*state, &terrain, POSE_FOOT_IK | POSE_HAND_IK);
    settle(&harness);
    assert_between(gap_from_plain(&harness), 0.2, 2);
    harness.controls.items[0].flags = POSE_RAGDOLL;
    harness_tick(&harness, 0.001f);
    harness.controls.items[0].flags = 0;
    for (int tick = 0; tick < 2; tick++) {
        harness_tick(&harness, 0.001f);
        assert_near(gap_from_plain(&harness), 0, 0);
    }
    harness_close(&harness);
}

static void bad_chains_are_refused(void **state) {
    Harness harness = harness_open(*state);
    SkeletonDef bad = def;
    bad.legs = &(RigChain){2, 3, NODES};
    bad.leg_count = 1;
    assert_int_equal(animator_add_skeleton(harness.animator, &bad), NO_INDEX);
    assert_contains(keel_last_error(), "a leg must be three of the model's nodes");
    assert_false(animator_use_ik(harness.animator, 0));
    assert_contains(keel_last_error(), "no instance 0");
    harness_close(&harness);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(soles_lie_on_the_ground_whichever_way_is_up),
        cmocka_unit_test(feet_keep_up_with_a_lift_and_ignore_a_chasm),
        cmocka_unit_test(a_hand_rests_on_a_wall_within_half_a_metre),
        cmocka_unit_test(straight_limbs_never_pop_as_the_world_jumps),
        cmocka_unit_test(a_ragdoll_leaves_no_ik_to_ease_out),
        cmocka_unit_test(bad_chains_are_refused),
    };
    return cmocka_run_group_tests(tests, build_centaur, close_device);
}

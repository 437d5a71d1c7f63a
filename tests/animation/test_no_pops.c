// Real models under random input, with every bone watched for pops at 1000 ticks a second.
#include "asset/import/load.h"
#include "tests/animation/random_input.h"
#include "tests/animation/stage.h"
#include "tests/asset/sample_poses.h"

#include <string.h>

enum { TICKS = 4000 };

// From a change every few ticks to one that lets clips play out.
static const uint32_t intervals[] = {3, 10, 30, 60, 100, 150, 250, 400};

typedef struct Player {
    Layers layers;
    LayerInput input;
    uint64_t seed, facing_seed;
} Player;

static void check_for_pops(Device *device, const Model *model, const char *name) {
    Rig rig;
    assert_ok(rig_detect(model, &rig));
    // Any clip will do as a look-layer action and as a reaction.
    RigAction *nod = rig_add_action(&rig, KIND_ACTION, "nod", rig.roles[ROLE_WALK]);
    assert_ok(nod);
    nod->is_look = true;
    assert_ok(rig_add_action(&rig, KIND_REACTION, "hit", rig.roles[ROLE_WALK]));
    const LayerSetup setup = {&rig, 1.8f / rig.height, .walk_speed = 1.5f, .jog_speed = 4.5f, .run_speed = 8};
    Harness harness = harness_open(device);
    uint32_t skeleton = animator_add_rig(harness.animator, model, &rig);
    Player players[2 * COUNT_OF(intervals)];
    for (uint32_t i = 0; i < COUNT_OF(players); i++) {
        players[i] = (Player){
            .input = {.dt = 0.001f, .grounded = true, .wants_to_move = true}, .seed = i + 1, .facing_seed = i + 100};
        harness_add(&harness, skeleton);
        harness.placements.items[i].scale = setup.scale;
        memcpy(harness.placements.items[i].rotation, rig.rotation, sizeof rig.rotation);
    }
    PopWatch *watches = NEW(PopWatch, harness.bones.count);
    float travelled = 0;
    for (int tick = 0; tick < TICKS; tick++) {
        for (uint32_t i = 0; i < COUNT_OF(players); i++) {
            randomise_input(&players[i].input, intervals[i % COUNT_OF(intervals)], &players[i].seed);
            if (i % 3) {
                randomise_facing(&players[i].input, intervals[i % COUNT_OF(intervals)], &players[i].facing_seed);
            }
            LayerInput input = players[i].input;
            input.reaction = (uint32_t)tick % (200 + 150 * i) == 100 ? FIRST_CUSTOM_ACTION + 1 : 0;
            // Some hold a weapon, which changes hands and is dropped.
            uint32_t arm = (uint32_t)tick / 700 % 3;
            if (i % 3 == 2 && arm < rig.arm_count) {
                input.facing.weapon = (Pointer){(uint32_t)rig.arms[arm].end, .direction = {(float)arm, 1, 0}};
                input.facing.pivot = (uint32_t)(i % 2 ? rig.arms[arm].end : rig.arms[arm].upper);
            }
            // A stair can throw the achieved speed off for one tick.
            input.ground_speed = tick % 97 == 0 ? random_between(&players[i].seed, 0, 10) : input.ground_speed;
            layers_step(&players[i].layers, &setup, &input, &harness.controls.items[i]);
            // Half of them run, which adds to every step. The rest stand, so that nothing masks a small pop.
            harness.placements.items[i].position[2] += i < COUNT_OF(intervals) ? setup.run_speed * input.dt : 0;
        }
        harness_tick(&harness, 0.001f);
        for (uint32_t bone = 0; bone < harness.bones.count; bone++) {
            const ModelNode *node = &model->nodes[bone % model->node_count];
            PopWatch *watch = &watches[bone];
            float height = watch->position.y;
            if (node->is_bone && pop_watch_sees(watch, bone_position(&harness.bones.items[bone]))) {
                fail_msg("%s: %s of player %u pops at tick %d, with steps of %g and %g m", name, node->name,
                         bone / model->node_count, tick, watch->steps[0], watch->steps[1]);
            }
            travelled += tick > 0 ? fabsf(watch->position.y - height) : 0;
        }
    }
    // A frozen pose would pass too.
    assert_true(travelled > 10);
    free(watches);
    harness_close(&harness);
    rig_free(&rig);
}

static void the_hero_never_pops(void **state) {
    Model *model = model_load(KEEL_SOURCE_DIR "/assets/characters/hero.glb");
    assert_ok(model);
    check_for_pops(*state, model, "the hero");
    model_free(model);
}

static void the_sample_characters_never_pop(void **state) {
    static const char *const names[] = {"models/kaykit_knight/Knight.glb", "models/quaternius_robot/robot.glb",
                                        "models/quaternius_man/Male_Casual.fbx", "models/fox/Fox.glb",
                                        "models/kenney_character/character.glb"};
    if (!samples_available()) {
        skip();
    }
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        Model *model = sample_load(names[i]);
        check_for_pops(*state, model, names[i]);
        model_free(model);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(the_hero_never_pops),
                                       cmocka_unit_test(the_sample_characters_never_pop)};
    return cmocka_run_group_tests(tests, open_device, close_device);
}

// The hero's clips keep the promises of docs/hero.md, since every humanoid borrows them.
#include "asset/import/load.h"
#include "asset/model/names.h"
#include "asset/model/pose.h"
#include "base/vector.h"
#include "tests/support/testing.h"

enum { MAX_NODES = 32, STEPS = 60 };

static int load_hero(void **state) {
    const Model *model = *state = model_load(KEEL_SOURCE_DIR "/assets/characters/hero.glb");
    assert_ok(model && model->node_count <= MAX_NODES);
    return 0;
}

static int free_hero(void **state) {
    model_free(*state);
    return 0;
}

static int32_t clip_named(const Model *model, const char *name, float duration) {
    int32_t clip = -1;
    assert_ok(model_find_clip(model, name, &clip));
    assert_near(model->clips[clip].duration, duration, 1e-4);
    return clip;
}

static vec3s bone_at(const Model *model, int32_t clip, float time, const char *bone) {
    Transform locals[MAX_NODES];
    Affine worlds[MAX_NODES];
    int32_t node = -1;
    assert_ok(model_find_node(model, bone, "bone", &node));
    model_sample(model, clip, time, locals);
    model_compose(model, locals, worlds);
    vec3s point = {0};
    affine_apply(&worlds[node], point.raw, point.raw);
    return point;
}

static void a_planted_foot_keeps_pace_with_the_ground(void **state) {
    // Each foot is on its ball from `from` to `to` of the cycle, counted from its own landing.
    static const struct {
        const char *name;
        float duration, from, to;
        vec3s velocity;
    } gaits[] = {{"walk", 1, 0.15F, 0.5F, {{0, 0, 1.5F}}},         {"walk_back", 0.9F, 0.05F, 0.4F, {{0, 0, -1.3F}}},
                 {"walk_left", 0.9F, 0.15F, 0.5F, {{1.3F, 0, 0}}}, {"walk_right", 0.9F, 0.15F, 0.5F, {{-1.3F, 0, 0}}},
                 {"jog", 2.0F / 3, 0.06F, 0.24F, {{0, 0, 4.5F}}},  {"jog_back", 0.6F, 0.01F, 0.24F, {{0, 0, -4}}},
                 {"jog_left", 0.6F, 0.06F, 0.24F, {{4, 0, 0}}},    {"jog_right", 0.6F, 0.06F, 0.24F, {{-4, 0, 0}}},
                 {"run", 8.0F / 15, 0.04F, 0.18F, {{0, 0, 8}}},    {"climb", 1, 0.01F, 0.58F, {{0, 0.8F, 0}}}};
    const Model *model = *state;
    for (size_t i = 0; i < COUNT_OF(gaits); i++) {
        int32_t clip = clip_named(model, gaits[i].name, gaits[i].duration);
        for (int right = 0; right < 2; right++) {
            vec3s first = {0};
            for (int step = 0; step <= STEPS; step++) {
                float phase = 0.5F * (float)right + glm_lerp(gaits[i].from, gaits[i].to, (float)step / STEPS);
                vec3s ball = bone_at(model, clip, fmodf(phase, 1) * gaits[i].duration, right ? "toe_r" : "toe_l");
                ball = glms_vec3_add(ball, glms_vec3_scale(gaits[i].velocity, phase * gaits[i].duration));
                first = step == 0 ? ball : first;
                assert_near(glms_vec3_distance(ball, first), 0, 0.004);
            }
        }
    }
}

static void blows_reach_furthest_when_they_land(void **state) {
    static const struct {
        const char *name, *bone;
        float duration, lands;
    } blows[] = {{"punch", "hand_r", 0.5F, 0.18F},
                 {"jab", "hand_l", 0.4F, 0.13F},
                 {"slash", "hand_r", 0.7F, 0.3F},
                 {"kick", "foot_r", 0.8F, 0.3F}};
    const Model *model = *state;
    for (size_t i = 0; i < COUNT_OF(blows); i++) {
        int32_t clip = clip_named(model, blows[i].name, blows[i].duration);
        float reach = bone_at(model, clip, blows[i].lands, blows[i].bone).z;
        assert_between(reach, 0.55, 1.1);
        for (int step = 0; step <= STEPS; step++) {
            assert_between(bone_at(model, clip, blows[i].duration * (float)step / STEPS, blows[i].bone).z, -0.2,
                           reach + 0.02);
        }
    }
}

static void the_flinch_and_the_kick_end_as_they_start(void **state) {
    static const char *const bones[] = {"head", "hand_l", "hand_r", "toe_l", "toe_r"};
    const Model *model = *state;
    int32_t hit = clip_named(model, "hit", 0.45F), kick = clip_named(model, "kick", 0.8F),
            idle = clip_named(model, "idle", 3.2F);
    for (size_t i = 0; i < COUNT_OF(bones); i++) {
        vec3s standing = bone_at(model, idle, 0, bones[i]);
        assert_near(glms_vec3_distance(bone_at(model, hit, 0, bones[i]), bone_at(model, hit, 0.45F, bones[i])), 0,
                    1e-3);
        assert_near(glms_vec3_distance(bone_at(model, kick, 0, bones[i]), standing), 0, 1e-3);
        assert_near(glms_vec3_distance(bone_at(model, kick, 0.8F, bones[i]), standing), 0, 1e-3);
    }
    assert_between(bone_at(model, hit, 0, "head").z - bone_at(model, hit, 0.1F, "head").z, 0.05, 0.2);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(a_planted_foot_keeps_pace_with_the_ground),
                                       cmocka_unit_test(blows_reach_furthest_when_they_land),
                                       cmocka_unit_test(the_flinch_and_the_kick_end_as_they_start)};
    return cmocka_run_group_tests(tests, load_hero, free_hero);
}

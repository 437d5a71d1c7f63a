// The scene reader: defaults, bodies, characters, warnings, errors and damaged files.
#include "tests/support/testing.h"

#include "base/memory.h"
#include "base/vector.h"
#include "def/definitions.h"
#include "io/file.h"
#include "platform/platform.h"
#include "scene/scene.h"
#include "tests/base/warnings.h"

static const char full_scene[] =
    "{\"format\": 1, \"dimensions\": 3, \"gravity\": [1, -9, 2], \"tick_rate\": 120, \"sleep\": false, // a comment\n"
    " \"bodies\": [\n"
    "  {\"name\": \"crate\", \"type\": \"kinematic\", \"shape\": {\"box\": [1, 2, 3]}, \"position\": [4, 5, 6],\n"
    "   \"rotation\": [0, 0, 30], \"velocity\": [7, 8, 9], \"angular_velocity\": [90, -180, 360],\n"
    "   \"density\": 500, \"friction\": 0.25, \"restitution\": 0.5, \"color\": \"#c08040\"},\n"
    "  {\"type\": \"static\", \"shape\": {\"sphere\": 0.5}, \"rotation\": [0, 3, 0, 4]},\n"
    "  {\"shape\": {\"capsule\": {\"radius\": 0.25, \"height\": 1.5}}},],\n"
    " \"characters\": [{\"name\": \"ann\", \"character\": \"hero\", \"player\": true, \"position\": [1, 2, 3],\n"
    "  \"heading\": 90, \"controller\": {\"radius\": 0.5, \"height\": 2, \"step_height\": 0.25, \"slope_limit\": 30,\n"
    "   \"walk_speed\": 1, \"jog_speed\": 3, \"run_speed\": 6, \"jump_height\": 1.5, \"coyote_time\": 0.125,\n"
    "   \"jump_buffer\": 0.375, \"air_jumps\": 2, \"mass\": 60},\n"
    "  \"input\": [{\"at\": 0.5, \"move\": [1, -0.5], \"gait\": \"run\"},\n"
    "   {\"at\": 1, \"jump\": true}, {\"at\": 1, \"jump\": false},\n"
    "   {\"at\": 2, \"action\": \"punch\"}, {\"at\": 3, \"action\": null},\n"
    "   {\"at\": 2.5, \"look_at\": [0, 2, 5], \"face\": [3, 4], \"aim_at\": [1, 2, 9]},"
    " {\"at\": 4, \"look_at\": null, \"face\": null, \"aim_at\": null}]}, {}]}\n";

#define assert_vec3(v, ex, ey, ez)                                                                                     \
    (assert_near((v).x, ex, 2e-6), assert_near((v).y, ey, 2e-6), assert_near((v).z, ez, 2e-6))

static Scene *load(const char *text) {
    Scene *scene = scene_load(scratch_file("scene.json", text));
    assert_ok(scene);
    return scene;
}

static void an_empty_scene_has_the_defaults(void **state) {
    (void)state;
    Scene *scene = load("{}");
    assert_vec3(scene->gravity, 0, -10, 0);
    assert_near(scene->tick_rate, 60, 0);
    assert_true(scene->sleep);
    assert_int_equal(scene->body_count + scene->character_count, 0);
    assert_contains(scene->path, "scene.json");
    scene_free(scene);
}

static void every_key_of_a_body_is_read(void **state) {
    (void)state;
    const Warnings *warnings = warnings_collect();
    Scene *scene = load(full_scene);
    assert_int_equal(warnings->count, 0);
    assert_vec3(scene->gravity, 1, -9, 2);
    assert_near(scene->tick_rate, 120, 0);
    assert_false(scene->sleep);
    assert_int_equal(scene->body_count, 3);
    const keel_body_def *crate = &scene->bodies[0], *ball = &scene->bodies[1], *plain = &scene->bodies[2];
    const keel_shape shapes[] = {keel_box(1, 2, 3), keel_sphere(0.5F), keel_capsule(0.25F, 1.5F)};
    for (size_t i = 0; i < COUNT_OF(shapes); i++) {
        assert_memory_equal(&scene->bodies[i].shape, &shapes[i], sizeof(keel_shape));
    }
    assert_string_equal(crate->name, "crate");
    assert_true(crate->type == KEEL_KINEMATIC && ball->type == KEEL_STATIC && plain->type == KEEL_DYNAMIC);
    assert_vec3(crate->position, 4, 5, 6);
    assert_vec3(crate->rotation, 0, 0, sin(M_PI / 12));
    assert_vec3(crate->velocity, 7, 8, 9);
    assert_vec3(crate->angular_velocity, M_PI / 2, -M_PI, 2 * M_PI);
    assert_true(crate->density == 500 && crate->friction == 0.25F && crate->restitution == 0.5F);
    assert_int_equal(crate->color, 0xC08040FF);
    assert_near(ball->rotation.y, 0.6, 1e-7);
    assert_near(ball->rotation.w, 0.8, 1e-7);
    assert_true(!plain->name && plain->density == 1000 && plain->friction == 0.6F && plain->rotation.w == 1);
    scene_free(scene);
}

static void euler_angles_are_extrinsic_xyz(void **state) {
    (void)state;
    uint64_t seed = 7;
    for (int round = 0; round < 50; round++) {
        int degrees[3];
        double point[3] = {0.2, -0.3, 0.4};
        for (int axis = 0; axis < 3; axis++) {
            degrees[axis] = (int)(random_next(&seed) % 1440) - 720;
            double angle = degrees[axis] * M_PI / 180, u = point[(axis + 1) % 3], v = point[(axis + 2) % 3];
            point[(axis + 1) % 3] = u * cos(angle) - v * sin(angle);
            point[(axis + 2) % 3] = u * sin(angle) + v * cos(angle);
        }
        char text[128];
        snprintf(text, sizeof text, "{\"bodies\": [{\"shape\": {\"sphere\": 1}, \"rotation\": [%d, %d, %d]}]}",
                 degrees[0], degrees[1], degrees[2]);
        Scene *scene = load(text);
        keel_quat q = scene->bodies[0].rotation;
        vec3s turned = glms_quat_rotatev((versors){{q.x, q.y, q.z, q.w}}, (vec3s){{0.2F, -0.3F, 0.4F}});
        assert_vec3(keel_vec3_load(turned.raw), point[0], point[1], point[2]);
        scene_free(scene);
    }
}

static void every_key_of_a_character_is_read(void **state) {
    (void)state;
    Scene *scene = load(full_scene);
    assert_int_equal(scene->character_count, 2);
    const keel_character_def *ann = &scene->characters[0].def, *plain = &scene->characters[1].def;
    const keel_controller *moves = &scene->characters[0].controller;
    assert_string_equal(ann->name, "ann");
    assert_string_equal(ann->model, "hero");
    assert_vec3(ann->position, 1, 2, 3);
    assert_near(ann->heading, M_PI / 2, 1e-6);
    assert_near(moves->slope_limit, M_PI / 6, 1e-6);
    assert_true(ann->player && moves->radius == 0.5F && moves->height == 2 && moves->step_height == 0.25F);
    assert_true(moves->walk_speed == 1 && moves->jog_speed == 3 && moves->run_speed == 6 && moves->jump_height == 1.5F);
    assert_true(moves->coyote_time == 0.125F && moves->jump_buffer == 0.375F && moves->air_jumps == 2 &&
                moves->mass == 60);
    assert_string_equal(plain->model, "hero");
    assert_true(!plain->name && !plain->player && scene->characters[1].controller.height == 1.8F &&
                scene->characters[1].input_count == 0);
    scene_free(scene);
}

static void inputs_become_whole_states_in_order(void **state) {
    (void)state;
    static const struct {
        double at;
        uint32_t jump, punching, looking;
    } expected[] = {{0.5, 0, 0, 0}, {1, 1, 0, 0}, {1, 0, 0, 0}, {2, 0, 1, 0},
                    {2.5, 0, 1, 1}, {3, 0, 0, 1}, {4, 0, 0, 0}};
    Scene *scene = load(full_scene);
    const SceneCharacter *ann = &scene->characters[0];
    assert_int_equal(ann->input_count, COUNT_OF(expected));
    for (size_t i = 0; i < COUNT_OF(expected); i++) {
        const keel_input *input = &ann->inputs[i].input;
        assert_near(ann->inputs[i].at, expected[i].at, 0);
        assert_int_equal(input->size, sizeof(keel_input));
        assert_vec3(input->move, 1, 0, -0.5);
        assert_int_equal(input->gait, KEEL_RUN);
        assert_int_equal(input->jump, expected[i].jump);
        assert_int_equal(input->action != NULL, expected[i].punching);
        assert_int_equal(input->looking, expected[i].looking);
    }
    assert_string_equal(ann->inputs[4].input.action, "punch");
    assert_vec3(ann->inputs[5].input.look_at, 0, 2, 5);
    assert_vec3(ann->inputs[5].input.face, 3, 0, 4);
    assert_vec3(ann->inputs[5].input.aim_at, 1, 2, 9);
    assert_true(ann->inputs[5].input.aiming && !ann->inputs[6].input.aiming);
    assert_vec3(ann->inputs[6].input.face, 0, 0, 0);
    scene_free(scene);
}

static void model_paths_start_beside_the_scene(void **state) {
    (void)state;
    assert_ok(platform_make_folder(scratch_path("models")));
    const char *model = scratch_file("models/knight.glb", "");
    char *text = text_format("{\"characters\": [{\"character\": \"models/knight.glb\"},"
                             "{\"character\": \"models\\\\knight.glb\"}, {\"character\": \"%s\"}]}",
                             model);
    Scene *scene = load(text);
    for (int i = 0; i < 3; i++) {
        assert_string_equal(scene->characters[i].def.model, model);
    }
    scene_free(scene);
    free(text);
}

static void harmless_mistakes_get_warnings(void **state) {
    (void)state;
    const Warnings *warnings = warnings_collect();
    Scene *scene = load("{\"bodies\": [{\"name\": \"a\", \"shape\": {\"sphere\": 1}, \"postion\": [0, 1, 0]},\n"
                        "{\"name\": \"a\", \"shape\": {\"sphere\": 1}}],\n"
                        "\"characters\": [{\"name\": \"a\", \"player\": true}, {\"name\": \"a\", \"player\": true,\n"
                        "\"input\": [{\"at\": 0, \"action\": \"punch\"}, {\"at\": 1, \"action\": \"pnuch\"}]}]}");
    assert_int_equal(warnings->count, 4);
    assert_contains(warnings->text, "scene.json:1: bodies[0].postion: unknown key \"postion\" is ignored; the nearest "
                                    "known one is \"position\"");
    assert_contains(warnings->text, "scene.json:2: bodies[1].name: duplicate name \"a\"");
    assert_contains(warnings->text, "scene.json:3: characters[1].name: duplicate name \"a\"");
    assert_contains(warnings->text, "scene.json:3: characters[1].player: a scene has one player");
    // Only the character's rig can tell that an action is unknown, so its place is kept for the world's warning.
    assert_contains(scene->characters[1].actions[1].place, "scene.json:4: characters[1].input[1].action");
    assert_true(scene->bodies[0].name && !scene->bodies[1].name);
    assert_true(scene->characters[0].def.player && !scene->characters[1].def.player);
    assert_string_equal(scene->characters[1].inputs[1].input.action, "pnuch");
    scene_free(scene);
}

#define BODY(keys) "{\"bodies\": [{\"shape\": {\"sphere\": 1}},\n{" keys "}]}"
#define BALL(keys) BODY("\"shape\": {\"sphere\": 1},\n" keys)
#define CHARACTER(keys) "{\"characters\": [{\n" keys "}]}"

static void errors_name_the_file_place_and_rule(void **state) {
    (void)state;
    static const char *const cases[][2] = {
        {"{\"portals\": [], \"format\": 2}", "scene.json:1: format: this file is format 2"},
        {"{\"dimensions\": 4}", "dimensions: must be 2 or 3"},
        {"{\n\"tick_rate\": 10}", "scene.json:2: tick_rate: must be from 30 to 1000"},
        {"{\"gravity\": [0, -10]}", "gravity: must be a list of 3 numbers, not of 2"},
        {"{\"bodies\": {}}", "bodies: must be a list"},
        {"{\"bodies\": [null]}", "bodies[0]: must be an object"},
        {BODY(""), "scene.json:2: bodies[1]: needs the key \"shape\""},
        {BODY("\"shape\": \"box\""), "bodies[1].shape: must be an object with exactly one of the keys \"box\", "},
        {BODY("\"shape\": {\"sphere\": 1, \"box\": [1, 1, 1]}"), "exactly one"},
        {BODY("\"shape\": {\"circle\": 1}"), "bodies[1].shape.circle: a circle needs two dimensions"},
        {BODY("\"shape\": {\"box\": [1, null, 1]}"), "scene.json:2: bodies[1].shape.box[1]: must be a number"},
        {BODY("\"shape\": {\"box\": [1, -1, 1]}"), "scene.json:2: bodies[1].shape: a box's height: must be"},
        {BODY("\"shape\": {\"capsule\": {\"radius\": 1}}"), "bodies[1].shape.capsule: needs the key \"height\""},
        {BALL("\"density\": 0"), "scene.json:3: bodies[1].density: must be"},
        {BALL("\"type\": \"fixed\""), "type: must be \"dynamic\", \"static\" or \"kinematic\", not \"fixed\""},
        {BALL("\"rotation\": 30"), "bodies[1].rotation: must be a list of 3 angles"},
        {BALL("\"rotation\": [0, 0, 0, 0]"), "bodies[1].rotation: a quaternion must be"},
        {CHARACTER("\"character\": \"absent.glb\""), "scene.json:2: characters[0].character: there is no file /"},
        {CHARACTER("\"character\": \"\""), "characters[0].character: must name"},
        {CHARACTER("\"controller\": {\n\"jog_speed\": -1}"), "scene.json:3: characters[0].controller.jog_speed: must"},
        {CHARACTER("\"controller\": {\"radius\": 5}"), "scene.json:2: characters[0].controller: height: must be"},
        {CHARACTER("\"input\": [{\"jump\": true}]"), "characters[0].input[0]: needs the key \"at\""},
        {CHARACTER("\"input\": [{\"at\": -1}]"), "characters[0].input[0].at: must be 0 or more"},
        {CHARACTER("\"input\": [{\"at\": 1, \"move\": [1]}]"), "input[0].move: must be a list of 2"},
        {CHARACTER("\"input\": [{\"at\": 1, \"look_at\": [1e30, 0, 0]}]"), "input[0].look_at: must be from"},
        {CHARACTER("\"input\": [{\"at\": 1, \"face\": [1e30, 0]}]"), "input[0].face: must be from"},
        {CHARACTER("\"input\": [{\"at\": 1, \"aim_at\": [1e30, 0, 0]}]"), "input[0].aim_at: must be from"},
    };
    const Warnings *warnings = warnings_collect();
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        assert_null(scene_load(scratch_file("scene.json", cases[i][0])));
        assert_contains(keel_last_error(), cases[i][1]);
    }
    assert_int_equal(warnings->count, 0);
}

// Replaces a few bytes with a piece of JSON or any byte, or cuts the text short.
static size_t mutate(char *text, size_t size, uint64_t *seed) {
    static const char *const pieces[] = {"",  "-", "0", "e38", "null", "[]", "{}", "\"", "\\",
                                         ",", ":", "[", "}",   "//",   "/*", "\n", "."};
    size_t at = random_next(seed) % size, kind = random_next(seed) % (COUNT_OF(pieces) + 2);
    if (kind >= COUNT_OF(pieces)) {
        text[at] = (char)random_next(seed);
        return kind == COUNT_OF(pieces) ? size : at + 1;
    }
    size_t removed = random_next(seed) % 3, added = strlen(pieces[kind]);
    removed = MIN(removed, size - at - 1);
    memmove(text + at + added, text + at + removed, size - at - removed);
    memcpy(text + at, pieces[kind], added);
    return size + added - removed;
}

static void assert_valid(const Scene *scene) {
    for (uint32_t i = 0; i < scene->body_count; i++) {
        assert_ok(body_def_check(&scene->bodies[i], scene->dimensions));
    }
    for (uint32_t i = 0; i < scene->character_count; i++) {
        const SceneCharacter *character = &scene->characters[i];
        assert_ok(character_def_check(&character->def));
        for (uint32_t k = 1; k < character->input_count; k++) {
            assert_true(character->inputs[k - 1].at <= character->inputs[k].at);
        }
    }
}

static void a_damaged_file_is_valid_or_refused_with_a_location(void **state) {
    (void)state;
    keel_set_log(NULL, NULL);
    const char *path = scratch_path("damaged.json");
    uint64_t seed = 11;
    int loaded = 0, rounds = 4000;
    for (int round = 0; round < rounds; round++) {
        char text[sizeof full_scene + 16];
        memcpy(text, full_scene, sizeof full_scene);
        size_t size = sizeof full_scene - 1;
        for (int i = 0; i <= round % 3; i++) {
            size = mutate(text, size, &seed);
        }
        remove(path); // replacing a file makes some file systems wait for the disk
        assert_ok(file_write(path, text, size));
        Scene *scene = scene_load(path);
        if (scene) {
            assert_valid(scene);
            loaded++;
        } else {
            assert_memory_equal(keel_last_error(), path, strlen(path));
            assert_in_range(keel_last_error()[strlen(path) + 1], '1', '9');
        }
        scene_free(scene);
    }
    assert_in_range(loaded, rounds / 20, rounds / 2);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_empty_scene_has_the_defaults),
        cmocka_unit_test(every_key_of_a_body_is_read),
        cmocka_unit_test(euler_angles_are_extrinsic_xyz),
        cmocka_unit_test(every_key_of_a_character_is_read),
        cmocka_unit_test(inputs_become_whole_states_in_order),
        cmocka_unit_test(model_paths_start_beside_the_scene),
        cmocka_unit_test(harmless_mistakes_get_warnings),
        cmocka_unit_test(errors_name_the_file_place_and_rule),
        cmocka_unit_test(a_damaged_file_is_valid_or_refused_with_a_location),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

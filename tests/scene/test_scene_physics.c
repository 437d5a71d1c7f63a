// Scene keys for built shapes, layers, scripts, joints and queries. tests/cli checks what they do in a world.
#include "tests/support/testing.h"

#include "base/memory.h"
#include "def/joint_def.h"
#include "scene/scene.h"
#include "tests/base/warnings.h"

#include <math.h>
#include <string.h>

#define TETRAHEDRON "{'hull': [[0, 0, 0], [1, 0, 0], [0, 1, 0], [0, 0, 1]]}"
#define BALL "'shape': {'sphere': 1}"

// Single quotes stand for double ones.
static Scene *try_load(const char *text) {
    char *json = text_copy(text);
    for (char *quote = json; (quote = strchr(quote, '\''));) {
        *quote = '"';
    }
    Scene *scene = scene_load(scratch_file("scene.json", json));
    free(json);
    return scene;
}

static Scene *load(const char *text) {
    Scene *scene = try_load(text);
    assert_ok(scene);
    return scene;
}

static const SceneShape *source_of(const Scene *scene, const keel_shape *shape) {
    assert_int_equal(shape->kind, SCENE_SHAPE_SOURCE);
    assert_true(shape->geometry < scene->shape_count);
    return &scene->shapes[shape->geometry];
}

static void equal_shapes_are_deduplicated(void **state) {
    (void)state;
    Scene *scene = load("{'bodies': [\n{'shape': " TETRAHEDRON "},\n{'shape': " TETRAHEDRON "},\n"
                        "{'shape': {'compound': [{'shape': " TETRAHEDRON ", 'position': [1, 2, 3], 'density': 2}]}},\n"
                        "{'shape': {'compound': [{'shape': " TETRAHEDRON ", 'position': [1, 2, 3], 'density': 2}]}},\n"
                        "{'shape': {'compound': [{'shape': " TETRAHEDRON ", 'position': [1, 2, 4], 'density': 2}]}}]}");
    assert_int_equal(scene->shape_count, 3);
    const SceneShape *hull = source_of(scene, &scene->bodies[0].shape);
    const SceneShape *compound = source_of(scene, &scene->bodies[2].shape);
    assert_ptr_equal(source_of(scene, &scene->bodies[1].shape), hull);
    assert_ptr_equal(source_of(scene, &scene->bodies[3].shape), compound);
    assert_ptr_equal(source_of(scene, &compound->parts[0].shape), hull);
    assert_true(hull->kind == SCENE_HULL && hull->point_count == 4 && hull->points[3].z == 1);
    assert_true(compound->parts[0].position.z == 3 && compound->parts[0].density == 2);
    assert_contains(hull->place, "scene.json:2: bodies[0].shape.hull");
    assert_contains(compound->place, "scene.json:4: bodies[2].shape.compound");
    scene_free(scene);
}

static void static_shapes_keep_their_source_data(void **state) {
    (void)state;
    const char *model = scratch_file("rock.glb", "");
    Scene *scene = load("{'bodies': [{'type': 'static', 'shape': {'mesh': 'rock.glb'}},"
                        "{'shape': {'hull': {'model': 'rock.glb', 'scale': 2}}},"
                        "{'type': 'static', 'shape': {'mesh': {'vertices': [[0, 0, 0], [1, 0, 0], [0, 0, 1]],"
                        " 'triangles': [[0, 2, 1]]}}},"
                        "{'type': 'static', 'shape': {'height_field': {'heights': [[1, 2, 3], [4, 5, 6]],"
                        " 'spacing': [2, 3]}}},"
                        "{'shape': {'compound': {'model': 'rock.glb', 'scale': 2}}},"
                        "{'shape': {'cylinder': {'radius': 0.3, 'height': 0.1}}}]}");
    const SceneShape *shapes = scene->shapes;
    assert_int_equal(scene->shape_count, 5);
    assert_true(shapes[4].kind == SCENE_COMPOUND && shapes[4].scale == 2);
    assert_string_equal(shapes[4].model, model);
    keel_shape cylinder = keel_cylinder(0.3F, 0.1F);
    assert_memory_equal(&scene->bodies[5].shape, &cylinder, sizeof cylinder);
    assert_string_equal(shapes[0].model, model);
    assert_true(shapes[0].kind == SCENE_MESH && shapes[0].scale == 1);
    assert_true(shapes[1].kind == SCENE_HULL && shapes[1].scale == 2);
    assert_true(shapes[2].point_count == 3 && shapes[2].triangle_count == 1 && shapes[2].indices[1] == 2);
    assert_true(shapes[3].columns == 3 && shapes[3].rows == 2 && shapes[3].heights[3] == 4);
    assert_true(shapes[3].spacing[0] == 2 && shapes[3].spacing[1] == 3);
    scene_free(scene);
}

static void two_dimensions_have_their_own_forms(void **state) {
    (void)state;
    Scene *scene = load("{'dimensions': 2, 'bodies': [{'shape': {'polygon': [[0, 0], [1, 0], [0, 2]]},"
                        " 'pushes': [{'at': 0, 'torque': 5}]},"
                        "{'type': 'static', 'shape': {'chain': {'points': [[0, 0], [1, 0], [0, 2]], 'loop': true}}},"
                        "{'type': 'static', 'shape': {'chain': [[0, 0], [1, 0], [0, 2]]}}],"
                        "'characters': [{'input': [{'at': 0, 'move': -1}, {'at': 1, 'move': [0.5, 1]}]}]}");
    assert_int_equal(scene->shape_count, 3);
    assert_true(scene->shapes[0].points[2].y == 2 && scene->shapes[1].loop && !scene->shapes[2].loop);
    assert_near(scene->pushes[0].torque.z, 5, 0);
    const SceneCharacter *hero = scene->characters;
    assert_near(hero->def.heading, M_PI / 2, 1e-6);
    assert_true(hero->inputs[0].input.move.x == -1 && hero->inputs[1].input.move.x == 0.5F);
    assert_near(hero->inputs[1].input.move.z, 0, 0);
    scene_free(scene);
}

#define LAYERED_BODIES                                                                                                 \
    "'bodies': [{" BALL ", 'layers': 'a', 'collides_with': ['default', 'b']}, {" BALL ", 'layers': ['b', 'a']}]}"

static void layers_take_bits_by_list_or_by_first_use(void **state) {
    (void)state;
    const Warnings *warnings = warnings_collect();
    static const struct {
        const char *text;
        uint32_t a, b;
    } cases[] = {{"{" LAYERED_BODIES, 2, 4},
                 {"{'layers': ['spare', 'b', 'a'], " LAYERED_BODIES, 8, 4},
                 {"{'layers': ['default', 'b', 'a'], " LAYERED_BODIES, 4, 2}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        Scene *scene = load(cases[i].text);
        assert_int_equal(scene->bodies[0].layers, cases[i].a);
        assert_int_equal(scene->bodies[0].collides_with, 1 | cases[i].b);
        assert_int_equal(scene->bodies[1].layers, cases[i].a | cases[i].b);
        assert_int_equal(scene->bodies[1].collides_with, KEEL_ALL_LAYERS);
        scene_free(scene);
    }
    assert_int_equal(warnings->count, 0);
    scene_free(load("{'bodies': [\n{" BALL ", 'collides_with': ['enemys']},\n{" BALL ", 'layers': 'enemy'}]}"));
    assert_contains(warnings->text, "scene.json:2: bodies[0].collides_with[0]: no body is in the layer \"enemys\"; the "
                                    "nearest known one is \"enemy\"");
}

#define TWO_BODIES                                                                                                     \
    "{'bodies': [{'name': 'door', " BALL ", 'position': [1, 0, 0]}, {'name': 'post', " BALL                            \
    ", 'position': [0, 2, 0]},"                                                                                        \
    "{'name': 'wall', 'type': 'static', " BALL "}],\n"

static void joints_take_degrees_and_default_their_anchors(void **state) {
    (void)state;
    Scene *scene = load(TWO_BODIES "'joints': [{'name': 'h', 'type': 'hinge', 'bodies': ['door', 'post'],"
                                   " 'limits': [-90, 45], 'motor': {'speed': 180, 'force': 7}, 'collide': true},"
                                   "{'type': 'slider', 'bodies': ['door', null], 'limits': [null, 2],"
                                   " 'motor': {'speed': 3, 'force': 1}, 'break_force': 8, 'break_torque': 9},"
                                   "{'type': 'spring', 'bodies': ['door', 'post']},"
                                   "{'type': 'distance', 'bodies': ['door', null], 'anchor_b': [0, 0, 5]},"
                                   "{'type': 'ball', 'bodies': [null, 'post'], 'cone': 30, 'spring': {'hertz': 4}}]}");
    const keel_joint_def *hinge = &scene->joints[0].def, *slider = &scene->joints[1].def;
    const keel_joint_def *spring = &scene->joints[2].def, *rod = &scene->joints[3].def, *ball = &scene->joints[4].def;
    assert_true(hinge->type == KEEL_HINGE && hinge->anchor.y == 2 && hinge->motor_force == 7 && hinge->collide);
    assert_near(hinge->lower, -M_PI / 2, 1e-6);
    assert_near(hinge->upper, M_PI / 4, 1e-6);
    assert_near(hinge->motor_speed, M_PI, 1e-6);
    assert_true(slider->lower == -KEEL_NO_LIMIT && slider->upper == 2 && slider->motor_speed == 3);
    assert_true(slider->anchor.x == 1 && slider->break_force == 8 && slider->break_torque == 9);
    assert_true(scene->joints[1].bodies[0] == SCENE_NO_BODY && scene->joints[1].bodies[1] == 0);
    assert_true(spring->type == KEEL_DISTANCE && spring->spring_hertz > 0);
    assert_true(spring->anchor.x == 1 && spring->anchor_b.y == 2);
    assert_true(rod->spring_hertz == 0 && rod->anchor.z == 5 && rod->anchor_b.x == 1);
    assert_near(ball->cone, M_PI / 6, 1e-6);
    assert_near(ball->spring_hertz, 4, 0);
    scene_free(scene);
}

#define SHAPE(shape) "{'bodies': [\n{'type': 'static', 'shape': " shape "}]}"
#define BODY(keys) "{'bodies': [{" BALL ",\n" keys "}]}"
#define JOINT(type, keys) TWO_BODIES "'joints': [{'type': '" type "', " keys "}]}"
#define HINGE(keys) JOINT("hinge", "'bodies': ['door', 'post'], " keys)
#define QUERY(keys) TWO_BODIES "'queries': [{" keys "}]}"

static void errors_name_the_file_line_key_and_cause(void **state) {
    (void)state;
    static const char *const cases[][2] = {
        {SHAPE("{'hull': [[0, 0]]}"), "bodies[0].shape.hull[0]: must be a list of 3 numbers"},
        {SHAPE("{'hull': {'model': 'absent.glb'}}"), "bodies[0].shape.hull.model: there is no file"},
        {SHAPE("{'polygon': []}"), "bodies[0].shape.polygon: a polygon needs two dimensions"},
        {SHAPE("{'chain': []}"), "bodies[0].shape.chain: a chain needs two dimensions"},
        {SHAPE("{'mesh': {'vertices': [[0, 0, 0]], 'triangles': [[0, 0, 1]]}}"),
         "bodies[0].shape.mesh.triangles[0][2]: there is no vertex 1"},
        {SHAPE("{'height_field': {'heights': [[0, 0], [0]]}}"),
         "bodies[0].shape.height_field.heights[1]: must have 2 heights"},
        {SHAPE("{'compound': []}"), "bodies[0].shape.compound: needs at least one part"},
        {SHAPE("{'compound': [{'shape': {'sphere': 0}}]}"), "bodies[0].shape.compound[0].shape: a sphere's radius"},
        {"{'bodies': [\n{'shape': {'compound': [{'shape': {'height_field': {'heights': [[0, 0], [0, 0]]}}}]}}]}",
         "bodies[0].shape: a mesh, height field or chain cannot move"},
        {BODY("'water': {}"), "bodies[0].water: water must be a box"},
        {SHAPE("{'box': [1, 1, 1]}, 'density': 1, 'water': {'density': 0}"), "bodies[0].water.density: must be from"},
        {BODY("'linear_damping': -1"), "bodies[0].linear_damping: must be from"},
        {BODY("'layers': 3"), "bodies[0].layers: must be a layer's name"},
        {"{'layers': ['enemy'], 'bodies': [\n{" BALL ", 'layers': ['enmy']}]}",
         "bodies[0].layers[0]: the scene's \"layers\" has no \"enmy\"; the nearest is \"enemy\""},
        {"{'layers': ['a',\n'default']}", "layers[1]: \"default\" already has bit 0"},
        {BODY("'add_at': 2, 'remove_at': 1"), "bodies[0].remove_at: must be after"},
        {BODY("'pushes': [{'at': 1}]"), "bodies[0].pushes[0]: needs one of the keys"},
        {BODY("'pushes': [{'at': 1, 'impulse': [1, 0, 0], 'until': 2}]"), "bodies[0].pushes[0].until: an impulse"},
        {BODY("'pushes': [{'at': 1, 'force': [1, 0, 0], 'until': 1}]"), "bodies[0].pushes[0].until: must be after"},
        {JOINT("weld", "'bodies': ['door', 'pots']"),
         "joints[0].bodies[1]: no body is named \"pots\"; the nearest is \"post\""},
        {JOINT("weld", "'bodies': ['door']"), "joints[0].bodies: must be a list of two"},
        {JOINT("weld", "'bodies': ['door', 'door']"), "joints[0].bodies: a body cannot be joined to itself"},
        {JOINT("weld", "'bodies': ['wall', null]"), "joints[0].bodies: one of a joint's bodies must be dynamic"},
        {JOINT("spring", "'bodies': ['door', null]"), "joints[0]: needs the key \"anchor_b\""},
        {HINGE("'limits': [10, -10]"), "joints[0].limits: the upper one must not be below"},
        {HINGE("'spring': {'hertz': -1}"), "joints[0].spring.hertz: must be from"},
        {HINGE("'motor': {'force': -1}"), "joints[0].motor.force: must be from"},
        {QUERY("'name': 'q'"), "queries[0]: needs exactly one of the keys"},
        {QUERY("'ray': {'from': [0, 0, 0]}"), "queries[0].ray: needs the key \"to\""},
        {QUERY("'overlap': {'shape': {'compound': [{" BALL "}]}}"), "queries[0].overlap.shape: must be a box"},
        {QUERY("'overlap': {" BALL "}, 'ignore': 'dor'"), "queries[0].ignore: no body is named \"dor\""},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        assert_null(try_load(cases[i][0]));
        assert_contains(keel_last_error(), "scene.json:2: ");
        assert_contains(keel_last_error(), cases[i][1]);
    }
}

static void ignored_keys_get_warnings(void **state) {
    (void)state;
    const Warnings *warnings = warnings_collect();
    scene_free(load(HINGE("'cone': 30")));
    scene_free(load(BODY("'type': 'static', 'pushes': [{'at': 0, 'force': [1, 0, 0]}]")));
    assert_contains(warnings->text, "joints[0].cone: this type of joint has no \"cone\"");
    assert_contains(warnings->text, "bodies[0].pushes: only a dynamic body can be pushed");
}

static void scenes_and_the_validator_accept_exactly_the_listed_joint_types(void **state) {
    (void)state;
    for (int type = 1; type < JOINT_DEF_TYPE_END; type++) {
        assert_non_null(JOINT_DEF_TYPES[type].name);
        char *text = text_format(JOINT("%s", "'bodies': ['door', 'post']"), JOINT_DEF_TYPES[type].name);
        Scene *scene = load(text);
        assert_int_equal(scene->joints[0].def.type, type);
        scene_free(scene);
        free(text);
    }
    keel_joint_def def = KEEL_JOINT_DEFAULTS;
    assert_false(joint_def_check(&def));
    def.type = (keel_joint_type)JOINT_DEF_TYPE_END;
    assert_false(joint_def_check(&def));
    assert_contains(keel_last_error(), "type: must be weld, distance, hinge, slider");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(equal_shapes_are_deduplicated),
        cmocka_unit_test(static_shapes_keep_their_source_data),
        cmocka_unit_test(two_dimensions_have_their_own_forms),
        cmocka_unit_test(layers_take_bits_by_list_or_by_first_use),
        cmocka_unit_test(joints_take_degrees_and_default_their_anchors),
        cmocka_unit_test(errors_name_the_file_line_key_and_cause),
        cmocka_unit_test(ignored_keys_get_warnings),
        cmocka_unit_test(scenes_and_the_validator_accept_exactly_the_listed_joint_types),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

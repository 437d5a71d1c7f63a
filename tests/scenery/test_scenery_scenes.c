// The scene keys for models, props, lights, the sky and the camera, and what saves make of their edits.
#include "animation/affine.h"
#include "camera/camera.h"
#include "io/file.h"
#include "platform/platform.h"
#include "session/level.h"
#include "tests/base/warnings.h"
#include "tests/scenery/kit.h"

#include <stdio.h>
#include <string.h>

// Single quotes stand for double ones.
static const char *write_scene(const char *name, const char *text) {
    char *copy = text_copy(text);
    for (char *quote = copy; (quote = strchr(quote, '\''));) {
        *quote = '"';
    }
    const char *path = scratch_file(name, copy);
    free(copy);
    return path;
}

static keel_world *load(const char *name, const char *text) {
    keel_world *world = keel_world_load(write_scene(name, text), NULL);
    assert_ok(world);
    return world;
}

static keel_prop_def prop_named(const keel_world *world, const char *name) {
    keel_prop_def def = KEEL_PROP_DEFAULTS;
    assert_ok(keel_prop_get_def(world, keel_prop_find(world, name), &def));
    return def;
}

static keel_sky sky_of(const keel_world *world) {
    keel_sky sky = KEEL_SKY_DEFAULTS;
    assert_ok(keel_world_get_sky(world, &sky));
    return sky;
}

static void every_key_is_read(void **state) {
    (void)state;
    write_kit("kit.gltf");
    scratch_file("lava.frag", "\n");
    scratch_file("sky.hdr", "#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y 1 +X 2\n\x80\x40\x20\x82\x80\x80\x80\x81");
    keel_world *world = load(
        "all.json",
        "{'camera': {'position': [0, 2, 6], 'look_at': [0, 1, 0], 'up': [1, 0, 0], 'fov': 60, 'orthographic': 9,"
        "   'near_plane': 0.5, 'far_plane': 50},"
        " 'sky': {'sun': {'direction': [-1, -2, -1], 'color': '#fff4e0', 'intensity': 2}, 'color': '#000000',"
        "   'ambient': {'color': '#405060', 'intensity': 3}, 'fog': {'color': '#010203', 'density': 0.25},"
        "   'picture': {'file': 'sky.hdr', 'intensity': 4, 'rotation': 90}, 'exposure': 5, 'bloom': 0.5,"
        "   'ambient_occlusion': 0.75},"
        " 'lights': [{'name': 'beam', 'type': 'spot', 'body': 'barrel', 'position': [0, 2, 0], 'direction': [1, 0, 0],"
        "   'color': '#ffb060', 'intensity': 30, 'range': 6, 'inner_angle': 30, 'outer_angle': 60, 'flicker': 0.5,"
        "   'shadows': true}, {'positions': [[1, 0, 0], [2, 0, 0]]}],"
        " 'props': [{'name': 'door', 'model': 'kit.gltf', 'part': 'door', 'parts': {'knob': '#ff0000'},"
        "   'position': [1, 2, 3], 'rotation': [0, 90, 0], 'scale': 2, 'tint': '#10203040', 'visible': false,"
        "   'shadows': false, 'lights': false,"
        "   'shader': {'file': 'lava.frag', 'material': 'stone', 'parameters': [1, 2]}},"
        "  {'model': 'kit.gltf', 'part': 'knob', 'scale': [1, 2, 3], 'positions': [[0, 0, 0], [1, 0, 0]]}],"
        " 'bodies': [{'name': 'barrel', 'model': 'kit.gltf', 'shape': 'hull', 'color': '#808080', 'position': [0, 0, "
        "50]},"
        "  {'name': 'car', 'model': {'model': 'kit.gltf', 'part': 'wall'}, 'shape': {'box': [2, 1, 4]},"
        "   'position': [0, 0, 100], 'props': [{'model': 'kit.gltf', 'part': 'knob'}], 'lights': [{}]},"
        "  {'type': 'static', 'model': {'model': 'kit.gltf', 'scale': 2, 'lights': false, 'parts': {'door': false}},"
        "   'shape': 'mesh'},"
        "  {'shape': {'hull': 'kit.gltf'}, 'position': [0, 0, 150]},"
        "  {'shape': {'hull': 'kit.gltf'}, 'position': [0, 0, 200], 'look': 'plain'},"
        "  {'model': 'kit.gltf', 'shape': 'box', 'position': [0, 0, 250], 'visible': false}]}");
    keel_prop_def door = prop_named(world, "door");
    uint32_t tint = 0;
    assert_ok(keel_prop_get_part(world, keel_prop_find(world, "door"), "knob", NULL, &tint));
    assert_true(tint == 0xff0000ff && door.tint == 0x10203040 && !door.visible && !door.shadows && !door.lights);
    assert_true(door.position.z == 3 && door.scale.y == 2 && door.parameters[1] == 2 && door.parameters[2] == 0);
    assert_near(door.rotation.y, sqrt(0.5), 1e-6);
    assert_contains(door.shader, "/lava.frag");
    assert_true(!strcmp(door.part, "door") && !strcmp(door.shader_material, "stone"));
    keel_body barrel = keel_body_find(world, "barrel");
    assert_ok(keel_prop_get_def(world, keel_body_model(world, barrel), &door) && door.tint == 0x808080ff);
    keel_light_def beam = KEEL_LIGHT_DEFAULTS;
    assert_ok(keel_light_get_def(world, keel_light_find(world, "beam"), &beam));
    assert_true(beam.type == KEEL_LIGHT_SPOT && beam.parent.body.id == barrel.id && beam.position.y == 2);
    assert_true(beam.direction.x == 1 && beam.color == 0xffb060ff && beam.intensity == 30 && beam.range == 6);
    assert_true(beam.flicker == 0.5F && beam.shadows);
    assert_vector(((vec3s){{beam.inner_angle, beam.outer_angle, 0}}), GLM_PIf / 6, GLM_PIf / 3, 0);
    keel_sky sky = sky_of(world);
    assert_true(sky.color == 0x000000ff && sky.sun_color == 0xfff4e0ff && sky.ambient == 0x405060ff);
    assert_true(sky.sun_direction.y == -2 && sky.sun_intensity == 2 && sky.ambient_intensity == 3);
    assert_true(sky.fog_color == 0x010203ff && sky.fog_density == 0.25F && sky.picture_intensity == 4);
    assert_true(sky.exposure == 5 && sky.bloom == 0.5F && sky.ambient_occlusion == 0.75F);
    assert_near(sky.picture_rotation, GLM_PI_2, 1e-6);

    Capture *capture = capture_create();
    const Snapshot *snapshot = take_snapshot(capture, world);
    assert_vector(vec3_load(snapshot->sky.picture->pixels), 2, 1, 0.5F);
    assert_true(keel_prop_list(world, NULL, 0) == 9 && count_props(snapshot) == 7 && count_drawn_shapes(snapshot) == 1);
    assert_int_equal(snapshot->light_count, 4 + 2);
    Camera camera = camera_start(snapshot);
    assert_vector(vec3_from_keel(camera_eye(&camera)), 0, 2, 6);
    assert_vector(((vec3s){{camera.field_of_view, camera.orthographic, camera.near_plane}}), GLM_PIf / 3, 9, 0.5F);
    assert_near(height_at(world, 6, 1), 6, 0.01);
    assert_near(height_at(world, 3, 5), -1, 0);
    capture_destroy(capture);
    keel_world_destroy(world);
}

static void a_whole_level_brings_its_instances_lights_sun_and_collision(void **state) {
    (void)state;
    write_kit("kit.gltf");
    keel_world *world = load("level.json", "{'bodies': [{'type': 'static', 'model': 'kit.gltf', 'shape': 'mesh',"
                                           " 'position': [10, 0, 0], 'rotation': [0, 0, 90]}]}");
    Capture *capture = capture_create();
    InterpolatedSnapshot now = interpolated_at(take_snapshot(capture, world));
    assert_true(now.current->light_count == 1 && now.current->prop_count == 0 && count_props(now.current) == 1);
    SnapshotLight lamp = interpolated_light(&now, 0);
    assert_vector(vec3_from_keel(lamp.position), 6, 2, 0);
    assert_true(lamp.intensity == 20 && lamp.color[1] == 0.5F && lamp.range > 10);
    assert_vector(vec3_from_keel(now.current->sky.settings.sun_direction), 1, 0, 0);
    assert_int_equal(now.current->sky.settings.sun_color, 0xffff00ff);
    assert_near(height_at(world, 9.5F, -0.5F), 1, 0.01);
    capture_destroy(capture);
    keel_world_destroy(world);
}

// Blender writes 2174 candela for a lamp of 40 W, which it draws as 40 / 4 pi.
static void lights_in_blenders_units_are_scaled_back(void **state) {
    (void)state;
    char *text = file_read(write_kit("kit.gltf"), NULL), *number = strstr(text, "20, ");
    char *brighter = text_format("%.*s2174%s", (int)(number - text), text, number + 2);
    scratch_file("bright.gltf", brighter);
    keel_world *world = load(
        "level.json",
        "{'props': [{'model': 'bright.gltf'}, {'model': 'bright.gltf', 'light_scale': 2, 'light_shadows': true}]}");
    Capture *capture = capture_create();
    const Snapshot *snapshot = take_snapshot(capture, world);
    assert_near(snapshot->lights[0].intensity, 40 / (4 * GLM_PI), 0.001);
    assert_near(snapshot->lights[1].intensity, 4348, 0);
    assert_true(!snapshot->lights[0].casts_shadows && snapshot->lights[1].casts_shadows);
    capture_destroy(capture);
    keel_world_destroy(world);
    free(brighter);
    free(text);
}

static void props_and_worn_models_take_morph_weights(void **state) {
    (void)state;
    char *face = file_read(KEEL_SOURCE_DIR "/tests/animation/face.gltf", NULL);
    scratch_file("face.gltf", face);
    free(face);
    keel_world *world =
        load("faces.json", "{'props': [{'name': 'mask', 'model': 'face.gltf', 'morphs': {'smile': 1, 'bulge': -2}}],"
                           " 'bodies': [{'name': 'late', 'shape': {'sphere': 1}, 'add_at': 0.02,"
                           "   'model': {'model': 'face.gltf', 'morphs': {'frown': 0.75}}}]}");
    float smile = 0, bulge = 0, frown = 0;
    keel_prop mask = keel_prop_find(world, "mask");
    assert_ok(keel_prop_get_morph(world, mask, "smile", &smile) && keel_prop_get_morph(world, mask, "bulge", &bulge));
    for (int tick = 0; tick < 3; tick++) {
        assert_ok(keel_world_step(world));
    }
    assert_ok(keel_prop_get_morph(world, keel_body_model(world, keel_body_find(world, "late")), "frown", &frown));
    assert_true(smile == 1 && bulge == -2 && frown == 0.75F);
    keel_world_destroy(world);
    assert_null(
        keel_world_load(write_scene("bad.json", "{'props': [{'model': 'face.gltf', 'morphs': {'smiel': 1}}]}"), NULL));
    assert_contains(keel_last_error(), "bad.json: props[0]");
    assert_contains(keel_last_error(), "\"smile\"");
}

static void errors_name_the_file_the_place_and_the_cause(void **state) {
    (void)state;
    write_kit("kit.gltf");
    scratch_file("broken.glb", "glTF, but no more than that");
    static const char *const cases[][2] = {
        {"{'props': [{}]}", "props[0]"},
        {"{'props': [{'model': 'gone.glb'}]}", "props[0].model"},
        {"{'props': [{'model': 'kit.gltf'}, {'model': 'broken.glb'}]}", "props[1]"},
        {"{'props': [{'model': 'kit.gltf', 'scale': 0}]}", "props[0].scale: must not be 0"},
        {"{'props': [{'model': 'kit.gltf', 'bone': 'hand'}]}", "props[0].bone: only a character"},
        {"{'props': [{'model': 'kit.gltf', 'body': 'cart'}]}", "no body is named \"cart\""},
        {"{'props': [{'model': 'kit.gltf', 'character': 0}]}", "there is no character 0"},
        {"{'props': [{'model': 'kit.gltf', 'morphs': {'smile': 1e9}}]}", "props[0].morphs.smile"},
        {"{'bodies': [{'model': 'kit.gltf'}]}", "bodies[0]: needs the key \"shape\": \"box\""},
        {"{'bodies': [{'shape': 'hull'}]}", "needs the body to have a \"model\""},
        {"{'bodies': [{'model': 'kit.gltf', 'shape': 'mesh'}]}", "cannot move"},
        {"{'bodies': [{'model': 'kit.gltf', 'shape': 'hul'}]}", "\"hull\""},
        {"{'bodies': [{'model': 'broken.glb', 'shape': 'hull'}]}", "broken.glb"},
        {"{'lights': [{'type': 'sun'}]}", "lights[0].type"},
        {"{'lights': [{'intensity': -1}]}", "lights[0].intensity"},
        {"{'lights': [{'outer_angle': 120}]}", "not 120 degrees"},
        {"{'sky': {'sun': {'direction': [0, 0, 0]}}}", "sky.sun.direction: must not be zero"},
        {"{'sky': {'exposure': 0}}", "sky.exposure"},
        {"{'camera': {'position': [0, 0, 0]}}", "look_at"},
        {"{'camera': {'fov': 180}}", "camera.fov"},
        {"{'camera': {'near_plane': 5, 'far_plane': 2}}", "camera.far_plane"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        assert_null(level_load(write_scene("bad.json", cases[i][0]), NULL));
        assert_contains(keel_last_error(), "bad.json");
        assert_contains(keel_last_error(), cases[i][1]);
    }
}

static void a_key_that_does_nothing_gets_a_warning_that_says_what_to_write(void **state) {
    (void)state;
    write_kit("kit.gltf");
    static const char *const cases[][2] = {
        {"{'fog': {}}", "fog: unknown key \"fog\" is ignored; it goes inside \"sky\""},
        {"{'bodies': [{'model': 'kit.gltf', 'shape': 'hull', 'scale': 2}]}", "inside a body's \"model\""},
        {"{'bodies': [{'shape': {'sphere': 1}, 'pat': 2}]}", "the nearest known one is \"path\""},
        {"{'props': [{'model': 'kit.gltf', 'color': '#ff0000'}]}", "the key is \"tint\""},
        {"{'props': [{'model': 'kit.gltf', 'position': [0, 0, 0], 'positions': []}]}", "position: it is ignored"},
        {"{'lights': [{'direction': [1, 0, 0]}]}", "lights[0]: it shines all round"},
        {"{'camera': {'position': [1, 0, 0], 'target': [0, 1, 0]}}", "aimed by \"look_at\""},
        {"{'emitters': [{'type': 'fire'}]}", "the key is \"preset\""},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const Warnings *warnings = warnings_collect();
        Scene *scene = level_load(write_scene("slip.json", cases[i][0]), NULL);
        assert_ok(scene);
        assert_int_equal(warnings->count, 1);
        assert_contains(warnings->text, cases[i][1]);
        scene_free(scene);
    }
}

// A flat disc, whose hull has too many vertices as well. The smallest is as thin as a hull can be.
static void a_hull_fits_a_flat_or_detailed_model_with_no_complaint(void **state) {
    (void)state;
    enum { CORNERS = 100 };
    char text[CORNERS * 64];
    int length = 0;
    for (int i = 0; i < CORNERS; i++) {
        double angle = 2 * GLM_PI * i / CORNERS;
        length += snprintf(text + length, 40, "v %f 1 %f\n", sin(angle), cos(angle));
    }
    for (int i = 2; i < CORNERS; i++) {
        length += snprintf(text + length, 24, "f 1 %d %d\n", i, i + 1);
    }
    scratch_file("disc.obj", text);
    const Warnings *warnings = warnings_collect();
    keel_world *world = load(
        "discs.json", "{'bodies': [{'type': 'static', 'model': 'disc.obj', 'shape': 'hull'},"
                      " {'model': {'model': 'disc.obj', 'scale': 0.03}, 'shape': 'compound', 'position': [5, 0, 0]}]}");
    assert_string_equal(warnings->text, "");
    assert_near(height_at(world, 0.6F, 0.6F), 1, 0.01);
    assert_near(height_at(world, 0.8F, 0.8F), -1, 0);
    assert_near(height_at(world, 5, 0), 0.03, 0.002);
    keel_world_destroy(world);
}

static void a_level_watches_the_files_of_its_props(void **state) {
    (void)state;
    const char *kit = write_kit("kit.gltf");
    TextList files = {0};
    Scene *scene = level_load_listing_files(
        write_scene("one.json", "{'props': [{'model': 'kit.gltf'}], 'emitters': [{'picture': 'puff.png'}]}"), NULL,
        &files, &files);
    assert_ok(scene && text_list_has(&files, kit) && text_list_has(&files, scratch_path("cube.bin")));
    assert_true(text_list_has(&files, scratch_path("puff.png")));
    text_list_free(&files);
    scene_free(scene);
}

#define BODIES                                                                                                         \
    "'bodies': [{'name': 'crate', 'shape': {'box': [1, 1, 1]}},"                                                       \
    " {'name': 'late', 'model': 'kit.gltf', 'shape': 'hull', 'position': [20, 0, 0], 'add_at': 0.1, 'lights': [{}]}]"

static void a_save_travels_and_takes_the_scenes_edits(void **state) {
    (void)state;
    write_kit("kit.gltf");
    const char *deleted = write_kit("old.gltf");
    keel_world *world =
        load("game.json", "{" BODIES ", 'sky': {'sun': null}, 'camera': {'fov': 30}, 'lights': [{}],"
                          " 'props': [{'name': 'flag', 'model': 'kit.gltf'}, {'name': 'old', 'model': 'old.gltf'},"
                          " {'name': 'sign', 'model': 'kit.gltf'}, {'name': 'coin', 'model': 'kit.gltf'}]}");
    keel_prop sign = keel_prop_find(world, "sign");
    assert_ok(keel_prop_set_tint(world, keel_prop_find(world, "flag"), 0x0000ffff) &&
              keel_prop_remove(world, keel_prop_find(world, "coin")) &&
              keel_world_look_at(world, (keel_vec3){1, 2, 3}, (keel_vec3){0}));
    size_t sizes[2];
    void *saves[2];
    for (int i = 0; i < 2; i++) {
        for (int tick = 0; tick < 5; tick++) {
            assert_ok(keel_world_step(world));
        }
        saves[i] = keel_world_save(world, &sizes[i]);
        assert_ok(saves[i]);
        assert_true(keel_prop_list(world, NULL, 0) == 3U + i && keel_light_list(world, NULL, 0) == 1U + i);
    }
    uint64_t hash = hash_of(world);
    assert_ok(keel_world_restore(world, saves[0], sizes[0]));
    for (int tick = 0; tick < 5; tick++) {
        assert_ok(keel_world_step(world));
    }
    assert_int_equal(hash_of(world), hash);
    keel_world_destroy(world);

    assert_ok(platform_make_folder(scratch_path("moved")) && remove(deleted) == 0);
    assert_ok(rename(scratch_path("kit.gltf"), scratch_path("moved/kit.gltf")) == 0 &&
              rename(scratch_path("cube.bin"), scratch_path("moved/cube.bin")) == 0);
    world =
        load("moved/game.json",
             "{" BODIES ", 'sky': {'color': '#102030'}, 'camera': {'fov': 30},"
             " 'props': [{'name': 'new', 'model': 'kit.gltf', 'body': 'late'}, {'name': 'coin', 'model': 'kit.gltf'},"
             " {'name': 'sign', 'model': 'kit.gltf', 'scale': 3}, {'name': 'flag', 'model': 'kit.gltf'}]}");
    assert_ok(keel_world_restore(world, saves[1], sizes[1]));
    // What play changed stays, unless the scene has changed that thing too.
    assert_true(prop_named(world, "flag").tint == 0x0000ffff && !keel_prop_find(world, "coin").id);
    assert_true(prop_named(world, "sign").scale.x == 3 && keel_prop_find(world, "sign").id == sign.id);
    assert_int_equal(prop_named(world, "new").parent.body.id, keel_body_find(world, "late").id);
    assert_contains(prop_named(world, "flag").model, "/moved/kit.gltf");
    assert_true(keel_prop_list(world, NULL, 0) == 4 && keel_light_list(world, NULL, 0) == 1);
    keel_camera camera = KEEL_CAMERA_DEFAULTS;
    assert_ok(keel_world_get_camera(world, &camera) && camera.placed && camera.position.z == 3);
    assert_true(sky_of(world).color == 0x102030ff && sky_of(world).sun_intensity == 1);
    free(saves[0]);
    free(saves[1]);
    keel_world_destroy(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_key_is_read),
        cmocka_unit_test(a_whole_level_brings_its_instances_lights_sun_and_collision),
        cmocka_unit_test(lights_in_blenders_units_are_scaled_back),
        cmocka_unit_test(props_and_worn_models_take_morph_weights),
        cmocka_unit_test(errors_name_the_file_the_place_and_the_cause),
        cmocka_unit_test(a_key_that_does_nothing_gets_a_warning_that_says_what_to_write),
        cmocka_unit_test(a_hull_fits_a_flat_or_detailed_model_with_no_complaint),
        cmocka_unit_test(a_level_watches_the_files_of_its_props),
        cmocka_unit_test(a_save_travels_and_takes_the_scenes_edits),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

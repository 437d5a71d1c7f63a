// Models that nothing uses leave the saves and then memory, and no figure, character or snapshot notices.
#include "character/character_system_internal.h"
#include "io/file.h"
#include "platform/platform.h"
#include "tests/support/testing.h"
#include "world/capture.h"
#include "world/world_internal.h"

#include <malloc.h>
#include <string.h>

static keel_world *open_world(void) {
    keel_world_def def = KEEL_WORLD_DEFAULTS;
    def.dimensions = 2;
    keel_world *world = keel_world_create(&def);
    assert_ok(world);
    return world;
}

// A character file of the hero, under a name of its own. The path lasts until the next call.
static const char *write_model(uint32_t number) {
    static char path[4096];
    char name[32], *hero = platform_asset_path("characters/hero.glb");
    char *text = text_format("{\"model\": \"%s\", \"actions\": {\"greet\": \"wave\"}}", hero);
    snprintf(name, sizeof name, "model%u.json", number);
    snprintf(path, sizeof path, "%s", scratch_path(name));
    assert_ok(file_write(path, text, strlen(text)));
    free(hero);
    free(text);
    return path;
}

static keel_figure add_figure(keel_world *world, const char *model, const char *clip_name) {
    keel_figure_def def = KEEL_FIGURE_DEFAULTS;
    def.model = model;
    keel_figure figure = keel_figure_add(world, &def);
    keel_clip clip = KEEL_CLIP_DEFAULTS;
    clip.name = clip_name;
    clip.start = 0.1F;
    assert_ok(figure.id && keel_figure_play(world, figure, 0, &clip));
    return figure;
}

static keel_character add_character(keel_world *world, const char *model, float x) {
    keel_character_def def = KEEL_CHARACTER_DEFAULTS;
    def.model = model;
    def.position.x = x;
    keel_character character = keel_character_add(world, &def);
    assert_ok(character.id);
    return character;
}

// Shows each model for a tick, and then deletes its file.
static void stream(keel_world *world, uint32_t first, uint32_t count) {
    for (uint32_t i = first; i < first + count; i++) {
        const char *path = write_model(i);
        keel_figure figure = add_figure(world, path, "walk");
        assert_ok(keel_world_step(world) && keel_figure_remove(world, figure) && remove(path) == 0);
    }
}

static size_t copy_by_save(keel_world *from, keel_world *to) {
    size_t size = 0;
    void *save = keel_world_save(from, &size);
    assert_ok(save && keel_world_restore(to, save, size));
    free(save);
    return size;
}

static size_t heap_size(void) {
    struct mallinfo2 heap = mallinfo2();
    return heap.uordblks + heap.hblkhd;
}

static void streaming_models_is_flat(void **state) {
    (void)state;
    keel_world *world = open_world(), *other = open_world();
    stream(world, 0, MAX_IDLE_ASSETS + 4);
    size_t save = copy_by_save(world, other), heap = heap_size();
    stream(world, 100, 10);
    assert_int_equal(copy_by_save(world, other), save);
    assert_in_range(heap_size(), 0, heap + (256 << 10));
    keel_world_destroy(world);
    keel_world_destroy(other);
}

static void a_respawn_reads_no_file(void **state) {
    (void)state;
    keel_world *world = open_world();
    const char *path = write_model(0);
    keel_figure figure = add_figure(world, path, "walk");
    assert_int_equal(remove(path), 0);
    for (int i = 0; i < 2 * MAX_IDLE_ASSETS; i++) {
        assert_ok(keel_figure_remove(world, figure) && keel_world_step(world));
        figure = add_figure(world, path, "walk");
    }
    keel_world_destroy(world);
}

static void names_and_snapshots_outlast_a_model(void **state) {
    (void)state;
    keel_world *world = open_world();
    keel_character character = add_character(world, write_model(0), 0);
    keel_input input = KEEL_INPUT_DEFAULTS;
    input.action = "greet";
    keel_character_state read = KEEL_CHARACTER_STATE;
    assert_ok(keel_character_set_input(world, character, &input) && keel_world_step(world) &&
              keel_character_get(world, character, &read));
    const char *joint = keel_figure_joint_name(world, keel_character_figure(world, character), 1);
    char *joint_copy = text_copy(joint);
    Capture *capture = capture_create();
    assert_ok(capture_begin(capture, world));
    const Model *model = capture_finish(capture)->characters->model;
    assert_ok(keel_character_remove(world, character));
    stream(world, 1, MAX_IDLE_ASSETS + 2);
    assert_null(asset_cache_find(&world->skeletons->assets, write_model(0)));
    assert_ok(model->mesh_count > 0 && model_check(model));
    capture_destroy(capture);
    assert_string_equal(joint, joint_copy);
    assert_string_equal(read.layers[KEEL_LAYER_ACTION], "greet");
    free(joint_copy);
    keel_world_destroy(world);
}

// One world reuses the room of freed models, and the other starts afresh from its save.
static void reuse_changes_no_result(void **state) {
    (void)state;
    enum { SLOTS = 4, SAVED_AT = 3 * MAX_IDLE_ASSETS / 2 };
    keel_world *worlds[] = {open_world(), open_world()};
    keel_body_def floor = KEEL_BODY_DEFAULTS;
    floor.type = KEEL_STATIC;
    floor.shape = keel_box(50, 0.5F, 1);
    floor.position.y = -0.5F;
    assert_ok(keel_body_add(worlds[0], &floor).id);
    keel_character characters[SLOTS] = {0};
    keel_figure figures[SLOTS] = {0};
    uint64_t seed = 1;
    for (uint32_t tick = 0; tick < SAVED_AT + 12; tick++) {
        if (tick == SAVED_AT) {
            copy_by_save(worlds[0], worlds[1]);
        }
        const char *model = write_model(tick % 4 ? tick : 0);
        uint32_t slot = random_next(&seed) % SLOTS, is_figure = random_next(&seed) % 2;
        const keel_character character = characters[slot];
        const keel_figure figure = figures[slot];
        uint64_t hashes[2] = {0};
        for (int i = tick >= SAVED_AT; i >= 0; i--) {
            keel_world *world = worlds[i];
            assert_ok(!character.id || keel_character_remove(world, character));
            assert_ok(!figure.id || keel_figure_remove(world, figure));
            figures[slot] = is_figure ? add_figure(world, model, tick % 3 ? "walk" : "idle") : (keel_figure){0};
            characters[slot] = is_figure ? (keel_character){0} : add_character(world, model, 3 * (float)slot);
            assert_ok(keel_world_step(world) && keel_world_hash(world, &hashes[i]));
        }
        assert_true(tick < SAVED_AT || hashes[0] == hashes[1]);
    }
    assert_in_range(worlds[0]->skeletons->instances.count, 1, SLOTS);
    assert_in_range(worlds[0]->skeletons->assets.list.count, 1, MAX_IDLE_ASSETS + SLOTS);
    keel_world_destroy(worlds[0]);
    keel_world_destroy(worlds[1]);
}

// The hero at a size of its own, since equal hulls would share their shapes. It has hitboxes, and then goes limp.
static keel_character add_ragdoll(keel_world *world, const char *model, uint32_t size) {
    keel_controller controller = KEEL_CONTROLLER_DEFAULTS;
    controller.hulls = true;
    keel_character_def def = KEEL_CHARACTER_DEFAULTS;
    def.model = model;
    def.controller = &controller;
    keel_character character = keel_character_add(world, &def);
    uint32_t row = size / 16;
    keel_vec3 stretch = {powf(1.03F, (float)(size % 16)), powf(1.03F, (float)row), 1};
    assert_ok(character.id && keel_character_set_scale(world, character, 1, stretch) && keel_world_step(world) &&
              keel_character_set_ragdoll(world, character, true) && keel_world_step(world));
    return character;
}

static void stream_ragdolls(keel_world *world, uint32_t first, uint32_t count) {
    for (uint32_t i = first; i < first + count; i++) {
        assert_ok(keel_character_remove(world, add_ragdoll(world, write_model(i), i)));
    }
}

static void assert_same_hash(keel_world *a, keel_world *b) {
    uint64_t hashes[2] = {0};
    assert_ok(keel_world_hash(a, &hashes[0]) && keel_world_hash(b, &hashes[1]));
    assert_int_equal(hashes[0], hashes[1]);
}

static void streaming_ragdolls_is_flat(void **state) {
    (void)state;
    enum { WARM_UP = 80, MORE = 40 }; // the first fill the caches of idle models and of unused shapes
    keel_world *world = open_world(), *other = open_world();
    const HullSets *sets = &world->characters->hull_sets;
    stream_ragdolls(world, 100, WARM_UP);
    size_t save = copy_by_save(world, other), heap = heap_size(), rows = sets->rows.end;
    stream_ragdolls(world, 100 + WARM_UP, MORE);
    assert_in_range(heap_size(), 0, heap + (256 << 10));
    assert_in_range(copy_by_save(world, other), 0, save + (8 << 10));
    assert_int_equal(sets->rows.end, rows);

    // One world builds these hulls in reused rows, and the other in new ones.
    add_ragdoll(world, write_model(100), 100);
    add_ragdoll(other, write_model(100), 100);
    assert_same_hash(world, other);
    keel_world_destroy(world);
    keel_world_destroy(other);
}

static void idle_sizes_are_freed(void **state) {
    (void)state;
    keel_world *world = open_world(), *other = open_world();
    const HullSets *sets = &world->characters->hull_sets;
    const char *model = write_model(0);
    assert_ok(keel_character_remove(world, add_ragdoll(world, model, 1)));
    keel_character stays = add_ragdoll(world, model, 2); // it shares the first one's anatomy
    assert_int_equal(sets->list.count, 2);
    for (int i = 0; i < MAX_IDLE_HULL_TICKS; i++) {
        assert_ok(keel_world_step(world));
    }
    assert_int_equal(sets->list.count, 1);
    assert_ok(keel_character_limb(world, stays, "head").id);

    uint32_t rows = sets->rows.end;
    copy_by_save(world, other);
    add_ragdoll(world, model, 3);
    add_ragdoll(other, model, 3);
    assert_int_equal(sets->rows.end, rows);
    assert_same_hash(world, other);
    keel_world_destroy(world);
    keel_world_destroy(other);
}

// Each stick is held with a light, dropped, taken up, dropped again and removed.
static void pass_sticks(keel_world *world, keel_figure figure, int count) {
    for (int i = 0; i < count; i++) {
        char name[32];
        snprintf(name, sizeof name, "stick %d", count + i);
        keel_attachment_def def = KEEL_ATTACHMENT_DEFAULTS;
        def.name = name;
        def.bone = "palm_r";
        def.model = KEEL_SOURCE_DIR "/tests/scenery/stick.gltf";
        def.two_handed = 1;
        keel_attachment stick = keel_attachment_add(world, figure, &def);
        keel_light_def light = KEEL_LIGHT_DEFAULTS;
        light.parent = (keel_parent){.figure = figure, .bone = name};
        assert_ok(stick.id && keel_light_add(world, &light).id && keel_world_step(world));
        def.model = NULL;
        def.body = keel_attachment_drop(world, stick, NULL);
        assert_ok(def.body.id && keel_attachment_remove(world, keel_attachment_add(world, figure, &def)) &&
                  keel_body_remove(world, def.body));
    }
}

// In 2D each fall has a hull of its own, and the caches of unused shapes take thousands to fill.
static void taking_and_dropping_is_flat(void **state) {
    (void)state;
    keel_world *world = keel_world_create(&KEEL_WORLD_DEFAULTS);
    assert_ok(world);
    keel_figure figure = keel_character_figure(world, add_character(world, "hero", 0));
    pass_sticks(world, figure, 100);
    size_t before = heap_size();
    pass_sticks(world, figure, 200);
    assert_in_range(heap_size(), 0, before + 16000);
    keel_world_destroy(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(streaming_models_is_flat),
        cmocka_unit_test(a_respawn_reads_no_file),
        cmocka_unit_test(names_and_snapshots_outlast_a_model),
        cmocka_unit_test(reuse_changes_no_result),
        cmocka_unit_test(streaming_ragdolls_is_flat),
        cmocka_unit_test(idle_sizes_are_freed),
        cmocka_unit_test(taking_and_dropping_is_flat),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

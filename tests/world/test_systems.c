// The table of systems: chunks in a save, and the hash of each system's state.
#include "tests/physics/fixture.h"
#include "world/save/format.h"

// Has something in every chunk.
static keel_world *open_meadow(void) {
    keel_world *world = keel_world_load(KEEL_SOURCE_DIR "/assets/scenes/meadow.json", NULL);
    assert_ok(world);
    fixture_step(world, 5);
    return world;
}

static void each_saved_system_has_its_own_tag(void **state) {
    (void)state;
    for (uint32_t i = 0; i < world_system_count; i++) {
        const WorldSystem *system = world_systems[i];
        assert_int_equal(strlen(system->tag), system->save ? CHUNK_TAG_SIZE : 0);
        assert_true(!system->save == !system->restore && !system->save == !system->version);
        assert_true(!system->save_cache == !system->restore_cache);
        assert_true(!system->snapshot == !system->snapshot_memory_size);
        for (uint32_t other = 0; system->save && other < i; other++) {
            assert_string_not_equal(system->tag, world_systems[other]->tag);
        }
    }
}

typedef enum Change { REVERSED, NO_CACHE, NEWER, VERSION_0, UNKNOWN, REPEATED, MISSING, SHORT, LONG, CUT_OFF } Change;

static void put_chunk(ByteWriter *writer, const char *tag, Chunk chunk, Change change) {
    uint32_t version = change == VERSION_0 ? 0 : chunk.version + (change == NEWER);
    save_put_chunk_header(writer, change == UNKNOWN ? "WH\nT" : tag, version);
    bytes_put_block(writer, chunk.state.at, chunk.state.left + (change == LONG) - (change == SHORT));
    bytes_put_block(writer, chunk.cache.at, change == NO_CACHE ? 0 : chunk.cache.left);
    writer->bytes.count -= change == CUT_OFF;
}

// Saves the world, changes one row's chunk, and restores the result. The chunks are written backwards, with that one
// last, under a valid checksum.
static bool restore_changed(keel_world *world, uint32_t row, Change change) {
    size_t size = 0;
    char *save = keel_world_save(world, &size);
    ByteReader reader = {save, size, false};
    uint32_t format = 0;
    Chunk chunks[MAX_SYSTEMS] = {0};
    assert_ok(save && container_open(&save_container, &reader, &format) &&
              save_find_chunks(reader, world_systems, world_system_count, chunks));
    assert_int_equal(format, 2);
    ByteWriter writer = {0};
    container_begin(&save_container, &writer);
    for (uint32_t i = world_system_count; i-- > 0;) {
        if (chunks[i].version && (i != row || change == REPEATED)) {
            put_chunk(&writer, world_systems[i]->tag, chunks[i], REVERSED);
        }
    }
    if (change != MISSING) {
        put_chunk(&writer, world_systems[row]->tag, chunks[row], change);
    }
    assert_ok(container_end(&save_container, &writer));
    bool ok = keel_world_restore(world, writer.bytes.items, writer.bytes.count);
    free(writer.bytes.items);
    free(save);
    return ok;
}

static void a_bad_chunk_is_refused_and_changes_nothing(void **state) {
    (void)state;
    const char *const phrases[] = {
        [NEWER] = "use a newer Keel", [VERSION_0] = "has version 0", [UNKNOWN] = "\"WH?T\" is unknown",
        [REPEATED] = "is repeated",   [MISSING] = "is missing",      [SHORT] = "",
        [LONG] = "1 bytes too many",  [CUT_OFF] = "it is cut short"};
    keel_world *world = open_meadow();
    uint64_t hash = fixture_hash(world);
    for (uint32_t row = 0; row < world_system_count; row++) {
        for (Change change = NEWER; world_systems[row]->save && change <= CUT_OFF; change++) {
            if (change == MISSING && world_systems[row]->is_optional) {
                assert_ok(restore_changed(world, row, change));
                continue;
            }
            assert_false(restore_changed(world, row, change));
            assert_contains(keel_last_error(), phrases[change]);
            assert_contains(keel_last_error(), change == UNKNOWN || change == SHORT ? "" : world_systems[row]->tag);
            assert_int_equal(fixture_hash(world), hash);
        }
    }
    assert_ok(restore_changed(world, 0, REVERSED));
    assert_int_equal(fixture_hash(world), hash);
    for (uint32_t row = 0; row < world_system_count; row++) {
        assert_ok(!world_systems[row]->save_cache || restore_changed(world, row, NO_CACHE));
        fixture_step(world, 1);
    }
    keel_world_destroy(world);
}

static void an_optional_chunk_may_be_missing(void **state) {
    (void)state;
    WorldSystem later = *world_systems[0];
    Chunk chunk;
    assert_false(save_find_chunks((ByteReader){0}, &(const WorldSystem *){&later}, 1, &chunk));
    later.is_optional = true;
    assert_ok(save_find_chunks((ByteReader){0}, &(const WorldSystem *){&later}, 1, &chunk));
    assert_int_equal(chunk.version, 0);
}

// The hash must differ from the last one, and must be the same in another world that restores a save of this one.
static void assert_hash_changed(keel_world *world, keel_world *other, uint64_t *last) {
    uint64_t hash = fixture_hash(world);
    assert_int_not_equal(hash, *last);
    size_t size = 0;
    void *save = keel_world_save(world, &size);
    assert_ok(save && keel_world_restore(other, save, size));
    assert_int_equal(fixture_hash(other), hash);
    free(save);
    *last = hash;
}

#define CHANGES_HASH(change) (assert_ok(change), assert_hash_changed(world, other, &last))

// As a float, this mask is a negative zero.
static void the_highest_layer_changes_the_hash(void **state) {
    (void)state;
    keel_world *world = fixture_open(fixture_def(2));
    keel_body body = fixture_cube(world, 0, 0);
    assert_ok(keel_body_set_layers(world, body, 1, 0));
    uint64_t hash = fixture_hash(world);
    assert_ok(keel_body_set_layers(world, body, 1, 1U << 31));
    assert_int_not_equal(fixture_hash(world), hash);
    keel_world_destroy(world);
}

static void a_change_to_any_system_changes_the_hash(void **state) {
    (void)state;
    keel_world *world = open_meadow(), *other = fixture_open(fixture_def(2));
    // The other world has loaded things of its own, which must not show in its hash.
    keel_atlas_def atlas = KEEL_ATLAS_DEFAULTS;
    atlas.path = KEEL_SOURCE_DIR "/assets/images/meadow/backdrops.atlas";
    atlas.pixels_per_metre = 7;
    assert_ok(keel_atlas_load(other, &atlas).id);
    assert_ok(keel_hull(other, (keel_vec3[]){{0, 0, 0}, {2, 0, 0}, {0, 1, 0}}, 3).kind);
    uint64_t last = fixture_hash(world);

    world->def.sleep = !world->def.sleep;
    CHANGES_HASH(true);
    keel_body crate = keel_body_find(world, "crate1");
    world->named_bodies.list.items[0].name[0]++;
    CHANGES_HASH(true);

    world->def.gravity.y *= 2;
    CHANGES_HASH(true);
    world->def.gravity.y /= 2;
    CHANGES_HASH(true);
    CHANGES_HASH(keel_body_set_shape(world, crate, keel_sphere(0.5F)));
    CHANGES_HASH(keel_body_set_density(world, crate, 123));
    CHANGES_HASH(keel_body_set_layers(world, crate, 1, 5));
    CHANGES_HASH(keel_body_apply_force(world, crate, (keel_vec3){1, 0, 0}, NULL, (keel_vec3){0}));
    keel_joint_def hinge = KEEL_JOINT_DEFAULTS;
    hinge.type = KEEL_HINGE, hinge.body_b = crate;
    CHANGES_HASH(keel_joint_add(world, &hinge).id);

    keel_character hero = keel_character_find(world, "hero");
    keel_input input = KEEL_INPUT_DEFAULTS;
    input.move.x = 1;
    CHANGES_HASH(keel_character_set_input(world, hero, &input));
    CHANGES_HASH(keel_character_set_scale(world, hero, 1.5F, (keel_vec3){1, 1, 1}));
    keel_figure_def figure_def = KEEL_FIGURE_DEFAULTS;
    figure_def.model = "hero";
    keel_figure figure = keel_figure_add(world, &figure_def);
    CHANGES_HASH(figure.id);
    CHANGES_HASH(keel_figure_set_pose(world, figure, (keel_vec3){1, 2, 0}, (keel_quat){0, 0, 0, 1}));
    keel_clip clip = KEEL_CLIP_DEFAULTS;
    clip.name = characters_find(world->characters, hero)->asset->model->clips[0].name;
    CHANGES_HASH(keel_figure_play(world, figure, KEEL_LAYER_ACTION, &clip));
    CHANGES_HASH(keel_figure_adjust(world, figure, KEEL_LAYER_ACTION, 2, 1));
    CHANGES_HASH(keel_character_set_ragdoll(world, hero, true));
    CHANGES_HASH(keel_world_step(world) && keel_world_step(world));
    CHANGES_HASH(keel_figure_remove(world, figure));

    CHANGES_HASH(keel_world_set_pixel_camera(world, NULL));
    CHANGES_HASH(keel_sprite_remove(world, (keel_sprite){1}));
    CHANGES_HASH(keel_tile_map_remove(world, (keel_tile_map){1}));
    keel_npc fox = keel_npc_find(world, "fox1");
    CHANGES_HASH(keel_npc_hurt(world, fox, 1));
    CHANGES_HASH(keel_world_step(world));
    CHANGES_HASH(keel_npc_remove(world, fox));
    CHANGES_HASH(keel_character_remove(world, hero));

    // The freed skeletons are used again.
    keel_character_def newcomer = KEEL_CHARACTER_DEFAULTS;
    for (int i = 0; i < 3; i++) {
        newcomer.position.x = 3 * (float)i;
        assert_ok(keel_character_add(world, &newcomer).id && keel_character_add(other, &newcomer).id);
        fixture_step(world, 3), fixture_step(other, 3);
        assert_int_equal(fixture_hash(world), fixture_hash(other));
    }
    keel_world_destroy(world);
    keel_world_destroy(other);
}

static void the_path_to_a_scene_does_not_change_the_hash(void **state) {
    (void)state;
    keel_world *world = open_meadow();
    keel_world *other = keel_world_load(KEEL_SOURCE_DIR "/tests/../assets/scenes/meadow.json", NULL);
    assert_ok(other);
    fixture_step(other, 5);
    assert_int_equal(fixture_hash(world), fixture_hash(other));
    keel_world_destroy(world);
    keel_world_destroy(other);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_saved_system_has_its_own_tag),
        cmocka_unit_test(a_bad_chunk_is_refused_and_changes_nothing),
        cmocka_unit_test(an_optional_chunk_may_be_missing),
        cmocka_unit_test(the_highest_layer_changes_the_hash),
        cmocka_unit_test(a_change_to_any_system_changes_the_hash),
        cmocka_unit_test(the_path_to_a_scene_does_not_change_the_hash),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

// A program's recordings and saves, after its folder is moved or its working folder changes.
#include "io/file.h"
#include "io/path_moved.h"
#include "keel/keel.h"
#include "platform/platform.h"
#include "tests/support/testing.h"

#include <stdio.h>
#include <unistd.h>

static void copy_release_files(const char *folder) {
    static const char *const names[] = {"scene3d.json", "dummy.json",  "dummy.glb",      "npcs.json",
                                        "cells.png",    "cells.atlas", "play3d.keelplay"};
    assert_ok(platform_make_folder(folder));
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        char *from = text_format("%s/tests/release/data/%s", KEEL_SOURCE_DIR, names[i]);
        char *to = text_format("%s/%s", folder, names[i]);
        size_t size = 0;
        char *bytes = file_read(from, &size);
        assert_ok(bytes && file_write(to, bytes, size));
        free(from), free(to), free(bytes);
    }
}

static uint64_t hash_of(keel_world *world) {
    uint64_t hash = 0;
    assert_ok(keel_world_hash(world, &hash));
    return hash;
}

static uint64_t play(keel_level level) {
    keel_session *session = keel_session_start(&level);
    assert_ok(session);
    for (int tick = 0; tick < 5; tick++) {
        assert_ok(keel_session_step(session));
    }
    uint64_t hash = hash_of(keel_session_world(session));
    assert_ok(keel_session_end(session));
    return hash;
}

static void a_recording_finds_its_scene_and_character(void **state) {
    (void)state;
    copy_release_files("first/levels");
    assert_ok(platform_make_folder("first/a/b/c"));
    keel_level level = KEEL_LEVEL_DEFAULTS, replay = KEEL_LEVEL_DEFAULTS;
    level.scene = "first/levels/scene3d.json", level.character = "first/levels/dummy.json";
    level.record = "first/a/b/c/run.keelplay";
    uint64_t hash = play(level);
    assert_int_equal(rename("first", "moved"), 0);
    replay.replay = "moved/a/b/c/run.keelplay";
    assert_int_equal(play(replay), hash);

    // The release wrote only absolute paths.
    replay.replay = "moved/levels/play3d.keelplay", replay.name = "release";
    uint64_t found = play(replay);
    replay.scene = "moved/levels/scene3d.json";
    assert_int_equal(play(replay), found);
}

static void a_world_is_saved_and_restored_after_the_working_folder_changes(void **state) {
    (void)state;
    copy_release_files("second");
    keel_world *world = keel_world_load("second/scene3d.json", NULL);
    assert_ok(world && keel_world_step(world));
    uint64_t hash = hash_of(world);
    assert_int_equal(chdir("second"), 0);
    assert_ok(keel_world_save_file(world, "world.keelsave") && keel_world_step(world));
    assert_ok(keel_world_restore_file(world, "world.keelsave"));
    assert_int_equal(hash_of(world), hash);
    keel_world_destroy(world);

    // A world with no scene looks where the scene was, and then near the save.
    assert_int_equal(chdir(".."), 0);
    assert_int_equal(rename("second", "renamed"), 0);
    world = keel_world_create(&KEEL_WORLD_DEFAULTS);
    assert_ok(keel_world_restore_file(world, "renamed/world.keelsave"));
    assert_int_equal(hash_of(world), hash);
    keel_world_destroy(world);
}

// Each letter of `bodies` names a crate. The one named "z" comes and goes. Those in `pinned` have joints of their
// names.
static keel_world *load_level(const char *bodies, const char *pinned) {
    FILE *file = fopen("level.json", "w");
    assert_non_null(file);
    for (const char *name = bodies; *name; name++) {
        fprintf(file, "%s{\"name\": \"%c\", \"shape\": {\"box\": [1, 1, 1]}, \"position\": [%d, 0, 0]%s}",
                name == bodies ? "{\"bodies\": [" : ", ", *name, 2 * (*name - 'a'),
                *name == 'z' ? ", \"add_at\": 0.01, \"remove_at\": 0.06" : "");
    }
    for (const char *name = pinned; *name; name++) {
        fprintf(file, "%s{\"name\": \"%c\", \"type\": \"weld\", \"bodies\": [null, \"%c\"]}",
                name == pinned ? "], \"joints\": [" : ", ", *name, *name);
    }
    assert_true(fputs("]}", file) >= 0 && fclose(file) == 0);
    keel_world *world = keel_world_load("level.json", NULL);
    assert_ok(world);
    return world;
}

// Each live world marks its ids differently.
static void a_patch_is_applied_while_other_worlds_live(void **state) {
    (void)state;
    keel_world *idle = keel_world_create(&KEEL_WORLD_DEFAULTS), *before = load_level("abcz", "ac");
    assert_ok(keel_world_step(before) && keel_world_step(before) && keel_world_save_file(before, "old.keelsave"));
    keel_world *after = load_level("zcda", "cd");
    assert_ok(keel_world_restore_file(after, "old.keelsave"));
    assert_int_equal(keel_body_find(after, "c").id, keel_body_find(before, "c").id);
    assert_true(keel_body_exists(after, keel_body_find(before, "z")));
    for (int tick = 0; tick < 4; tick++) {
        assert_ok(keel_world_step(after));
    }
    assert_int_equal(keel_body_list(after, NULL, 0), 3);
    assert_ok(keel_body_exists(after, keel_body_find(after, "d")) && keel_joint_find(after, "d").id);
    assert_int_equal(keel_joint_find(after, "c").id, keel_joint_find(before, "c").id);
    assert_false(keel_body_find(after, "b").id || keel_body_find(after, "z").id || keel_joint_find(after, "a").id);
    keel_world_destroy(after);
    keel_world_destroy(before);
    keel_world_destroy(idle);
}

static void only_whole_names_count_as_a_shared_ending(void **state) {
    (void)state;
    assert_int_equal(path_shared_ending("/a/art/hero.json", "b/art/hero.json"), 2);
    assert_int_equal(path_shared_ending("art/hero.json", "/b/art/hero.json"), 2);
    assert_int_equal(path_shared_ending("cart/hero.json", "art/hero.json"), 1);
    assert_int_equal(path_shared_ending("antihero.json", "hero.json"), 0);
}

int main(void) {
    if (chdir(scratch_path(".")) != 0) {
        return 1;
    }
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_recording_finds_its_scene_and_character),
        cmocka_unit_test(a_world_is_saved_and_restored_after_the_working_folder_changes),
        cmocka_unit_test(a_patch_is_applied_while_other_worlds_live),
        cmocka_unit_test(only_whole_names_count_as_a_shared_ending),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

// Reading atlases, and playing flip-books.
#include "sprite/flipbook.h"
#include "tests/base/warnings.h"
#include "tests/sprite/art.h"

static void assert_refused(const char *text, const char *place, const char *cause) {
    assert_null(atlas_load(scratch_file("bad.atlas", text), false));
    assert_contains(keel_last_error(), place);
    assert_contains(keel_last_error(), cause);
}

static void faults_give_the_line_and_the_cause(void **state) {
    (void)state;
    art_save(art_blank(16, 8, 0), "a.png");
    assert_refused("a.png\nsize: 99,99\nfoot\n  bounds: 10,0,8,8\n", "bad.atlas:4", "\"foot\" is off its page");
    assert_refused("a.png\r\nfoot\r\nrotate: true\r\nxy: 0,0\r\nsize: 16,8\r\n", "bad.atlas:4", "off its page");
    assert_refused("a.png\nfoot\nbounds: -1,0,8,8\n", "bad.atlas:3", "off its page");
    assert_refused("a.png\nfoot\nbounds: 2147483647,0,8,8\n", "bad.atlas:3", "off its page");
    assert_refused("a.png\nfoot\nbounds: 0,0,8\n", "bad.atlas:3", "4 whole numbers");
    assert_refused("a.png\nfoot\nbounds: 0,0,0,8\n", "bad.atlas:3", "at least 1x1");
    assert_refused("a.png\nfoot\nbounds: 0,0,8,8\nrotate: 45\n", "bad.atlas:4", "\"45\"");
    assert_refused("a.png\nfoot\nindex: 1\n", "bad.atlas:2", "needs \"bounds\"");
    assert_refused("\ngone.png\nfoot\nbounds: 0,0,8,8\n", "bad.atlas:2", "gone.png");
    assert_refused("foot\nbounds: 0,0,8,8\n", "bad.atlas:1", "before the name of any page");
    assert_refused("", "bad.atlas", "no regions");
}

static void a_damaged_atlas_loads_within_its_page_or_is_refused(void **state) {
    (void)state;
    art_save(art_blank(16, 8, 0), "a.png");
    warnings_collect();
    uint64_t seed = 6;
    for (int run = 0; run < 1500; run++) {
        char text[] = "a.png\nfilter: Linear,Linear\nf\nbounds: 8,0,8,6\nrotate: 90\noffsets: 1,1,10,10\nindex: 2\n"
                      "g_1\nxy: 1, 1\nsize: 7, 7\norig: 7, 7\nsplit: 1,1,1,1\n";
        for (int i = 0; i < 3; i++) {
            text[random_next(&seed) % (sizeof text - 1)] = "0199-,:\n a"[random_next(&seed) % 10];
        }
        Atlas *atlas = atlas_load(scratch_file("bad.atlas", text), false);
        for (uint32_t i = 0; atlas && i < atlas->regions.count; i++) {
            const AtlasRegion *region = &atlas->regions.items[i];
            assert_between(region->x, 0, 16 - (region->is_rotated ? region->height : region->width));
            assert_between(region->y, 0, 8 - (region->is_rotated ? region->width : region->height));
        }
        if (!atlas) {
            assert_contains(keel_last_error(), "bad.atlas:");
        }
        atlas_destroy(atlas);
    }
}

static void numbers_in_names_make_an_animation(void **state) {
    (void)state;
    art_save(art_blank(16, 8, 0), "a.png");
    Atlas *atlas = art_atlas("a.png\nblast-10\nbounds: 0,0,1,1\nblast-02\nbounds: 1,0,1,1\nmy ui/key3\n"
                             "bounds: 2,0,1,1\npad: 1,2,3,4\n");
    uint32_t blast = atlas_find(atlas, "blast");
    assert_int_equal(atlas->animations.items[blast].count, 2);
    assert_int_equal(atlas_frame(atlas, blast, 0), 1);
    assert_int_not_equal(atlas_find(atlas, "blast-10"), SPRITE_NONE);
    assert_int_equal(atlas_find(atlas, "my ui/key"), SPRITE_NONE);
    assert_string_equal(atlas->regions.items[2].extras, "pad: 1,2,3,4\n");
    assert_false(atlas_require(atlas, "blsat", &blast));
    assert_contains(keel_last_error(), "the nearest name is \"blast\"");
    atlas_destroy(atlas);
}

static void the_six_modes_play_as_libgdx_does(void **state) {
    (void)state;
    const char *const expected[] = {"0123333333", "3210000000", "0123012301", "3210321032", "0123210123"};
    for (int mode = 0; mode < KEEL_PLAY_LOOP_RANDOM; mode++) {
        for (int k = 0; k < 10; k++) {
            assert_int_equal(play_mode_frame(mode, 4, k, 0), expected[mode][k] - '0');
            assert_int_equal(play_mode_frame(mode, 4, k + 0.99, 0), expected[mode][k] - '0');
            assert_int_equal(play_mode_frame(mode, 1, k, 0), 0);
        }
    }
    int counts[4] = {0}, differences = 0;
    for (int k = 0; k < 4000; k++) {
        uint32_t frame = play_mode_frame(KEEL_PLAY_LOOP_RANDOM, 4, k, 7);
        assert_int_equal(play_mode_frame(KEEL_PLAY_LOOP_RANDOM, 4, k + 0.9, 7), frame);
        differences += frame != play_mode_frame(KEEL_PLAY_LOOP_RANDOM, 4, k, 8);
        counts[frame]++;
    }
    assert_near(differences, 3000, 150);
    for (int i = 0; i < 4; i++) {
        assert_near(counts[i], 1000, 120);
    }
}

static void a_change_of_facing_keeps_the_frame(void **state) {
    (void)state;
    art_beast("walk_left walk_right sit hop_left");
    Atlas *atlas = atlas_load(scratch_path("beast.atlas"), false);
    Flipbooks set;
    assert_ok(flipbooks_create(&set, atlas) && flipbooks_set(&set, "walk_left", (Flipbook){1, KEEL_PLAY_LOOP}));
    assert_true(flipbook_exists(flipbooks_find(&set, "sit")));
    assert_false(flipbook_exists(flipbooks_find(&set, "hop")));
    FlipbookPlayback playback = {0};
    playback_start(&playback, flipbooks_find(&set, "walk"));
    for (int tick = 0; tick < 24; tick++) {
        for (int facing = FACING_LEFT; facing >= FACING_RIGHT; facing--) {
            playback.facing = (uint32_t)facing;
            const AtlasRegion *shown = &atlas->regions.items[playback_region(&playback, &set)];
            assert_string_equal(shown->name, facing == FACING_LEFT ? "walk_left" : "walk_right");
            assert_int_equal(shown->index, tick / 6 % 2);
        }
        assert_int_equal(playback_finished(&playback, &set), tick >= 12);
        playback_advance(&playback, &set, 1.0f / 60);
    }
    free(set.books);
    atlas_destroy(atlas);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(faults_give_the_line_and_the_cause),
        cmocka_unit_test(a_damaged_atlas_loads_within_its_page_or_is_refused),
        cmocka_unit_test(numbers_in_names_make_an_animation),
        cmocka_unit_test(the_six_modes_play_as_libgdx_does),
        cmocka_unit_test(a_change_of_facing_keeps_the_frame),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

// The packer and the unpacker.
#include "io/file.h"
#include "io/inputs.h"
#include "io/output.h"
#include "platform/platform.h"
#include "sprite/pack.h"
#include "tests/base/warnings.h"
#include "tests/sprite/art.h"

// A transparent image with a patch of noise.
static Pixels noise_patch(uint64_t seed) {
    int width = 1 + (int)(random_next(&seed) % 24), height = 1 + (int)(random_next(&seed) % 24);
    Pixels picture = art_blank(width, height, 0);
    int left = (int)(random_next(&seed) % (uint32_t)width), top = (int)(random_next(&seed) % (uint32_t)height);
    for (int i = 0; i < 12; i++) {
        int x = left + (int)(random_next(&seed) % (uint32_t)MIN(width - left, 9));
        int y = top + (int)(random_next(&seed) % (uint32_t)MIN(height - top, 9));
        art_fill(&picture, x, y, 1, 1, random_next(&seed) | 1);
    }
    return picture;
}

static void assert_noise_patch(const char *name, uint64_t seed, bool is_mirrored) {
    Pixels expected = noise_patch(seed), actual = art_load(name);
    assert_int_equal(actual.width, expected.width);
    assert_int_equal(actual.height, expected.height);
    for (int i = 0; i < actual.width * actual.height; i++) {
        int x = i % actual.width, y = i / actual.width;
        assert_int_equal(art_color(&actual, x, y), art_color(&expected, is_mirrored ? actual.width - 1 - x : x, y));
    }
    free(expected.rgba);
    free(actual.rgba);
}

static uint32_t round_trip(const char *source, const char *atlas_name, PackOptions options, const char *folder) {
    inputs_forget(); // as in a new run of the command
    assert_ok(atlas_pack(scratch_path(source), scratch_path(atlas_name), &options));
    Atlas *atlas = atlas_load(scratch_path(atlas_name), false);
    output_set_forced(true);
    assert_ok(atlas && atlas_unpack(atlas, scratch_path(folder)));
    output_set_forced(false);
    uint32_t pages = atlas ? atlas->pages.count : 0;
    atlas_destroy(atlas);
    return pages;
}

static void frames_come_back_numbered_and_mirrored_from_many_pages(void **state) {
    (void)state;
    char name[64];
    for (int i = 0; i < 25; i++) {
        snprintf(name, sizeof name, "in/walk/tile%03d.png", i);
        art_save(noise_patch(i), name);
    }
    art_save(noise_patch(50), "in/idle_1.png");
    for (int faces = FACING_RIGHT; faces <= FACING_LEFT; faces++) {
        // The atlas is written among its sources, and the second run must not pack the first one's pages.
        assert_between(round_trip("in", "in/dog.atlas", (PackOptions){true, faces, .page_side = 32}, "out"), 2, 50);
        for (int i = 0; i < 25; i++) {
            snprintf(name, sizeof name, "out/walk_right_%d.png", i + 1);
            assert_noise_patch(name, i, faces == FACING_LEFT);
            snprintf(name, sizeof name, "out/walk_left_%d.png", i + 1);
            assert_noise_patch(name, i, faces == FACING_RIGHT);
            snprintf(name, sizeof name, "in/walk/tile%03d.png", i);
            assert_noise_patch(name, i, false);
        }
        assert_noise_patch("out/default.png", 50, faces == FACING_LEFT);
        assert_false(platform_is_file(scratch_path("out/dog_right.png")));
    }
}

static void a_sheet_is_cut_padded_and_never_replaced(void **state) {
    (void)state;
    Pixels sheet = art_blank(12, 8, 0);
    for (int cell = 0; cell < 5; cell++) {
        art_fill(&sheet, cell % 3 * 4, cell / 3 * 4, 4, 4, 0x100000ff * (uint32_t)(cell + 1) | 0xff);
    }
    art_save(sheet, "run.png");
    round_trip("run.png", "run.atlas", (PackOptions){.grid = {4, 4}}, "cells");
    sheet = art_load("run.png");
    assert_int_equal(sheet.width, 12);
    Atlas *atlas = atlas_load(scratch_path("run.atlas"), false);
    uint32_t run = atlas_find(atlas, "run");
    assert_int_equal(atlas->animations.items[run].count, 5);
    Pixels page;
    assert_ok(atlas_load_page(atlas, 0, &page));
    for (int cell = 0; cell < 5; cell++) {
        const AtlasRegion *region = &atlas->regions.items[atlas_frame(atlas, run, (uint32_t)cell)];
        for (int i = 0; i < 36; i++) {
            assert_int_equal(art_color(&page, region->x - 1 + i % 6, region->y - 1 + i / 6),
                             art_color(&sheet, cell % 3 * 4, cell / 3 * 4));
        }
    }
    assert_false(atlas_pack(scratch_path("run.png"), scratch_path("run.atlas"), &(PackOptions){.grid = {5, 4}}));
    assert_contains(keel_last_error(), "run.png: it is 12x8 pixels");
    free(page.rgba);
    free(sheet.rgba);
    atlas_destroy(atlas);
}

static void names_are_read_as_artists_write_them(void **state) {
    (void)state;
    static const struct {
        const char *files[3], *animation;
        uint32_t frames;
    } cases[] = {
        {{"Idle__000", "Idle__001"}, "Idle_left", 2},
        {{"hit - 1", "hit - 2"}, "hit_left", 2},
        {{"walk/walk_1", "walk/walk_2", "walk/preview"}, "walk_left", 2},
        {{"walk/Left/0", "walk/right/0", "walk/right/1"}, "walk_left", 1},
        {{"Run_Left/0", "Run_Left/1"}, "Run_right", 2},
        {{"foe/attack1_0", "foe/attack1_1", "foe/attack2_0"}, "foe/attack1_left", 2},
        {{"fly/tile_0_0", "fly/tile_0_1", "fly/tile_1_0"}, "fly_left", 3},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        char name[64];
        for (size_t file = 0; file < 3 && cases[i].files[file]; file++) {
            snprintf(name, sizeof name, "art%zu/%s.png", i, cases[i].files[file]);
            art_save(noise_patch(file), name);
        }
        snprintf(name, sizeof name, "art%zu", i);
        inputs_forget();
        assert_ok(atlas_pack(scratch_path(name), scratch_path("art.atlas"), &(PackOptions){.mirrors = true}));
        Atlas *atlas = atlas_load(scratch_path("art.atlas"), false);
        uint32_t animation = 0;
        assert_ok(atlas_require(atlas, cases[i].animation, &animation));
        assert_int_equal(atlas->animations.items[animation].count, cases[i].frames);
        atlas_destroy(atlas);
    }
}

static void an_animated_picture_gets_a_warning(void **state) {
    (void)state;
#define GIF_START "GIF89a\1\0\1\0\x80\0\0\0\0\0\xff\xff\xff"
#define GIF_FRAME "!\xf9\4\0\0\0\0\0,\0\0\0\0\1\0\1\0\0\2\2\x44\1\0"
    static const char still[] = GIF_START GIF_FRAME ";", moving[] = GIF_START GIF_FRAME GIF_FRAME ";";
    art_save(noise_patch(1), "gifs/plain.png");
    assert_ok(file_write(scratch_path("gifs/still.gif"), still, sizeof still - 1));
    assert_ok(file_write(scratch_path("gifs/moving.gif"), moving, sizeof moving - 1));
    const Warnings *warnings = warnings_collect();
    assert_ok(atlas_pack(scratch_path("gifs"), scratch_path("gifs.atlas"), &(PackOptions){0}));
    assert_int_equal(warnings->count, 1);
    assert_contains(warnings->text, "moving.gif is animated");
}

// The oldest libGDX ignores the keys, and reads these lines by position.
static void the_text_is_what_every_libgdx_reads(void **state) {
    (void)state;
    Pixels frame = art_blank(8, 8, 0);
    art_fill(&frame, 1, 2, 3, 4, 0xffffffff);
    art_save(frame, "one/walk_1.png");
    round_trip("one", "one.atlas", (PackOptions){0}, "one_out");
    char *text = file_read(scratch_path("one.atlas"), NULL);
    assert_contains(text,
                    "\none.png\nsize: 16, 16\nformat: RGBA8888\nfilter: Nearest, Nearest\nrepeat: none\ndefault\n");
    assert_contains(text,
                    "\nwalk\n  rotate: false\n  xy: 2, 2\n  size: 3, 4\n  orig: 8, 8\n  offset: 1, 2\n  index: 1\n");
    free(text);
}

static void clashes_and_bad_pictures_are_refused(void **state) {
    (void)state;
    const PackOptions plain = {0};
    art_save(noise_patch(1), "clash/walk_1.png");
    art_save(noise_patch(2), "clash/walk/tile000.png");
    assert_false(atlas_pack(scratch_path("clash"), scratch_path("x.atlas"), &plain));
    assert_contains(keel_last_error(), "would both be \"walk\", index 1");
    assert_false(atlas_pack(scratch_file("text.png", "words"), scratch_path("x.atlas"), &plain));
    assert_contains(keel_last_error(), "text.png");
    assert_false(atlas_pack(scratch_path("nowhere"), scratch_path("x.atlas"), &plain));
    assert_contains(keel_last_error(), "nowhere");
    assert_false(platform_is_file(scratch_path("x.atlas")));
}

static void unpacked_names_stay_inside_the_folder(void **state) {
    (void)state;
    art_save(art_blank(4, 4, 0x40404080), "a.png");
    Atlas *atlas = art_atlas("a.png\npma: true\n../up\nbounds: 0,0,1,1\nmy ui/key\nbounds: 0,0,2,3\nrotate: 90\n");
    const Warnings *warnings = warnings_collect();
    assert_ok(atlas_unpack(atlas, scratch_path("safe")));
    assert_false(platform_is_file(scratch_path("up.png")));
    assert_true(platform_is_file(scratch_path("safe/__/up.png")));
    assert_int_equal(warnings->count, 1);
    Pixels key = art_load("safe/my ui/key.png");
    assert_int_equal(key.height, 3);
    assert_near(key.rgba[0], 128, 1);
    free(key.rgba);
    atlas_destroy(atlas);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(frames_come_back_numbered_and_mirrored_from_many_pages),
        cmocka_unit_test(a_sheet_is_cut_padded_and_never_replaced),
        cmocka_unit_test(names_are_read_as_artists_write_them),
        cmocka_unit_test(an_animated_picture_gets_a_warning),
        cmocka_unit_test(the_text_is_what_every_libgdx_reads),
        cmocka_unit_test(clashes_and_bad_pictures_are_refused),
        cmocka_unit_test(unpacked_names_stay_inside_the_folder),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

// The sprite pass, checked by reading back its pixels.
#include "render/sprite/sprite_pass.h"
#include "tests/sprite/art.h"

#include <glad/gl.h>
#include <stdio.h>
#include <string.h>

enum { SIDE = 256 };
static const uint32_t BLACK = 0x000000ff, WHITE = 0xffffffff, GREEN = 0x00ff00ff, MAGENTA = 0xff00ffff;

static Canvas *canvas;
static SpritePass *pass;
static const Atlas *shown;
static uint8_t *drawn;

static int open_canvas(void **state) {
    (void)state;
    canvas = canvas_open_offscreen(SIDE, SIDE);
    assert_ok(canvas != NULL);
    Quality quality = quality_choose(canvas);
    pass = sprite_pass_create(&quality);
    return pass == NULL;
}

static int close_canvas(void **state) {
    (void)state;
    free(drawn);
    sprite_pass_destroy(pass);
    canvas_close(canvas);
    return 0;
}

static void begin(const Atlas *atlas, SpriteView view, float grey) {
    canvas_bind(canvas);
    glClearColor(grey, grey, grey, 1);
    glClear(GL_COLOR_BUFFER_BIT);
    shown = atlas;
    sprite_pass_begin(pass, &view, &shown, 1);
}

static void finish(void) {
    assert_ok(sprite_pass_draw(pass, INT16_MIN, INT16_MAX));
    free(drawn);
    drawn = canvas_read(canvas);
}

static uint32_t drawn_at(int x, int y) {
    const uint8_t *pixel = drawn + 3 * (y * SIDE + x);
    return (uint32_t)pixel[0] << 24 | (uint32_t)pixel[1] << 16 | (uint32_t)pixel[2] << 8 | 0xff;
}

// The origin is the canvas's top left corner.
static SpriteView view_from_corner(float zoom) {
    return sprite_view_pixel_exact(SIDE / zoom / 2, -SIDE / zoom / 2, zoom, SIDE, SIDE);
}

static SpriteView unsnapped_view(float x, float y, float zoom, SpriteFilter filter) {
    float half = SIDE / zoom / 2;
    SpriteView view = sprite_view_make(glms_ortho(x - half, x + half, y - half, y + half, -1, 1), x, y);
    view.filter = filter;
    return view;
}

static Sprite at_corner(const Atlas *atlas, uint32_t region) {
    const AtlasRegion *row = &atlas->regions.items[region];
    return (Sprite){
        .size = {(float)row->full_width, (float)row->full_height}, .anchor = {0, 1}, .region = region, .tint = WHITE};
}

static void draw_one(const Atlas *atlas, Sprite sprite, SpriteView view, float grey) {
    begin(atlas, view, grey);
    assert_ok(sprite_pass_add(pass, &sprite, 1));
    finish();
}

static void tiles_show_no_texture_bleeding_and_no_gap(void **state) {
    (void)state;
    Pixels page = art_blank(32, 16, MAGENTA);
    art_fill(&page, 3, 5, 8, 8, GREEN);
    art_fill(&page, 17, 2, 8, 8, GREEN);
    art_save(page, "a.png");
    Atlas *atlas = art_atlas("a.png\ng\nbounds: 3,5,8,8\nindex: 0\ng\nbounds: 17,2,8,8\nrotate: true\nindex: 1\n");
    char row[101] = {0};
    const char *rows[100];
    for (int i = 0; i < 100; i++) {
        row[i] = '#';
        rows[i] = row;
    }
    keel_tile grass = KEEL_TILE("#", "g", KEEL_TILE_PASSABLE, KEEL_PICK_RANDOM);
    keel_tile_map_def def = {.rows = rows, .legend = &grass, 100, 1, {-35.3f, -34.9f, 0}, .tile_size = 0.7f};
    TileMap *map = tile_map_create(&def, &(Flipbooks){atlas, .books = (Flipbook[]){{1, KEEL_PLAY_LOOP}}});
    uint64_t seed = 1;
    for (int run = 0; run < 48; run++) {
        float zoom = (float[]){4.3f, 8, 11.43f, 16, 37.7f, 200}[run % 6];
        begin(atlas, unsnapped_view(random_between(&seed, -3, 3), random_between(&seed, -3, 3), zoom, run / 6 % 4), 0);
        assert_ok(sprite_pass_add_tiles(pass, &(TileLayer){map, .tint = WHITE}, 0));
        finish();
        for (int i = 0; i < SIDE * SIDE; i++) {
            assert_int_equal(drawn_at(i % SIDE, i / SIDE), GREEN);
        }
        assert_int_equal(sprite_pass_counts(pass).draw_calls, 1);
        assert_between(sprite_pass_counts(pass).quads, 1, powf(SIDE / zoom / 0.7f + 2, 2));
    }
    tile_map_destroy(map);
    atlas_destroy(atlas);
}

enum { F_WIDTH = 9, F_HEIGHT = 8 };

// The test image: a 4x5 letter from column 1 and row 2, in which every pixel has a different colour.
static uint32_t letter_at(int x, int y) {
    static const char *const rows[] = {"", "", " ####", " #", " ###", " #", " #", ""};
    bool is_ink = x < (int)strlen(rows[y]) && rows[y][x] == '#';
    return is_ink ? (uint32_t)(50 * x) << 24 | (uint32_t)(30 * y) << 16 | 0x80ff : 0;
}

static Atlas *pack_letter(bool is_rotated, bool is_trimmed) {
    int left = is_trimmed, top = 2 * is_trimmed, w = is_trimmed ? 4 : F_WIDTH, h = is_trimmed ? 5 : F_HEIGHT;
    Pixels page = art_blank(16, 16, MAGENTA);
    for (int j = 0; j < h; j++) {
        for (int i = 0; i < w; i++) {
            art_fill(&page, 3 + (is_rotated ? j : i), 2 + (is_rotated ? w - 1 - i : j), 1, 1,
                     letter_at(left + i, top + j));
        }
    }
    art_save(page, "a.png");
    char text[200];
    snprintf(text, sizeof text, "a.png\nF\nbounds: 3,2,%d,%d\noffsets: %d,%d,%d,%d\nrotate: %d\n", w, h, left,
             F_HEIGHT - top - h, F_WIDTH, F_HEIGHT, 90 * is_rotated);
    return art_atlas(text);
}

static void check_letter(const Atlas *atlas, uint16_t flips, int zoom, SpriteFilter filter) {
    Sprite sprite = at_corner(atlas, 0);
    SpriteView view = view_from_corner((float)zoom);
    sprite.flips = flips;
    view.filter = filter;
    draw_one(atlas, sprite, view, 0);
    for (int i = 0; i < 64 * 64; i++) {
        int x = i % 64 / zoom, y = i / 64 / zoom;
        uint32_t color = x >= F_WIDTH || y >= F_HEIGHT ? 0
                                                       : letter_at(flips & SPRITE_FLIP_X ? F_WIDTH - 1 - x : x,
                                                                   flips & SPRITE_FLIP_Y ? F_HEIGHT - 1 - y : y);
        assert_int_equal(drawn_at(i % 64, i / 64), color | BLACK);
    }
}

static void every_mix_of_rotation_trim_and_flip_equals_the_plain_image(void **state) {
    (void)state;
    for (int mix = 0; mix < 16; mix++) {
        Atlas *atlas = pack_letter(mix & 4, mix & 8);
        check_letter(atlas, mix & 3, 1, SPRITE_FILTER_PAGE);
        check_letter(atlas, mix & 3, 3, SPRITE_FILTER_PAGE);
        check_letter(atlas, mix & 3, 4, SPRITE_FILTER_SHARP);
        atlas_destroy(atlas);
    }
}

static void frames_play_by_index_across_pages(void **state) {
    (void)state;
    const uint32_t colors[] = {0x010000ff, 0x020000ff, 0x0a0000ff, 0x640000ff};
    for (int page = 0; page < 2; page++) {
        Pixels picture = art_blank(3, 1, MAGENTA);
        art_fill(&picture, 0, 0, 1, 1, colors[page ? 0 : 2]);
        art_fill(&picture, 1, 0, 1, 1, colors[page ? 3 : 1]);
        art_save(picture, page ? "b.png" : "a.png");
    }
    Atlas *atlas = art_atlas("a.png\nrun\nbounds: 0,0,1,1\nindex: 10\nrun_fast\nbounds: 2,0,1,1\nindex: 3\n"
                             "run\nbounds: 1,0,1,1\nindex: 2\n\n"
                             "b.png\nrun\nbounds: 0,0,1,1\nindex: 1\nrun\nbounds: 1,0,1,1\nindex: 100\n");
    Flipbooks set;
    assert_ok(flipbooks_create(&set, atlas));
    FlipbookPlayback playback = {.pair = flipbooks_find(&set, "run")};
    for (int k = 0; k < 9; k++) {
        draw_one(atlas, at_corner(atlas, playback_region(&playback, &set)), view_from_corner(2), 0);
        assert_int_equal(drawn_at(1, 1), colors[k % 4]);
        playback_advance(&playback, &set, DEFAULT_FRAME_DURATION);
    }
    free(set.books);
    atlas_destroy(atlas);
}

static void every_atlas_syntax_draws_the_same(void **state) {
    (void)state;
    atlas_destroy(pack_letter(true, true));
    const char *const texts[] = {
        "\na.png\nformat: RGBA8888\nfilter: Nearest,Nearest\nrepeat: none\nF\n  rotate: true\n  xy: 3, 2\n"
        "  size: 4, 5\n  orig: 9, 8\n  offset: 1, 1\n  index: -1\n",
        "\xEF\xBB\xBF"
        "a.png\r\nrepeat:none\r\nsize:512,512\r\nF\r\noffsets:1,1,9,8\r\nrotate:90\r\nbounds:3,2,4,5",
        "\r\n\r\na.png \r\nF\r\n\torig : 9 , 8\r\n\tbounds: 3,2,4,5\r\n\toffset:1,1\r\n\trotate: true\r\n\r\n\r\n"};
    for (size_t i = 0; i < COUNT_OF(texts); i++) {
        Atlas *atlas = art_atlas(texts[i]);
        check_letter(atlas, 0, 2, SPRITE_FILTER_PAGE);
        atlas_destroy(atlas);
    }
}

static void white_on_white_has_no_fringe(void **state) {
    (void)state;
    for (int is_premultiplied = 0; is_premultiplied < 2; is_premultiplied++) {
        Pixels page = art_blank(8, 8, 0);
        art_fill(&page, 1, 1, 6, 6, is_premultiplied ? 0x80808080 : 0xffffff80);
        art_fill(&page, 2, 2, 4, 4, WHITE);
        art_save(page, "a.png");
        Atlas *atlas = art_atlas(is_premultiplied ? "a.png\nfilter: Linear,Linear\npma: true\nw\nbounds: 0,0,8,8\n"
                                                  : "a.png\nfilter: Linear,Linear\nw\nbounds: 0,0,8,8\n");
        Sprite sprite = at_corner(atlas, 0);
        sprite.angle = 0.3f;
        draw_one(atlas, sprite, unsnapped_view(4.1f, -3.3f, 17.3f, SPRITE_FILTER_PAGE), 1);
        for (int i = 0; i < 3 * SIDE * SIDE; i++) {
            assert_between(drawn[i], 254, 255);
        }
        // Drawing it on black proves that the sprite was drawn at all, and filtered.
        draw_one(atlas, sprite, unsnapped_view(4.1f, -3.3f, 17.3f, SPRITE_FILTER_PAGE), 0);
        int soft = 0;
        for (int i = 0; i < SIDE * SIDE; i++) {
            soft += drawn[3 * i] > 20 && drawn[3 * i] < 100;
        }
        assert_between(soft, 2000, SIDE * SIDE);
        atlas_destroy(atlas);
    }
}

static void there_is_one_draw_call_for_each_page_in_a_layer(void **state) {
    (void)state;
    art_save(art_blank(8, 8, GREEN), "a.png");
    art_save(art_blank(8, 8, MAGENTA), "b.png");
    Atlas *atlas = art_atlas("a.png\na\nbounds: 0,0,8,8\n\nb.png\nb\nbounds: 0,0,8,8\n");
    begin(atlas, view_from_corner(1), 0);
    for (int i = 0; i < 3000; i++) {
        Sprite sprite = at_corner(atlas, i == 7 ? 0 : i % 2);
        sprite.layer = (int16_t)(i == 7 ? 9 : i % 3 - 1);
        sprite.position[0] = i < 2000 ? 0 : 1000;
        assert_ok(sprite_pass_add(pass, &sprite, 1));
    }
    finish();
    assert_int_equal(sprite_pass_counts(pass).draw_calls, 3 * 2 + 1);
    assert_int_equal(sprite_pass_counts(pass).quads, 2000);
    assert_int_equal(drawn_at(4, 4), GREEN);
    atlas_destroy(atlas);
}

static void a_backdrop_has_parallax_drifts_and_repeats(void **state) {
    (void)state;
    Pixels page = art_blank(16, 4, GREEN);
    art_fill(&page, 0, 0, 1, 4, WHITE);
    art_save(page, "a.png");
    Atlas *atlas = art_atlas("a.png\nhills\nbounds: 0,0,16,4\n");
    Backdrop hills = {at_corner(atlas, 0), {0.75f, 0}, {1, 0}, KEEL_REPEAT_X | KEEL_FILL_BELOW};
    for (int travel = 0; travel < 4000; travel += 412) {
        begin(atlas, sprite_view_pixel_exact((float)travel, 0, 1, SIDE, SIDE), 0);
        assert_ok(sprite_pass_add_backdrop(pass, &hills, 3));
        finish();
        for (int x = 0; x < SIDE; x++) {
            assert_int_equal(drawn_at(x, SIDE - 1), (x + travel / 4 - 3) % 16 == 0 ? WHITE : GREEN);
            assert_int_equal(drawn_at(x, SIDE / 2 - 1), BLACK);
        }
    }
    atlas_destroy(atlas);
}

// Compares a region drawn over black with the pixels that the atlas format defines for it.
static void check_region(const Atlas *atlas, uint32_t index, const Pixels *page) {
    const AtlasRegion *region = &atlas->regions.items[index];
    // A region larger than the canvas is viewed around the far corner of its stored pixels.
    int top = region->full_height - region->offset_y - region->height;
    int skip_x = MAX(region->offset_x + region->width - SIDE + 2, 0), skip_y = MAX(top + region->height - SIDE + 2, 0);
    Sprite sprite = at_corner(atlas, index);
    sprite.position[0] = (float)-skip_x;
    sprite.position[1] = (float)skip_y;
    draw_one(atlas, sprite, view_from_corner(1), 0);
    for (int at = 0; at < SIDE * SIDE; at++) {
        int i = at % SIDE + skip_x - region->offset_x, j = at / SIDE + skip_y - top;
        const uint8_t *texel = i < 0 || j < 0 || i >= region->width || j >= region->height ? (const uint8_t *)"\0\0\0"
                               : region->is_rotated ? pixel_at(page, region->x + j, region->y + region->width - 1 - i)
                                                    : pixel_at(page, region->x + i, region->y + j);
        int alpha = atlas->pages.items[region->page].is_premultiplied ? 255 : texel[3];
        for (int c = 0; c < 3; c++) {
            if (abs(drawn[3 * at + c] - texel[c] * alpha / 255) > 2) {
                fail_msg("%s:%u: %d, %d is wrong", atlas->path, region->line, i, j);
            }
        }
    }
}

static void every_region_of_real_games_draws_as_stored(void **state) {
    (void)state;
    if (!getenv("KEEL_SAMPLES")) {
        skip();
    }
    const char *const names[] = {"masamune/chars_and_props", "jam2023/textures", "jam2021/textures",
                                 "pax_britannica/pack"};
    const uint32_t counts[] = {107, 272, 56, 71};
    for (size_t game = 0; game < COUNT_OF(names); game++) {
        char *path = text_format("%s/atlases/%s.atlas", getenv("KEEL_SAMPLES"), names[game]);
        Atlas *atlas = atlas_load(path, false);
        assert_non_null(atlas);
        assert_int_equal(atlas->regions.count, counts[game]);
        for (uint32_t index = 0, region = 0; index < atlas->pages.count; index++) {
            Pixels page;
            assert_ok(atlas_load_page(atlas, index, &page));
            for (; region < atlas->regions.count && atlas->regions.items[region].page == index; region++) {
                check_region(atlas, region, &page);
            }
            free(page.rgba);
        }
        sprite_pass_forget_atlases(pass);
        atlas_destroy(atlas);
        free(path);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(tiles_show_no_texture_bleeding_and_no_gap),
        cmocka_unit_test(every_mix_of_rotation_trim_and_flip_equals_the_plain_image),
        cmocka_unit_test(frames_play_by_index_across_pages),
        cmocka_unit_test(every_atlas_syntax_draws_the_same),
        cmocka_unit_test(white_on_white_has_no_fringe),
        cmocka_unit_test(there_is_one_draw_call_for_each_page_in_a_layer),
        cmocka_unit_test(a_backdrop_has_parallax_drifts_and_repeats),
        cmocka_unit_test(every_region_of_real_games_draws_as_stored),
    };
    return cmocka_run_group_tests(tests, open_canvas, close_canvas);
}

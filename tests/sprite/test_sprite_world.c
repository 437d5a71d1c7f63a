// Sprites and tile maps in a world, from the public API to pixels.
#include "tests/render/render_fixture.h"
#include "tests/sprite/art.h"
#include "world/capture.h"
#include "world/world.h"

#include <string.h>

enum { FIRST = 0xff00ff, SECOND = 0x00ffff, SKY = 0x102030 }; // the beast's two frames, and the background

static keel_world *world;
static RenderFixture *fixture;
static Capture *captures[2];
static keel_atlas beast;

static void finish(void) {
    for (int i = 0; i < 2; i++) {
        capture_destroy(captures[i]);
        captures[i] = NULL;
    }
    keel_world_destroy(world);
}

// The beast is 1 m across, and 16 pixels at the zoom that the fixture's height gives.
static void start(void **state, uint32_t dimensions) {
    fixture = fixture_reset(state);
    finish();
    keel_world_def def = KEEL_WORLD_DEFAULTS;
    def.dimensions = dimensions;
    world = keel_world_create(&def);
    art_beast("idle walk_left walk_right");
    const keel_flipbook books[] = {KEEL_FLIPBOOK("idle", 1000, KEEL_PLAY_LOOP),
                                   KEEL_FLIPBOOK("walk", 0.5f, KEEL_PLAY_NORMAL)};
    beast =
        keel_atlas_load(world, &(keel_atlas_def){sizeof(keel_atlas_def), 8, scratch_path("beast.atlas"), books, 2, 0});
    keel_pixel_camera camera = {sizeof camera, 8, 11, SKY << 8 | 0xff, .position = {0.013f, 0.027f, 0}};
    assert_ok(beast.id && (dimensions == 3 || keel_world_set_pixel_camera(world, &camera)));
}

static void step(int ticks) {
    for (int tick = 0; tick < ticks; tick++) {
        assert_ok(keel_world_step(world));
    }
}

static const Snapshot *capture(int which) {
    captures[which] = captures[which] ? captures[which] : capture_create();
    assert_ok(capture_begin(captures[which], world));
    return capture_finish(captures[which]);
}

static void draw(InterpolatedSnapshot moment) {
    fixture->camera = snapshot_is_flat(moment.current) ? camera_start(moment.current) : fixture->camera;
    fixture_draw(fixture, moment, NULL);
}

typedef struct Patch {
    int left, top, width, height, count;
} Patch;

static Patch patch_of(uint32_t color) {
    int left = WIDTH, top = HEIGHT, right = -1, bottom = -1, count = 0;
    for (int i = 0; i < WIDTH * HEIGHT; i++) {
        const uint8_t *pixel = fixture->pixels + 3 * i;
        if (((uint32_t)pixel[0] << 16 | (uint32_t)pixel[1] << 8 | pixel[2]) == color) {
            left = MIN(left, i % WIDTH), right = MAX(right, i % WIDTH);
            top = MIN(top, i / WIDTH), bottom = i / WIDTH, count++;
        }
    }
    return (Patch){left, top, right - left + 1, bottom - top + 1, count};
}

static keel_sprite_def sprite_at(const char *animation, float x, float y) {
    keel_sprite_def def = KEEL_SPRITE_DEFAULTS;
    def.atlas = beast;
    def.animation = animation;
    def.position = (keel_vec3){x, y, 0};
    return def;
}

static keel_sprite_state state_of(keel_sprite sprite) {
    keel_sprite_state state = KEEL_SPRITE_STATE;
    assert_ok(keel_sprite_get(world, sprite, &state));
    return state;
}

static void the_pixel_camera_blends_no_pixel_wherever_a_sprite_is(void **state) {
    start(state, 2);
    keel_sprite_def def = sprite_at("idle", 0, 0);
    keel_sprite sprite = keel_sprite_add(world, &def);
    uint64_t seed = 2;
    for (int run = 0; run < 10; run++) {
        def.position = (keel_vec3){random_between(&seed, -5, 5), random_between(&seed, -4, 4), 0};
        assert_ok(keel_sprite_set(world, sprite, &def));
        draw(interpolated_at(capture(0)));
        assert_int_equal(patch_of(FIRST).count, 16 * 16);
        assert_int_equal(patch_of(SKY).count, WIDTH * HEIGHT - 16 * 16);
        assert_near(patch_of(FIRST).left + 8, WIDTH / 2.0 + 16 * def.position.x, 1.01);
        assert_near(patch_of(FIRST).top + 8, HEIGHT / 2.0 - 16 * def.position.y, 1.01);
    }
}

static void a_flipbook_plays_turns_finishes_and_is_saved(void **state) {
    start(state, 2);
    assert_true(keel_atlas_has(world, beast, "walk") && !keel_atlas_has(world, beast, "run"));
    keel_sprite_def def = sprite_at("walk", 0, 0);
    keel_sprite sprite = keel_sprite_add(world, &def);
    step(59);
    def.flags = KEEL_FACE_LEFT;
    assert_ok(keel_sprite_set(world, sprite, &def));
    size_t size;
    void *save = keel_world_save(world, &size);
    keel_world_destroy(world);
    world = keel_world_create(&KEEL_WORLD_DEFAULTS);
    assert_ok(keel_world_restore(world, save, size));
    free(save);
    assert_string_equal(state_of(sprite).animation, "walk_left");
    assert_true(state_of(sprite).frame == 1 && !state_of(sprite).finished);
    step(1);
    assert_true(state_of(sprite).finished);
    draw(interpolated_at(capture(0)));
    assert_int_equal(patch_of(SECOND).count, 16 * 16);
    assert_ok(keel_sprite_play(world, sprite, "walk"));
    assert_int_equal(state_of(sprite).frame, 0);
    assert_false(keel_sprite_play(world, sprite, "idel"));
    assert_contains(keel_last_error(), "the nearest name is \"idle\"");
    assert_ok(keel_sprite_remove(world, sprite));
    assert_int_not_equal(keel_sprite_add(world, &def).id, sprite.id);
    assert_false(keel_sprite_remove(world, sprite));
}

static void a_sprite_is_interpolated_and_removed_with_its_body(void **state) {
    start(state, 2);
    const keel_vec3 corners[] = {{0, 0, 0}, {3, 0, 0}, {0, 1, 0}}; // its centre of mass is not its origin
    keel_body_def body = KEEL_BODY_DEFAULTS;
    body.type = KEEL_KINEMATIC;
    body.shape = keel_hull(world, corners, 3);
    body.rotation = (keel_quat){0, 0, (float)M_SQRT1_2, (float)M_SQRT1_2};
    body.velocity.x = 120;
    body.color = KEEL_INVISIBLE;
    keel_sprite_def def = sprite_at("idle", 2, 0);
    def.scale[0] = 2;
    def.body = keel_body_add(world, &body);
    keel_sprite sprite = keel_sprite_add(world, &def);
    const Snapshot *before = capture(0);
    step(1);
    draw((InterpolatedSnapshot){before, capture(1), 0.5f});
    Patch patch = patch_of(FIRST);
    assert_true(patch.width == 16 && patch.height == 32 && patch_of(SKY).count == WIDTH * HEIGHT - 16 * 32);
    assert_near(patch.left + 8, WIDTH / 2.0 + 16, 1);
    assert_near(patch.top + 16, HEIGHT / 2.0 - 32, 1);
    assert_ok(keel_body_remove(world, def.body));
    step(1);
    assert_false(keel_sprite_get(world, sprite, &KEEL_SPRITE_STATE));
}

static void layers_below_zero_are_behind_bodies(void **state) {
    start(state, 2);
    keel_body_def body = KEEL_BODY_DEFAULTS;
    body.shape = keel_box(2, 2, 2);
    keel_sprite_def def = sprite_at("idle", 1, 0);
    keel_sprite sprite = keel_sprite_add(world, &def);
    assert_ok(keel_body_add(world, &body).id);
    for (def.layer = -1; def.layer <= 0; def.layer++) {
        assert_ok(keel_sprite_set(world, sprite, &def));
        draw(interpolated_at(capture(0)));
        assert_near(patch_of(FIRST).width, def.layer < 0 ? 7.5 : 16, 0.5);
    }
}

static void tiles_are_drawn_where_they_collide(void **state) {
    start(state, 2);
    const char *const rows[] = {"===", "", "###"};
    const keel_tile legend[] = {KEEL_TILE("#", "idle", KEEL_TILE_SOLID, KEEL_PICK_TIME),
                                KEEL_TILE("=", NULL, KEEL_TILE_ONE_WAY, KEEL_PICK_TIME)};
    keel_tile_map_def def = KEEL_TILE_MAP_DEFAULTS;
    def.atlas = beast, def.rows = rows, def.row_count = 3, def.legend = legend, def.legend_count = 2;
    def.position = (keel_vec3){-1, -1, 0};
    keel_tile_map map = keel_tile_map_add(world, &def);
    keel_controller controller = KEEL_CONTROLLER_DEFAULTS;
    controller.height = 1.2f, controller.jump_height = 2.5f;
    keel_character jumper =
        keel_character_add(world, &(keel_character_def){sizeof(keel_character_def), .controller = &controller});
    keel_character_state feet = KEEL_CHARACTER_STATE;
    size_t size;
    void *save = keel_world_save(world, &size);
    assert_ok(map.id && keel_tile_map_remove(world, map) && keel_world_restore(world, save, size));
    free(save);
    step(20);
    draw(interpolated_at(capture(0)));
    assert_true(patch_of(FIRST).count == 3 * 16 * 16 && patch_of(FIRST).top == HEIGHT / 2);
    assert_ok(keel_character_get(world, jumper, &feet));
    assert_near(feet.position.y, 0, 0.01);
    assert_ok(keel_character_set_input(world, jumper, &(keel_input){sizeof(keel_input), .jump = 1}) &&
              keel_character_set_input(world, jumper, &KEEL_INPUT_DEFAULTS));
    step(90);
    assert_ok(keel_character_get(world, jumper, &feet));
    assert_near(feet.position.y, 2, 0.01);
    assert_ok(keel_tile_map_remove(world, map));
    step(90);
    assert_ok(keel_character_get(world, jumper, &feet));
    assert_between(feet.position.y, -20, -2);
}

static void in_3d_an_npc_is_a_billboard_whose_facing_depends_on_the_view(void **state) {
    start(state, 3);
    scratch_file("sided.atlas", "beast.png\nidle_right\nbounds: 0,0,8,8\nidle_left\nbounds: 8,0,8,8\n");
    keel_npc_def npc = KEEL_NPC_DEFAULTS;
    npc.type = "a", npc.motion = KEEL_NPC_BODY;
    assert_ok(keel_npc_types_load(world, scratch_file("npcs.json", "{\"a\": {\"atlas\": \"sided.atlas\"}}")) &&
              keel_npc_add(world, &npc).id);
    draw(interpolated_at(capture(0)));
    Patch front = patch_of(FIRST);
    assert_between(front.count, 100, WIDTH * HEIGHT);
    fixture->camera.yaw = 0.8f;
    draw(interpolated_at(capture(0)));
    assert_near(patch_of(SECOND).width, front.width, 1);
    keel_body_def wall = KEEL_BODY_DEFAULTS;
    wall.shape = keel_box(4, 4, 1);
    wall.position.z = -2;
    assert_ok(keel_body_add(world, &wall).id);
    fixture->camera.yaw = 0;
    draw(interpolated_at(capture(0)));
    assert_int_equal(patch_of(SECOND).count, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_pixel_camera_blends_no_pixel_wherever_a_sprite_is),
        cmocka_unit_test(a_flipbook_plays_turns_finishes_and_is_saved),
        cmocka_unit_test(a_sprite_is_interpolated_and_removed_with_its_body),
        cmocka_unit_test(layers_below_zero_are_behind_bodies),
        cmocka_unit_test(tiles_are_drawn_where_they_collide),
        cmocka_unit_test(in_3d_an_npc_is_a_billboard_whose_facing_depends_on_the_view),
    };
    int failures = cmocka_run_group_tests(tests, fixture_open, fixture_close);
    finish();
    return failures;
}

// The OpenGL layer alone, judged by the pixels that it draws. Most tests check that its cached state stays true.
#include "gfx/canvas.h"
#include "gfx/gfx.h"
#include "tests/support/testing.h"

#include <stdlib.h>

static const uint32_t BLACK = 0x000000ff, RED = 0xff0000ff, GREEN = 0x00ff00ff;

typedef struct Quad {
    float depth;
    GfxColor color;
} Quad;

static const GfxLayout LAYOUT = {
    .stride = sizeof(Quad),
    .attributes = {{1, GFX_FLOAT, offsetof(Quad, depth)}, {4, GFX_UNORM8, offsetof(Quad, color)}}};

static Canvas *canvas;
static GfxProgram program;
static GfxBuffer buffer;

// Each test has a new context. The quads cover the canvas, and face forwards.
static int open_canvas(void **state) {
    (void)state;
    static const char vertex[] =
        "#version 330 core\n"
        "layout(location = 0) in float depth; layout(location = 1) in vec4 color;"
        "out vec4 tint; void main() { tint = color;"
        "gl_Position = vec4(4 * (gl_VertexID & 1) - 1, 4 * (gl_VertexID >> 1) - 1, depth, 1); }";
    static const char fragment[] = "#version 330 core\nin vec4 tint; out vec4 result; void main() { result = tint; }";
    canvas = canvas_open_offscreen(1, 1);
    program = (GfxProgram){0};
    buffer = (GfxBuffer){0};
    assert_ok(canvas && gfx_program_add_stage(&program, GFX_VERTEX_STAGE, vertex) &&
              gfx_program_add_stage(&program, GFX_FRAGMENT_STAGE, fragment) && gfx_program_link(program));
    gfx_use_program(program);
    gfx_clear_color(gfx_color(BLACK));
    gfx_clear_depth();
    return 0;
}

static int close_canvas(void **state) {
    (void)state;
    canvas_close(canvas);
    return 0;
}

static uint32_t read_pixel(void) {
    uint8_t *pixel = canvas_read(canvas);
    assert_ok(pixel && gfx_check_error());
    uint32_t color = (uint32_t)pixel[0] << 24 | (uint32_t)pixel[1] << 16 | (uint32_t)pixel[2] << 8 | 0xff;
    free(pixel);
    return color;
}

static uint32_t draw(GfxState state, float depth, uint32_t color) {
    const Quad quads[] = {{0}, {depth, gfx_color(color)}};
    gfx_buffer_upload(&buffer, GFX_STREAM, quads, sizeof quads);
    gfx_set_state(state);
    gfx_draw_quads(&LAYOUT, buffer, 1, 1);
    return read_pixel();
}

static void a_state_leaves_nothing_behind(void **state) {
    (void)state;
    assert_int_equal(draw((GfxState){.cull = GFX_CULL_FRONT}, 0, RED), BLACK);
    assert_int_equal(draw((GfxState){.cull = GFX_CULL_BACK}, 0, RED), RED);
    assert_int_equal(draw((GfxState){.blend = GFX_BLEND_PREMULTIPLIED}, 0, 0x00ff0000), 0xffff00ff);
    assert_int_equal(draw((GfxState){.blend = GFX_BLEND_ALPHA}, 0, 0x0000ff00), 0xffff00ff);
    assert_int_equal(draw((GfxState){.clamps_depth = true}, 2, 0xff000000), RED);
    assert_int_equal(draw((GfxState){0}, 2, GREEN), RED);
}

static void depth_is_cleared_even_while_it_is_not_written(void **state) {
    (void)state;
    const GfxState tests = {.depth_test = GFX_DEPTH_LESS_EQUAL};
    assert_int_equal(draw((GfxState){.depth_test = GFX_DEPTH_LESS_EQUAL, .writes_depth = true}, 0, RED), RED);
    assert_int_equal(draw(tests, 0.5f, GREEN), RED);
    assert_int_equal(draw((GfxState){.depth_test = GFX_DEPTH_GREATER}, 0.5f, BLACK), BLACK);
    gfx_clear_depth();
    assert_int_equal(draw(tests, 0.5f, GREEN), GREEN);
    assert_int_equal(draw(tests, 0.9f, RED), RED);
}

static void a_destroyed_buffer_is_forgotten(void **state) {
    (void)state;
    draw((GfxState){0}, 0, RED);
    gfx_buffer_destroy(buffer);
    buffer = (GfxBuffer){0};
    gfx_draw_triangle(); // with its attributes disabled, the shader reads opaque black
    assert_int_equal(read_pixel(), BLACK);
    assert_int_equal(draw((GfxState){0}, 0, GREEN), GREEN);
}

static void bad_glsl_gives_the_drivers_log(void **state) {
    (void)state;
    GfxProgram bad = {0};
    assert_false(gfx_program_add_stage(&bad, GFX_VERTEX_STAGE, "#version 330 core\n#error on purpose\n"));
    assert_contains(keel_last_error(), "on purpose");
    gfx_program_destroy(bad);
}

// OpenGL refuses to resolve into another size just as it may into another format, and any driver shows the first.
static void samples_are_resolved_before_they_are_copied(void **state) {
    (void)state;
    GfxTarget target = {0};
    assert_ok(gfx_target_begin(&target, (GfxTextureDef){.width = 4, .height = 4}, 4));
    gfx_clear_color(gfx_color(GREEN));
    canvas_bind(canvas);
    gfx_blit(&target, GFX_COLOR, 1, 1);
    assert_int_equal(read_pixel(), GREEN);
    gfx_target_destroy(&target);
}

#define CANVAS_TEST(name) cmocka_unit_test_setup_teardown(name, open_canvas, close_canvas)

int main(void) {
    const struct CMUnitTest tests[] = {
        CANVAS_TEST(a_state_leaves_nothing_behind),   CANVAS_TEST(depth_is_cleared_even_while_it_is_not_written),
        CANVAS_TEST(a_destroyed_buffer_is_forgotten), CANVAS_TEST(samples_are_resolved_before_they_are_copied),
        CANVAS_TEST(bad_glsl_gives_the_drivers_log),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

// A game's text avoids Keel's own panels, and fits a narrow window.
#include "tests/render/render_fixture.h"
#include "window/labels.h"

typedef struct Extent {
    int left, right, top, bottom;
} Extent;

static void add_goal(const OverlayContext *ui, void *text) {
    keel_text goal = KEEL_TEXT_DEFAULTS;
    goal.text = text, goal.x = 0.5f, goal.panel = RED;
    Labels labels = {0};
    assert_ok(labels_add(&labels, &goal));
    labels_draw(&labels, ui);
    labels_free(&labels);
}

static Extent draw_goal(void **state, const char *status, const char *text) {
    RenderFixture *fixture = fixture_reset(state);
    fixture_draw(fixture, interpolated_at(&fixture->scene.snapshot),
                 &(Overlay){.status = status, .add_more = add_goal, .user = (void *)text});
    Extent red = {WIDTH, -1, HEIGHT, -1};
    for (int i = 0; i < WIDTH * HEIGHT; i++) {
        if (is_red(&fixture->pixels[3 * i])) {
            int x = i % WIDTH, y = i / WIDTH;
            red = (Extent){MIN(red.left, x), MAX(red.right, x), MIN(red.top, y), MAX(red.bottom, y)};
        }
    }
    return red;
}

static void text_moves_only_when_a_panel_is_in_its_way(void **state) {
    Extent alone = draw_goal(state, NULL, "Climb the wall");
    assert_int_equal(draw_goal(state, "9\n9", "Climb the wall").top, alone.top);
    // Two lines of 19 pixels, a margin of 10, and a gap of 5.
    assert_int_equal(draw_goal(state, "60 frames a second\nCPU", "Climb the wall").top, alone.top + 2 * 19 + 15);
    assert_int_equal(draw_goal(state, "60 frames a second\n\n\n\n\n\n\n\n\nCPU", "Climb the wall").top, alone.top);
}

static void long_text_shrinks_to_fit(void **state) {
    Extent goal = draw_goal(state, NULL, "Make for the lighthouse. Punch through the crates");
    assert_between(goal.left, 5, 30);
    assert_between(goal.right, WIDTH - 30, WIDTH - 5);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(text_moves_only_when_a_panel_is_in_its_way),
        cmocka_unit_test(long_text_shrinks_to_fit),
    };
    return cmocka_run_group_tests(tests, fixture_open, fixture_close);
}

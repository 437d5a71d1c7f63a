// The overlay's notice, measured by the dark panel behind it.
#include "base/memory.h"
#include "tests/render/render_fixture.h"

#include <string.h>

typedef struct Panel {
    int left, right, top, bottom;
} Panel;

static Panel draw_notice(void **state, const char *notice) {
    RenderFixture *fixture = fixture_reset(state);
    fixture_draw(fixture, interpolated_at(&fixture->scene.snapshot), &(Overlay){.notice = notice});
    Panel panel = {WIDTH, -1, HEIGHT, -1};
    for (int i = 0; i < WIDTH * HEIGHT; i++) {
        if (fixture->pixels[3 * i + 2] < 80) {
            int x = i % WIDTH, y = i / WIDTH;
            panel = (Panel){MIN(panel.left, x), MAX(panel.right, x), MIN(panel.top, y), MAX(panel.bottom, y)};
        }
    }
    return panel;
}

static void each_line_is_a_row_however_it_ends(void **state) {
    assert_int_equal(draw_notice(state, "").right, -1);
    Panel one = draw_notice(state, "bad"), three = draw_notice(state, "bad\r\n\nbad\n");
    assert_near(three.bottom - three.top, one.bottom - one.top + 2 * 19, 1);
    assert_near(three.right, one.right, 0);
    assert_near(one.left + one.right, WIDTH, 2);
}

static void words_paths_and_floods_all_stay_in_the_picture(void **state) {
    static const char *const pieces[] = {"word ", "/caf\xc3\xa9", "\x80", "\n"};
    for (size_t i = 0; i < COUNT_OF(pieces); i++) {
        char text[4000] = "";
        for (size_t used = 0, size = strlen(pieces[i]); used + size < sizeof text; used += size) {
            memcpy(text + used, pieces[i], size);
        }
        Panel panel = draw_notice(state, text);
        assert_between(panel.left, 5, WIDTH / 2.);
        assert_between(panel.right, WIDTH / 2., WIDTH - 5);
        assert_between(panel.top, 5, HEIGHT / 4.);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_line_is_a_row_however_it_ends),
        cmocka_unit_test(words_paths_and_floods_all_stay_in_the_picture),
    };
    return cmocka_run_group_tests(tests, fixture_open, fixture_close);
}

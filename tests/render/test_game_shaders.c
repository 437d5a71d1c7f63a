// A game's own fragment shader: what it is given, and what happens when its file changes.
#include "platform/platform.h"
#include "tests/render/fake_model.h"

#include <stdio.h>
#include <string.h>

static const char *write_shader(const char *name, const char *body) {
    char text[512];
    snprintf(text, sizeof text, "void material(inout Surface surface) {\n    is_unlit = true;\n    %s;\n}\n", body);
    return scratch_file(name, text);
}

// Draws until the renderer has noticed the file, which it polls, and the middle or the problem has changed.
static void draw_until_reloaded(RenderFixture *fixture, const FakeModel *fake) {
    uint8_t before[3];
    memcpy(before, fixture_pixel(fixture, 0, 0, 0), sizeof before);
    bool had_problem = renderer_problem(fixture->renderer);
    for (int frame = 0; memcmp(before, fixture_pixel(fixture, 0, 0, 0), sizeof before) == 0 &&
                        had_problem == (renderer_problem(fixture->renderer) != NULL);
         frame++) {
        assert_true(frame < 200);
        platform_sleep(0.05);
        fixture_draw_model(fixture, fake);
    }
}

static void it_gets_parameters_and_coordinates_for_its_material_alone(void **state) {
    RenderFixture *fixture = fixture_reset_dark(state);
    FakeModel fake;
    fake_model_init(&fake);
    fake.model.mesh_count = 2;
    fake.worlds[1] = translation(0, 2.5f, 0);
    fake.materials[1].is_unlit = true;
    fake.variant.shader_material = 0;
    fake.variant.shader =
        write_shader("inputs.frag", "if (local_position.y < -0.5) discard;\n"
                                    "surface.base_color = vec3(parameters[0], parameters[7], uv.x > 0.5)");
    SnapshotProp props[] = {fake_prop(&fake, translation(-2, 0, 0), UINT32_MAX),
                            fake_prop(&fake, translation(2, 0, 0), UINT32_MAX)};
    props[0].parameters[0] = props[1].parameters[7] = 1;
    fixture_draw_props(fixture, props, 2);
    assert_null(renderer_problem(fixture->renderer));
    assert_color(fixture_pixel(fixture, -2.5f, 0, 0), 255, 0, 0);
    assert_color(fixture_pixel(fixture, 2.5f, 0, 0), 0, 255, 255);
    assert_color(fixture_pixel(fixture, 2.5f, -0.8f, 0), 0, 0, 0);
    assert_color(fixture_pixel(fixture, 2, 2.5f, 0), 255, 255, 255);
}

static void an_edit_is_reloaded_and_a_bad_one_keeps_the_last_good(void **state) {
    RenderFixture *fixture = fixture_reset_dark(state);
    FakeModel fake;
    fake_model_init(&fake);
    fake.materials[0].is_unlit = true;
    fake.variant.shader = scratch_path("edited.frag");
    fixture_draw_model(fixture, &fake);
    assert_contains(renderer_problem(fixture->renderer), "edited.frag");
    assert_color(fixture_pixel(fixture, 0, 0, 0), 255, 255, 255);

    write_shader("edited.frag", "surface.base_color = vec3(1, 0, 0)");
    draw_until_reloaded(fixture, &fake);
    assert_null(renderer_problem(fixture->renderer));
    assert_color(fixture_pixel(fixture, 0, 0, 0), 255, 0, 0);

    write_shader("edited.frag", "surface.base_color = misspelt");
    draw_until_reloaded(fixture, &fake);
    assert_contains(renderer_problem(fixture->renderer), "edited.frag");
    assert_contains(renderer_problem(fixture->renderer), "misspelt");
    assert_contains(renderer_problem(fixture->renderer), ":3("); // its line, as Mesa writes it
    // A variant that is first needed now is made from the last good text too.
    fake.materials[0].is_double_sided = true;
    fake_model_renew(&fake);
    fixture_draw_model(fixture, &fake);
    assert_color(fixture_pixel(fixture, 0, 0, 0), 255, 0, 0);

    fake.variant.shader = scratch_file("whole.frag", "void main() {}");
    fixture_draw_model(fixture, &fake);
    assert_contains(renderer_problem(fixture->renderer), "whole.frag: a shader must define");

    fixture_draw_scene(fixture);
    assert_null(renderer_problem(fixture->renderer));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(it_gets_parameters_and_coordinates_for_its_material_alone),
        cmocka_unit_test(an_edit_is_reloaded_and_a_bad_one_keeps_the_last_good),
    };
    return cmocka_run_group_tests(tests, fixture_open, fixture_close);
}

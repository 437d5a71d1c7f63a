// Wrote the saves, the recording and the reports in data/. The fixtures never change: a new release adds its own.
//
// It was linked to the release's library (commit 9ff51c3, on PoCL with 8 lanes), and run in a copy of data/:
//     cc -I include write_fixtures.c report.c -L RELEASE/build -lkeel -o write_fixtures
// `write_fixtures --reports` writes the reports alone, for when report.c is extended. Run it on the release only.
// The other files are its inputs. dummy.glb is boxes on the hero's skeleton, with four of its clips at fewer keys.
#include "report.h"

#include <stdio.h>

static FILE *report_file;

static void write_line(const char *line, double tolerance) {
    (void)tolerance;
    fprintf(report_file, "%s\n", line);
}

static ReportFn *into(const char *path) {
    report_file = report_file ? freopen(path, "w", report_file) : fopen(path, "w");
    REQUIRE(report_file);
    return write_line;
}

static void add_figures(keel_world *world) {
    keel_figure_def def = KEEL_FIGURE_DEFAULTS;
    def.model = "dummy.json", def.position = (keel_vec3){-2, 5.5F, 0};
    keel_figure removed = keel_figure_add(world, &def), walker = keel_figure_add(world, &def);
    def.position.x = 10, def.scale = 0.8F, def.stretch.y = 1.3F, def.rotation = (keel_quat){0, 0.6F, 0, 0.8F};
    keel_figure waver = keel_figure_add(world, &def);

    keel_clip walk = KEEL_CLIP_DEFAULTS, punch = walk, wave = walk;
    walk.name = "walk", walk.loops = 1, walk.speed = 0.8F, walk.time = 0.1F;
    punch.name = "punch", punch.loops = 1, punch.additive = 1, punch.weight = 0.5F;
    wave.name = "wave", wave.start = 0.2F, wave.end = 1, wave.time = 0.8F, wave.speed = -0.4F, wave.whole_body = 1;
    keel_figure actor = keel_character_figure(world, keel_character_find(world, "actor"));
    REQUIRE(keel_figure_play(world, walker, KEEL_LAYER_LOCOMOTION, &walk) &&
            keel_figure_play(world, walker, KEEL_LAYER_ACTION, &punch) &&
            keel_figure_play(world, waver, KEEL_LAYER_IDLE, &wave) &&
            keel_figure_play(world, actor, KEEL_LAYER_ACTION, &wave) && keel_figure_remove(world, removed));
}

// Leaves used and free slots, and work that is pending for the next tick.
static void write_save(const char *scene, const char *path) {
    keel_world *world = keel_world_load(scene, NULL);
    REQUIRE(world);
    add_figures(world);
    keel_body scaled = keel_body_find(world, "scaled");
    keel_npc walker = keel_npc_find(world, "walker");
    REQUIRE(keel_body_set_scale(world, scaled, (keel_vec3){2, 0.5F, 1.5F}));
    REQUIRE(keel_character_teleport(world, keel_character_find(world, "roller"), (keel_vec3){-30, 10, 0}, 1.5707964F));
    REQUIRE(keel_character_set_parent(world, keel_character_find(world, "rider"), keel_body_find(world, "lift")));
    step_world(world, 20);

    keel_body_def late = KEEL_BODY_DEFAULTS;
    late.name = "late", late.shape = keel_hull_from_model(world, "dummy.glb", 0.5F), late.position.x = 18;
    late.position.y = 12;
    REQUIRE(keel_body_add(world, &late).id && keel_npc_hurt(world, keel_npc_find(world, "corpse"), 100));
    step_world(world, 19);
    REQUIRE(keel_npc_hurt(world, walker, 7));
    step_world(world, 1);
    REQUIRE(keel_npc_raise(world, walker, "howl"));
    REQUIRE(keel_body_apply_force(world, scaled, (keel_vec3){0, 2e4F, 0}, NULL, (keel_vec3){0}));
    REQUIRE(keel_world_save_file(world, path));
    keel_world_destroy(world);
}

static void play(keel_session *session, keel_input input, int ticks) {
    input.size = sizeof input;
    REQUIRE(keel_session_steer(session, &input));
    for (int i = 0; i < ticks; i++) {
        REQUIRE(keel_session_step(session));
    }
}

static void write_recording(const char *scene, const char *path) {
    keel_level level = KEEL_LEVEL_DEFAULTS;
    level.name = "release", level.scene = scene, level.record = path, level.rewind = 2;
    keel_session *session = keel_session_start(&level);
    REQUIRE(session);
    play(session, (keel_input){.move = {-1, 0, 0}}, 5);
    REQUIRE(keel_session_restart(session));
    play(session, (keel_input){.move = {0, 0, 1}, .gait = KEEL_RUN}, 25);
    play(session, (keel_input){.move = {0.5F, 0, 0.5F}, .jump = 1, .action = "punch"}, 15);
    REQUIRE(keel_session_rewind(session, 0.2));
    play(session, (keel_input){.move = {-1, 0, 0}, .gait = KEEL_WALK, .looking = 1, .look_at = {1, 2, 3}}, 20);
    play(session, (keel_input){.crouch = 1, .action = "cheer"}, 10);
    REQUIRE(keel_session_end(session));
}

int main(int count, char **arguments) {
    (void)arguments;
    if (count == 1) {
        write_save("scene2d.json", "world2d.keelsave");
        write_save("scene3d.json", "world3d.keelsave");
        write_recording("scene3d.json", "play3d.keelplay");
    }
    report_scene("scene2d.json", into("scene2d.txt"));
    report_scene("scene3d.json", into("scene3d.txt"));
    report_save("world2d.keelsave", into("world2d.txt"));
    report_save("world3d.keelsave", into("world3d.txt"));
    report_recording("play3d.keelplay", "scene3d.json", into("play3d.txt"));
    return fclose(report_file) != 0;
}

// Describes the fixtures. What a save keeps only for the build that wrote it is left out: sleep, contacts, fades and
// the states of characters' layers.
#include "report.h"

#include <inttypes.h>
#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

#define COUNT(array) (sizeof(array) / sizeof *(array))
#define VEC "%.5f %.5f %.5f"
#define XYZ(v) (v).x, (v).y, (v).z
#define ID "%" PRIx64

// Stored values must come back exactly. Simulated ones leave room for a better solver.
static const double stored = 1e-4, computed = 2e-3, soon_after = 0.03, after_half_a_second = 0.12;

static const char *const body_names[] = {
    "floor",  "box",  "sphere",    "capsule",       "hull",        "compound",   "scaled",      "removed",  "sleeper",
    "skater", "pool", "cork",      "gate",          "lift",        "pad",        "mesh",        "field",    "chain",
    "link",   "late", "weld_body", "distance_body", "spring_body", "hinge_body", "slider_body", "ball_body"};
static const char *const joint_names[] = {"weld", "distance", "spring", "hinge", "slider", "ball", "pair"};
static const char *const character_names[] = {"player", "rider", "roller", "faller", "actor"};
static const char *const bone_names[] = {"hips", "chest", "head", "hand_l", "hand_r", "shin_l", "foot_l", "foot_r"};
static const char *const npc_names[] = {"chaser", "walker", "corpse", "sentry"};

// The release's ids are a generation above a slot. Trying them all finds unnamed objects, and shows that removed ones
// stay refused.
enum { SLOTS = 96, GENERATIONS = 4 };
#define FOR_IDS(id)                                                                                                    \
    for (uint64_t id = 1; (id) >> 32 < GENERATIONS; (id) += (uint32_t)(id) < SLOTS ? 1 : (1ULL << 32) - SLOTS)

static ReportFn *output;
static const char *stage;

void require(bool ok, const char *call) {
    if (!ok) {
        fprintf(stderr, "%s failed: %s\n", call, keel_last_error());
        abort();
    }
}

void step_world(keel_world *world, int ticks) {
    for (int i = 0; i < ticks; i++) {
        REQUIRE(keel_world_step(world));
    }
}

__attribute__((format(printf, 2, 3))) static void say(double tolerance, const char *format, ...) {
    char line[1024];
    int length = snprintf(line, sizeof line, "%s: ", stage);
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(line + length, sizeof line - (size_t)length, format, arguments);
    va_end(arguments);
    output(line, tolerance);
}

static const char *or_none(const char *text) {
    return text ? text : "none";
}

static void report_name_ids(keel_world *world) {
    for (size_t i = 0; i < COUNT(body_names); i++) {
        say(0, "body %s is " ID, body_names[i], keel_body_find(world, body_names[i]).id);
    }
    for (size_t i = 0; i < COUNT(joint_names); i++) {
        say(0, "joint %s is " ID, joint_names[i], keel_joint_find(world, joint_names[i]).id);
    }
    for (size_t i = 0; i < COUNT(character_names); i++) {
        say(0, "character %s is " ID, character_names[i], keel_character_find(world, character_names[i]).id);
    }
    for (size_t i = 0; i < COUNT(npc_names); i++) {
        say(0, "npc %s is " ID, npc_names[i], keel_npc_find(world, npc_names[i]).id);
    }
    say(0, "the player is " ID, keel_character_find(world, NULL).id);
}

// The API has no getters for a joint's settings, so they show in where its bodies go.
static void report_named_positions(keel_world *world, double tolerance) {
    say(stored, "time %.5f", keel_world_time(world));
    for (size_t i = 0; i < COUNT(body_names); i++) {
        keel_body_state body = KEEL_BODY_STATE;
        if (keel_body_get(world, keel_body_find(world, body_names[i]), &body)) {
            say(tolerance, "body %s at " VEC " turned " VEC, body_names[i], XYZ(body.position), XYZ(body.rotation));
        }
    }
    for (size_t i = 0; i < COUNT(joint_names); i++) {
        say(0, "joint %s exists %d", joint_names[i], keel_joint_find(world, joint_names[i]).id != 0);
    }
    for (size_t i = 0; i < COUNT(character_names); i++) {
        keel_character_state state = KEEL_CHARACTER_STATE;
        keel_character character = keel_character_find(world, character_names[i]);
        REQUIRE(keel_character_get(world, character, &state));
        // Without the release's caches a limp character's own position is briefly too high, so take its hips'.
        keel_body_state hips = KEEL_BODY_STATE;
        if (state.ragdoll && keel_body_get(world, keel_character_limb(world, character, NULL), &hips)) {
            state.position = hips.position;
        }
        say(tolerance, "character %s at " VEC " height %.5f ragdoll %u", character_names[i], XYZ(state.position),
            state.height, state.ragdoll);
    }
    for (size_t i = 0; i < COUNT(npc_names); i++) {
        keel_npc_state npc = KEEL_NPC_STATE;
        REQUIRE(keel_npc_get(world, keel_npc_find(world, npc_names[i]), &npc));
        say(tolerance, "npc %s %s at " VEC " health %.5f task %s", npc_names[i], npc.type, XYZ(npc.position),
            npc.health, or_none(npc.task));
    }
}

static void report_bodies(keel_world *world, double tolerance) {
    FOR_IDS(id) {
        keel_body_state body = KEEL_BODY_STATE;
        if (keel_body_get(world, (keel_body){id}, &body)) {
            say(tolerance, "body " ID " at " VEC " turned " VEC " %.5f velocity " VEC " spin " VEC, id,
                XYZ(body.position), XYZ(body.rotation), body.rotation.w, XYZ(body.velocity),
                XYZ(body.angular_velocity));
        }
    }
}

static keel_hit raycast(keel_world *world, keel_vec3 origin, keel_vec3 translation, uint32_t layers) {
    keel_query_def ray = KEEL_QUERY_DEFAULTS;
    ray.origin = origin, ray.translation = translation, ray.layers = layers, ray.sensors = 1;
    keel_hit hit = KEEL_HIT;
    REQUIRE(keel_query_now(world, &ray, &hit, 1, NULL));
    return hit;
}

// Rays find the shapes of bodies, their layers, and the colliders of the tile map.
static void report_shapes(keel_world *world) {
    for (size_t i = 0; i < COUNT(body_names); i++) {
        keel_body_state body = KEEL_BODY_STATE;
        if (keel_body_get(world, keel_body_find(world, body_names[i]), &body)) {
            keel_vec3 above = {body.position.x + 0.11F, body.position.y + 1.3F, body.position.z + 0.03F};
            keel_hit hit = raycast(world, above, (keel_vec3){0, -2, 0}, KEEL_ALL_LAYERS);
            say(computed, "a ray at %s hits " ID " at " VEC " normal " VEC ", and in layer 1 " ID, body_names[i],
                hit.body.id, XYZ(hit.point), XYZ(hit.normal), raycast(world, above, (keel_vec3){0, -2, 0}, 2).body.id);
        }
    }
    for (int column = 0; column < 8; column++) {
        keel_hit hit = raycast(world, (keel_vec3){6.25F + 0.5F * (float)column, 5, 0}, (keel_vec3){0, -3, 0}, 1);
        say(computed, "a ray down tile column %d hits " ID " at " VEC, column, hit.body.id, XYZ(hit.point));
    }
}

static void report_characters(keel_world *world) {
    FOR_IDS(id) {
        keel_character_state state = KEEL_CHARACTER_STATE;
        keel_controller controller = KEEL_CONTROLLER_DEFAULTS;
        if (keel_character_get(world, (keel_character){id}, &state)) {
            REQUIRE(keel_character_get_controller(world, (keel_character){id}, &controller));
            say(stored, "character " ID " at " VEC " heading %.5f up " VEC " crouching %u teleports %u ragdoll %u", id,
                XYZ(state.position), state.heading, XYZ(state.up), state.crouching, state.teleports, state.ragdoll);
            say(stored, "character " ID " shape %d radius %.5f height %.5f mass %.5f jog %.5f run %.5f hulls %u", id,
                controller.shape, controller.radius, controller.height, controller.mass, controller.jog_speed,
                controller.run_speed, controller.hulls);
        }
    }
    for (size_t i = 0; i < COUNT(bone_names); i++) {
        say(0, "limb %s is " ID, bone_names[i],
            keel_character_limb(world, keel_character_find(world, "faller"), bone_names[i]).id);
    }
    for (uint32_t i = 0; i < keel_impulse_count(world); i++) {
        keel_impulse impulse = KEEL_IMPULSE;
        REQUIRE(keel_impulse_get(world, i, &impulse));
        say(stored, "impulse of kind %d from " ID " on " ID " " VEC, impulse.kind, impulse.source.id, impulse.body.id,
            XYZ(impulse.impulse));
    }
}

static void report_sprites(keel_world *world) {
    FOR_IDS(id) {
        keel_sprite_state sprite = KEEL_SPRITE_STATE;
        if (keel_sprite_get(world, (keel_sprite){id}, &sprite)) {
            say(0, "sprite " ID " plays %s frame %u finished %u", id, sprite.animation, sprite.frame, sprite.finished);
        }
    }
}

static void report_npcs(keel_world *world) {
    FOR_IDS(id) {
        keel_npc_state npc = KEEL_NPC_STATE;
        if (keel_npc_get(world, (keel_npc){id}, &npc)) {
            say(stored, "npc " ID " body " ID " character " ID " facing " VEC " plays %s frame %u", id, npc.body.id,
                npc.character.id, XYZ(npc.facing), or_none(npc.animation), npc.frame);
        }
    }
    for (uint32_t i = 0; i < keel_npc_event_count(world); i++) {
        keel_npc_event event = KEEL_NPC_EVENT;
        REQUIRE(keel_npc_event_get(world, i, &event));
        say(0, "npc " ID " raised %s", event.npc.id, event.name);
    }
}

// A negative tolerance leaves out the bones, which a restored world has not posed until it has stepped.
static void report_figure(keel_world *world, keel_figure figure, double bone_tolerance) {
    uint32_t count = keel_figure_joint_count(world, figure);
    for (int layer = KEEL_LAYER_IDLE; count && layer <= KEEL_LAYER_LOOK; layer++) {
        keel_clip clip = KEEL_CLIP_DEFAULTS;
        REQUIRE(keel_figure_playing(world, figure, (keel_layer)layer, &clip));
        if (clip.name) {
            say(stored,
                "figure " ID " layer %d plays %s from %.5f to %.5f time %.5f speed %.5f weight %.5f flags %u%u%u%u",
                figure.id, layer, clip.name, clip.start, clip.end, clip.time, clip.speed, clip.weight, clip.loops,
                clip.additive, clip.whole_body, clip.model_space);
        }
    }
    for (size_t i = 0; i < COUNT(bone_names) && count && bone_tolerance >= 0; i++) {
        uint32_t bone;
        keel_matrix matrix;
        REQUIRE(keel_figure_joint_find(world, figure, bone_names[i], &bone) &&
                keel_figure_joints(world, figure, bone, 1, &matrix));
        say(bone_tolerance, "figure " ID " bone %s at " VEC, figure.id, bone_names[i], matrix.rows[0][3],
            matrix.rows[1][3], matrix.rows[2][3]);
    }
}

static void report_figures(keel_world *world, double bone_tolerance) {
    FOR_IDS(id) {
        report_figure(world, (keel_figure){id}, bone_tolerance);
    }
    report_figure(world, keel_character_figure(world, keel_character_find(world, "actor")), bone_tolerance);
    // A ragdoll's bones that have no body of their own start from another pose.
    report_figure(world, keel_character_figure(world, keel_character_find(world, "faller")), 3 * bone_tolerance);
}

// The change of velocity shows each body's mass and inertia.
static void push_named_bodies(keel_world *world) {
    for (size_t i = 0; i < COUNT(body_names); i++) {
        (void)keel_body_apply_impulse(world, keel_body_find(world, body_names[i]), (keel_vec3){100, 0, 0}, NULL,
                                      (keel_vec3){0, 0, 5});
    }
}

// Tile maps and joints have no getter, so removal shows which exist. Colliders and sprites must go with their owners.
static void report_removals(keel_world *world) {
    FOR_IDS(id) {
        if (keel_tile_map_remove(world, (keel_tile_map){id})) {
            say(0, "tile map " ID, id);
        }
        if (keel_joint_remove(world, (keel_joint){id})) {
            say(0, "joint " ID, id);
        }
    }
    REQUIRE(keel_body_remove(world, keel_body_find(world, "hull")));
    report_sprites(world);
    say(0, "a ray at the tiles hits " ID, raycast(world, (keel_vec3){6.25F, 5, 0}, (keel_vec3){0, -3, 0}, 1).body.id);
}

static void report_long_run(keel_world *world) {
    step_world(world, 150);
    REQUIRE(keel_character_set_ragdoll(world, keel_character_find(world, "faller"), false));
    step_world(world, 150);
    keel_character_state faller = KEEL_CHARACTER_STATE;
    REQUIRE(keel_character_get(world, keel_character_find(world, "faller"), &faller));
    say(0.05, "faller stands at height %.5f grounded %u ragdoll %u", faller.position.y, faller.grounded,
        faller.ragdoll);
    int strays = 0;
    FOR_IDS(id) {
        keel_body_state body = KEEL_BODY_STATE;
        strays += keel_body_get(world, (keel_body){id}, &body) && !(body.position.y > -0.6F && body.position.y < 20);
    }
    say(0, "%d bodies fell through the floor or flew off", strays);
}

void report_save(const char *save, ReportFn *report) {
    output = report;
    keel_world *world = keel_world_create(&KEEL_WORLD_DEFAULTS);
    REQUIRE(world && keel_world_restore_file(world, save));
    stage = "restored";
    report_name_ids(world);
    report_named_positions(world, stored);
    report_bodies(world, stored);
    report_shapes(world);
    report_characters(world);
    report_sprites(world);
    report_npcs(world);
    report_figures(world, -1);
    stage = "pushed";
    push_named_bodies(world);
    report_bodies(world, computed);
    stage = "removed";
    report_removals(world);

    REQUIRE(keel_world_restore_file(world, save));
    stage = "tick 1";
    step_world(world, 1);
    report_npcs(world);
    stage = "tick 3";
    step_world(world, 2);
    report_named_positions(world, soon_after);
    report_figures(world, soon_after);
    stage = "tick 25";
    step_world(world, 22);
    report_named_positions(world, after_half_a_second);
    report_sprites(world);
    report_figures(world, after_half_a_second);
    keel_character_state player = KEEL_CHARACTER_STATE;
    REQUIRE(keel_character_get(world, keel_character_find(world, NULL), &player));
    say(0, "the player's layers are %s %s %s %s", or_none(player.layers[0]), or_none(player.layers[1]),
        or_none(player.layers[2]), or_none(player.layers[3]));
    stage = "later";
    report_long_run(world);
    keel_world_destroy(world);
}

void report_scene(const char *scene, ReportFn *report) {
    output = report;
    keel_world *world = keel_world_load(scene, NULL);
    REQUIRE(world);
    stage = "loaded";
    report_named_positions(world, stored);
    stage = "tick 30";
    step_world(world, 30);
    report_named_positions(world, after_half_a_second);
    keel_world_destroy(world);
}

void report_recording(const char *recording, const char *scene, ReportFn *report) {
    output = report;
    keel_level level = KEEL_LEVEL_DEFAULTS;
    level.name = "release", level.scene = scene, level.replay = recording;
    keel_session *session = keel_session_start(&level);
    REQUIRE(session);
    stage = "replay";
    keel_character_state player = KEEL_CHARACTER_STATE;
    for (int step = 0; step < 1000 && !keel_session_is_over(session); step++) {
        REQUIRE(keel_session_step(session));
        const keel_input *input = keel_session_input(session);
        keel_world *world = keel_session_world(session);
        REQUIRE(keel_character_get(world, keel_character_find(world, NULL), &player));
        say(stored, "time %.5f move " VEC " gait %d jump %u crouch %u looking %u at " VEC " action %s",
            keel_world_time(world), XYZ(input->move), input->gait, input->jump, input->crouch, input->looking,
            XYZ(input->look_at), or_none(input->action));
    }
    say(0.25, "the player ends at " VEC, XYZ(player.position));
    REQUIRE(keel_session_end(session));
}

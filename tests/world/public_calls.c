#include "tests/world/public_calls.h"

#include "base/error.h"
#include "tests/support/testing.h"

#define MODEL KEEL_SOURCE_DIR "/assets/characters/guard.glb"
#define NPC_FILE KEEL_SOURCE_DIR "/assets/configs/npcs.json"

static const keel_vec3 zero = {0}, one = {1, 1, 1}, corners[] = {{0, 0, 0}, {1, 0, 0}, {0, 1, 0}};
static const keel_quat upright = {0, 0, 0, 1};

static const keel_body_def *body_def(keel_body_type type, const char *name, float x) {
    static keel_body_def def;
    def = KEEL_BODY_DEFAULTS;
    def.type = type;
    def.name = name;
    def.shape = keel_box(1, 1, 1);
    def.position.x = x;
    return &def;
}

static const keel_joint_def *joint_def(keel_joint_type type, const char *name, keel_body a, keel_body b) {
    static keel_joint_def def;
    def = KEEL_JOINT_DEFAULTS;
    def.type = type;
    def.name = name;
    def.body_a = a;
    def.body_b = b;
    return &def;
}

static const keel_character_def *character_def(const char *name, float x) {
    static keel_character_def def;
    def = KEEL_CHARACTER_DEFAULTS;
    def.name = name;
    def.position.x = x;
    return &def;
}

static const keel_npc_def *npc_def(const char *name, float x) {
    static keel_npc_def def;
    def = KEEL_NPC_DEFAULTS;
    def.type = "fox";
    def.name = name;
    def.position.x = x;
    return &def;
}

static const keel_atlas_def *atlas_def(void) {
    static keel_atlas_def def;
    def = KEEL_ATLAS_DEFAULTS;
    def.path = KEEL_SOURCE_DIR "/assets/images/meadow/meadow.atlas";
    return &def;
}

static const keel_sprite_def *sprite_def(keel_atlas atlas, keel_body body) {
    static keel_sprite_def def;
    def = KEEL_SPRITE_DEFAULTS;
    def.atlas = atlas;
    def.animation = "crate";
    def.body = body;
    return &def;
}

static const keel_tile_map_def *map_def(keel_atlas atlas) {
    static const char *const rows[] = {"#-"};
    static const keel_tile legend[] = {KEEL_TILE("#", "crate", KEEL_TILE_SOLID, KEEL_PICK_TIME),
                                       KEEL_TILE("-", "crate", KEEL_TILE_ONE_WAY, KEEL_PICK_TIME)};
    static keel_tile_map_def def;
    def = KEEL_TILE_MAP_DEFAULTS;
    def.atlas = atlas;
    def.rows = rows, def.row_count = 1;
    def.legend = legend, def.legend_count = 2;
    def.position.x = 100;
    return &def;
}

static const keel_query_def *query_def(keel_body ignore, keel_character ignore_character) {
    static keel_query_def def;
    def = KEEL_QUERY_DEFAULTS;
    def.translation.y = -1;
    def.ignore = ignore;
    def.ignore_character = ignore_character;
    return &def;
}

static const keel_filter *filter_def(keel_body body, keel_character character) {
    static keel_filter def;
    def = KEEL_FILTER_DEFAULTS;
    def.body = body;
    def.character = character;
    return &def;
}

static const keel_clip *clip_def(void) {
    static keel_clip def;
    def = KEEL_CLIP_DEFAULTS;
    def.name = "0";
    return &def;
}

static const keel_part *part_def(void) {
    static keel_part def;
    def = KEEL_PART_DEFAULTS;
    def.shape = keel_sphere(1);
    return &def;
}

static const keel_prop_def *prop_def(const char *name, keel_body body) {
    static keel_prop_def def;
    def = KEEL_PROP_DEFAULTS;
    def.name = name;
    def.model = MODEL;
    def.parent.body = body;
    return &def;
}

static const keel_light_def *light_def(const char *name, keel_figure figure) {
    static keel_light_def def;
    def = KEEL_LIGHT_DEFAULTS;
    def.name = name;
    def.parent.figure = figure;
    return &def;
}

static const keel_camera *camera_def(keel_body body) {
    static keel_camera def;
    def = KEEL_CAMERA_DEFAULTS;
    def.parent.body = body;
    return &def;
}

static const keel_emitter_def *emitter_def(keel_body body, keel_figure figure) {
    static keel_emitter_def def;
    def = KEEL_EMITTER_DEFAULTS;
    def.name = "torch";
    def.parent = (keel_parent){body, figure, NULL};
    return &def;
}

static const keel_attachment_def *attachment_def(const char *name, const char *model, keel_body body) {
    static keel_attachment_def def;
    def = KEEL_ATTACHMENT_DEFAULTS;
    def.name = name;
    def.model = model;
    def.body = body;
    return &def;
}

static bool never(const keel_npc_senses *senses, void *user) {
    (void)senses, (void)user;
    return false;
}

static void stand(const keel_npc_senses *senses, keel_npc_plan *plan, void *user) {
    (void)senses, (void)plan, (void)user;
}

static void draw_nothing(const keel_vec3 *from, const keel_vec3 *to, keel_debug_kind kind, uint32_t color, void *user) {
    (void)from, (void)to, (void)kind, (void)color, (void)user;
}

void subject_populate(Subject *subject) {
    keel_world *world = subject->world;
    Ids *ids = &subject->ids;
    assert_ok(keel_npc_types_load(world, NPC_FILE));
    ids->crate = keel_body_add(world, body_def(KEEL_DYNAMIC, "crate", 0));
    ids->wheel_body = keel_body_add(world, body_def(KEEL_DYNAMIC, NULL, 2));
    ids->lift = keel_body_add(world, body_def(KEEL_KINEMATIC, NULL, 10));
    ids->doomed_body = keel_body_add(world, body_def(KEEL_DYNAMIC, NULL, 20));
    ids->hinge = keel_joint_add(world, joint_def(KEEL_HINGE, "hinge", ids->crate, (keel_body){0}));
    ids->axle = keel_joint_add(world, joint_def(KEEL_JOINT_WHEEL, NULL, ids->crate, ids->wheel_body));
    ids->socket = keel_joint_add(world, joint_def(KEEL_BALL, NULL, ids->crate, (keel_body){0}));
    ids->doomed_joint = keel_joint_add(world, joint_def(KEEL_HINGE, NULL, ids->crate, (keel_body){0}));
    ids->banner = keel_prop_add(world, prop_def("banner", (keel_body){0}));
    ids->doomed_prop = keel_prop_place(world, KEEL_SOURCE_DIR "/tests/animation/face.gltf", zero);
    ids->lamp = keel_light_add(world, light_def("lamp", (keel_figure){0}));
    ids->doomed_light = keel_light_add(world, &KEEL_LIGHT_DEFAULTS);
    assert_ok(keel_body_set_model(world, ids->crate, MODEL));
    ids->hero = keel_character_add(world, character_def("hero", 30));
    ids->doomed_character = keel_character_add(world, character_def(NULL, 40));
    ids->statue = keel_figure_add(world, &KEEL_FIGURE_DEFAULTS);
    ids->doomed_figure = keel_figure_add(world, &KEEL_FIGURE_DEFAULTS);
    keel_figure_def face = KEEL_FIGURE_DEFAULTS;
    face.model = KEEL_SOURCE_DIR "/tests/animation/face.json";
    ids->face = keel_figure_add(world, &face);
    keel_body load = keel_body_add(world, body_def(KEEL_DYNAMIC, NULL, 70));
    ids->hat = keel_attachment_add(world, ids->statue, attachment_def("hat", MODEL, (keel_body){0}));
    ids->load = keel_attachment_add(world, ids->statue, attachment_def("load", NULL, load));
    ids->doomed_attachment = keel_attachment_add(world, ids->statue, attachment_def("pin", NULL, (keel_body){0}));
    ids->torch = keel_emitter_add(world, emitter_def(ids->crate, (keel_figure){0}));
    ids->doomed_emitter = keel_emitter_add(world, &KEEL_EMITTER_DEFAULTS);
    ids->fox = keel_npc_add(world, npc_def("fox", 50));
    ids->doomed_npc = keel_npc_add(world, npc_def(NULL, 60));
    ids->atlas = keel_atlas_load(world, atlas_def());
    ids->sprite = keel_sprite_add(world, sprite_def(ids->atlas, ids->crate));
    ids->doomed_sprite = keel_sprite_add(world, sprite_def(ids->atlas, ids->crate));
    ids->doomed_map = keel_tile_map_add(world, map_def(ids->atlas));
    for (const uint64_t *id = (const uint64_t *)ids; id < (const uint64_t *)(ids + 1); id++) {
        assert_ok(*id);
    }
}

typedef struct Run {
    bool (*is_chosen)(const PublicCall *call, void *user);
    void (*check)(const PublicCall *call, bool result, void *user);
    void *user;
    PublicCall call;
} Run;

static bool begins(Run *run, PublicCall call) {
    run->call = call;
    bool is_chosen = run->is_chosen(&run->call, run->user);
    error_set("%s", "");
    return is_chosen;
}

#define ROW(effect, name, source, result)                                                                              \
    (begins(run, (PublicCall){#name, effect, source}) ? run->check(&run->call, result, run->user) : (void)0)
// By what shows success: a result that is true, an id, a shape, or nothing.
#define CALL(effect, name, ...) ROW(effect, name, #__VA_ARGS__, name(__VA_ARGS__))
#define CALL_ID(effect, name, ...) ROW(effect, name, #__VA_ARGS__, name(__VA_ARGS__).id)
#define CALL_SHAPE(effect, name, ...) ROW(effect, name, #__VA_ARGS__, name(__VA_ARGS__).kind)
#define CALL_ANY(effect, name, ...) ROW(effect, name, #__VA_ARGS__, (name(__VA_ARGS__), true))

static void call_on_bodies(Run *run, keel_world *world, const Ids *ids) {
    CALL_ID(ADDS_OR_REMOVES, keel_body_add, world, body_def(KEEL_DYNAMIC, NULL, -10));
    CALL(ADDS_OR_REMOVES, keel_body_add_many, world, body_def(KEEL_DYNAMIC, NULL, 0), 1, &one, NULL, NULL);
    CALL(ADDS_OR_REMOVES, keel_body_remove, world, ids->doomed_body);
    CALL_ID(GETS, keel_body_find, world, "crate");
    CALL(GETS, keel_body_exists, world, ids->crate);
    CALL(GETS, keel_body_name, world, ids->crate);
    CALL(GETS, keel_body_list, world, NULL, 0);
    CALL(CHANGES, keel_body_set_user_data, world, ids->crate, 1);
    CALL_ANY(GETS, keel_body_user_data, world, ids->crate);
    CALL(READS, keel_body_get, world, ids->crate, &KEEL_BODY_STATE);
    CALL(READS, keel_body_get_def, world, ids->crate, &KEEL_BODY_DEFAULTS);
    CALL(GETS, keel_body_get_mass, world, ids->crate, &KEEL_MASS);
    CALL(GETS, keel_body_get_scale, world, ids->crate, &(keel_vec3){0});
    CALL(CHANGES, keel_body_set_pose, world, ids->crate, zero, upright);
    CALL(CHANGES, keel_body_set_velocity, world, ids->crate, zero, zero);
    CALL(CHANGES, keel_body_move_to, world, ids->lift, one, upright, 1);
    CALL(CHANGES, keel_body_set_type, world, ids->crate, KEEL_DYNAMIC);
    CALL(CHANGES, keel_body_set_shape, world, ids->crate, keel_sphere(0.5F));
    CALL(CHANGES, keel_body_set_scale, world, ids->crate, one);
    CALL(CHANGES, keel_body_set_layers, world, ids->crate, 1, 1);
    CALL(CHANGES, keel_body_set_group, world, ids->crate, 1);
    CALL(CHANGES, keel_body_set_friction, world, ids->crate, 1);
    CALL(CHANGES, keel_body_set_restitution, world, ids->crate, 0);
    CALL(CHANGES, keel_body_set_rolling_resistance, world, ids->crate, 0);
    CALL(CHANGES, keel_body_set_surface_velocity, world, ids->crate, zero);
    CALL(CHANGES, keel_body_set_damping, world, ids->crate, 1, 1);
    CALL(CHANGES, keel_body_set_gravity_scale, world, ids->crate, 1);
    CALL(CHANGES, keel_body_set_locks, world, ids->crate, 0);
    CALL(CHANGES, keel_body_set_density, world, ids->crate, 10);
    CALL(CHANGES, keel_body_set_mass, world, ids->crate, 10);
    CALL(CHANGES, keel_body_set_centre_of_mass, world, ids->crate, NULL);
    CALL(CHANGES, keel_body_set_inertia, world, ids->crate, one, upright);
    CALL(CHANGES, keel_body_apply_impulse, world, ids->crate, one, NULL, zero);
    CALL(CHANGES, keel_body_apply_force, world, ids->crate, one, NULL, zero);
    CALL(READS, keel_body_get_many, world, 1, &ids->crate, NULL, NULL, NULL, NULL);
    CALL(CHANGES, keel_body_set_pose_many, world, 1, &ids->crate, &zero, NULL);
    CALL(CHANGES, keel_body_set_velocity_many, world, 1, &ids->crate, NULL, NULL);
    CALL(CHANGES, keel_body_apply_force_many, world, 1, &ids->crate, NULL, NULL);
    CALL(READS, keel_body_watch, world, ids->crate, true);
}

// Meshes and height fields fail in two dimensions, but only once they have been allowed.
static void call_on_shapes(Run *run, keel_world *world) {
    CALL_SHAPE(NEEDS_NO_WORLD, keel_box, 1, 1, 1);
    CALL_SHAPE(NEEDS_NO_WORLD, keel_sphere, 1);
    CALL_SHAPE(NEEDS_NO_WORLD, keel_capsule, 1, 3);
    CALL_SHAPE(NEEDS_NO_WORLD, keel_cylinder, 1, 1);
    CALL_SHAPE(CHANGES, keel_hull, world, corners, 3);
    CALL_SHAPE(CHANGES, keel_hull_from_model, world, MODEL, 1);
    CALL_ANY(CHANGES, keel_mesh, world, corners, 3, (uint32_t[]){0, 1, 2}, 1);
    CALL_ANY(CHANGES, keel_mesh_from_model, world, MODEL, 1);
    CALL_ANY(CHANGES, keel_height_field, world, (float[4]){0}, 2, 2, 1, 1);
    CALL_SHAPE(CHANGES, keel_chain, world, corners, 3, false);
    CALL(CHANGES, keel_shape_keep, world, keel_sphere(1), true);
    CALL_SHAPE(CHANGES, keel_compound, world, part_def(), 1);
    CALL_SHAPE(CHANGES, keel_compound_from_model, world, MODEL, 1);
}

static void call_on_joints(Run *run, keel_world *world, const Ids *ids) {
    CALL_ID(ADDS_OR_REMOVES, keel_joint_add, world, joint_def(KEEL_HINGE, NULL, ids->crate, ids->wheel_body));
    CALL(ADDS_OR_REMOVES, keel_joint_remove, world, ids->doomed_joint);
    CALL_ID(GETS, keel_joint_find, world, "hinge");
    CALL(GETS, keel_joint_name, world, ids->hinge);
    CALL(GETS, keel_joint_exists, world, ids->hinge);
    CALL(GETS, keel_joint_list, world, NULL, 0);
    CALL(GETS, keel_joint_list_of, world, ids->crate, NULL, 0);
    CALL(READS, keel_joint_get, world, ids->hinge, &KEEL_JOINT_STATE);
    CALL(GETS, keel_joint_get_def, world, ids->hinge, &KEEL_JOINT_DEFAULTS);
    CALL(CHANGES, keel_joint_set_user_data, world, ids->hinge, 1);
    CALL_ANY(GETS, keel_joint_user_data, world, ids->hinge);
    CALL(CHANGES, keel_joint_change, world, ids->hinge, joint_def(KEEL_HINGE, NULL, (keel_body){0}, (keel_body){0}));
    CALL(CHANGES, keel_joint_set_limits, world, ids->hinge, -1, 1);
    CALL(CHANGES, keel_joint_set_spring, world, ids->hinge, 1, 1);
    CALL(CHANGES, keel_joint_set_motor, world, ids->hinge, 1, 1);
    CALL(CHANGES, keel_joint_set_brake, world, ids->hinge, 1);
    CALL(CHANGES, keel_joint_set_target, world, ids->hinge, 0);
    CALL_ANY(CHANGES, keel_joint_set_target_rotation, world, ids->socket, upright);
    CALL(CHANGES, keel_joint_set_steering, world, ids->axle, 0);
}

static void call_on_characters(Run *run, keel_world *world, const Ids *ids) {
    CALL_ID(ADDS_OR_REMOVES, keel_character_add, world, character_def(NULL, -20));
    CALL(ADDS_OR_REMOVES, keel_character_remove, world, ids->doomed_character);
    CALL_ID(GETS, keel_character_find, world, "hero");
    CALL(GETS, keel_character_exists, world, ids->hero);
    CALL(GETS, keel_character_name, world, ids->hero);
    CALL(GETS, keel_character_list, world, NULL, 0);
    CALL(CHANGES, keel_character_set_user_data, world, ids->hero, 1);
    CALL_ANY(GETS, keel_character_user_data, world, ids->hero);
    CALL(GETS, keel_character_get_input, world, ids->hero, &KEEL_INPUT_DEFAULTS);
    CALL(CHANGES, keel_character_set_input, world, ids->hero, &KEEL_INPUT_DEFAULTS);
    CALL(GETS, keel_character_get, world, ids->hero, &KEEL_CHARACTER_STATE);
    CALL(GETS, keel_character_get_controller, world, ids->hero, &KEEL_CONTROLLER_DEFAULTS);
    CALL(CHANGES, keel_character_set_controller, world, ids->hero, &KEEL_CONTROLLER_DEFAULTS);
    CALL(CHANGES, keel_character_set_scale, world, ids->hero, 1, one);
    CALL(GETS, keel_character_get_scale, world, ids->hero, &(keel_vec3){0});
    CALL(CHANGES, keel_character_teleport, world, ids->hero, (keel_vec3){30, 0, 0}, 0);
    CALL(CHANGES, keel_character_set_parent, world, ids->hero, ids->lift);
    CALL(GETS, keel_character_get_parent, world, ids->hero, &(keel_body){0});
    CALL(CHANGES, keel_character_apply_impulse, world, ids->hero, one);
    CALL(CHANGES, keel_character_set_ragdoll, world, ids->hero, false);
    CALL(CHANGES, keel_character_react, world, ids->hero, NULL);
    CALL(CHANGES, keel_character_set_own_state, world, ids->hero, KEEL_LAYER_IDLE, NULL);
    CALL(GETS, keel_character_get_own_state, world, ids->hero, KEEL_LAYER_IDLE, &(const char *){0});
    CALL(CHANGES, keel_character_power_ragdoll, world, ids->hero, "head", &KEEL_RAGDOLL_POWER_DEFAULTS);
    CALL(READS, keel_character_get_ragdoll_power, world, ids->hero, "head", &KEEL_RAGDOLL_POWER_DEFAULTS);
    CALL(CHANGES, keel_character_release_ragdoll, world, ids->hero, "head", 0);
    CALL_ANY(READS, keel_character_limb, world, ids->hero, NULL);
    CALL(GETS, keel_character_hits, world, ids->hero, NULL, 0, NULL);
    CALL(READS, keel_character_try_move, world, ids->hero, one, &KEEL_HIT);
    CALL(CHANGES, keel_character_set_locomotion, world, ids->hero, NULL, NULL);
    CALL(CHANGES, keel_filter_set, world, filter_def(ids->crate, ids->hero));
    CALL_ANY(GETS, keel_impulse_count, world);
    CALL_ANY(GETS, keel_impulse_get, world, 0, &KEEL_IMPULSE);
    CALL_ANY(CHANGES, keel_impulse_scale, world, 0, 1);
}

static void call_on_figures(Run *run, keel_world *world, const Ids *ids) {
    CALL_ID(ADDS_OR_REMOVES, keel_figure_add, world, &KEEL_FIGURE_DEFAULTS);
    CALL(ADDS_OR_REMOVES, keel_figure_remove, world, ids->doomed_figure);
    CALL(CHANGES, keel_figure_set_pose, world, ids->statue, one, upright);
    CALL(CHANGES, keel_figure_set_scale, world, ids->statue, 1, one);
    CALL_ID(GETS, keel_character_figure, world, ids->hero);
    CALL(CHANGES, keel_figure_play, world, ids->statue, 0, clip_def());
    CALL(CHANGES, keel_figure_adjust, world, ids->statue, 0, 1, 1);
    CALL(GETS, keel_figure_playing, world, ids->statue, 0, &KEEL_CLIP_DEFAULTS);
    CALL(CHANGES, keel_figure_stop, world, ids->statue, 0, 0);
    CALL(GETS, keel_figure_joint_count, world, ids->statue);
    CALL(GETS, keel_figure_joint_name, world, ids->statue, 0);
    CALL_ANY(GETS, keel_figure_joint_find, world, ids->statue, "head", &(uint32_t){0});
    CALL_ANY(READS, keel_figure_joints, world, ids->statue, 0, 1, &(keel_matrix){0});
    CALL(CHANGES, keel_figure_turn_bone, world, ids->statue, "head", &KEEL_TURN_DEFAULTS);
    CALL(GETS, keel_figure_get_turn, world, ids->statue, "head", &KEEL_TURN_DEFAULTS);
    CALL(CHANGES, keel_figure_release_bone, world, ids->statue, "head", 0);
    CALL(GETS, keel_figure_morph_count, world, ids->face);
    CALL(GETS, keel_figure_morph_name, world, ids->face, 0);
    CALL(CHANGES, keel_figure_set_morph, world, ids->face, "smile", 1, 0);
    CALL(CHANGES, keel_figure_release_morph, world, ids->face, "smile", 0);
    CALL(READS, keel_figure_get_morph, world, ids->face, "smile", &(float){0});
}

static void call_on_attachments(Run *run, keel_world *world, const Ids *ids) {
    CALL_ID(ADDS_OR_REMOVES, keel_attachment_add, world, ids->statue, attachment_def("bag", NULL, ids->wheel_body));
    CALL(ADDS_OR_REMOVES, keel_attachment_remove, world, ids->doomed_attachment);
    CALL_ID(ADDS_OR_REMOVES, keel_attachment_drop, world, ids->load, NULL);
    CALL_ID(GETS, keel_attachment_find, world, ids->statue, "hat");
    CALL(GETS, keel_attachment_exists, world, ids->hat);
    CALL(GETS, keel_attachment_list, world, ids->statue, NULL, 0);
    CALL_ID(GETS, keel_attachment_prop, world, ids->hat);
    CALL(GETS, keel_attachment_get_def, world, ids->hat, &KEEL_ATTACHMENT_DEFAULTS);
    CALL(CHANGES, keel_attachment_change, world, ids->hat, &KEEL_ATTACHMENT_DEFAULTS);
    CALL_ANY(GETS, keel_attachment_get, world, ids->hat, &KEEL_ATTACHMENT_STATE);
}

static void call_on_emitters(Run *run, keel_world *world, const Ids *ids) {
    CALL(NEEDS_NO_WORLD, keel_emitter_preset, &KEEL_EMITTER_DEFAULTS, KEEL_PRESET_FIRE);
    CALL_ID(ADDS_OR_REMOVES, keel_emitter_add, world, emitter_def((keel_body){0}, ids->statue));
    CALL(CHANGES, keel_emitter_stop, world, ids->doomed_emitter);
    CALL(ADDS_OR_REMOVES, keel_emitter_remove, world, ids->doomed_emitter);
    CALL(CHANGES, keel_emitter_burst, world, ids->torch, 1);
    CALL(CHANGES, keel_emitter_change, world, ids->torch, emitter_def(ids->crate, (keel_figure){0}));
    CALL(GETS, keel_emitter_get_def, world, ids->torch, &KEEL_EMITTER_DEFAULTS);
    CALL(GETS, keel_emitter_exists, world, ids->torch);
    CALL_ID(GETS, keel_emitter_find, world, "torch");
    CALL(GETS, keel_emitter_list, world, NULL, 0);
    CALL_ANY(READS, keel_emitter_particles, world, ids->torch, NULL, NULL, NULL, 0);
}

static void call_on_scenery(Run *run, keel_world *world, const Ids *ids) {
    CALL_ID(ADDS_OR_REMOVES, keel_prop_add, world, prop_def(NULL, ids->crate));
    CALL_ID(ADDS_OR_REMOVES, keel_prop_place, world, MODEL, zero);
    CALL(CHANGES, keel_prop_set_morph, world, ids->doomed_prop, "smile", 1);
    CALL(GETS, keel_prop_get_morph, world, ids->doomed_prop, "smile", &(float){0});
    CALL(ADDS_OR_REMOVES, keel_prop_remove, world, ids->doomed_prop);
    CALL_ID(GETS, keel_prop_find, world, "banner");
    CALL(GETS, keel_prop_exists, world, ids->banner);
    CALL(GETS, keel_prop_list, world, NULL, 0);
    CALL(GETS, keel_prop_get_def, world, ids->banner, &KEEL_PROP_DEFAULTS);
    CALL(CHANGES, keel_prop_change, world, ids->banner, prop_def(NULL, ids->lift));
    CALL(CHANGES, keel_prop_set_pose, world, ids->banner, one, upright);
    CALL(CHANGES, keel_prop_set_tint, world, ids->banner, 0x808080ff);
    CALL(CHANGES, keel_prop_set_visible, world, ids->banner, false);
    CALL(CHANGES, keel_prop_set_part, world, ids->banner, "head", false, 0x808080ff);
    CALL(GETS, keel_prop_get_part, world, ids->banner, "head", NULL, NULL);
    CALL(ADDS_OR_REMOVES, keel_body_set_model, world, ids->crate, MODEL);
    CALL_ID(GETS, keel_body_model, world, ids->crate);
    ROW(CHANGES, keel_shape_from_model, "",
        keel_shape_from_model(world, KEEL_FIT_BOX, prop_def(NULL, (keel_body){0}), NULL).kind);
    CALL_ID(ADDS_OR_REMOVES, keel_light_add, world, light_def(NULL, ids->statue));
    CALL(ADDS_OR_REMOVES, keel_light_remove, world, ids->doomed_light);
    CALL_ID(GETS, keel_light_find, world, "lamp");
    CALL(GETS, keel_light_exists, world, ids->lamp);
    CALL(GETS, keel_light_list, world, NULL, 0);
    CALL(GETS, keel_light_get_def, world, ids->lamp, &KEEL_LIGHT_DEFAULTS);
    CALL(CHANGES, keel_light_change, world, ids->lamp, light_def(NULL, ids->statue));
    CALL(CHANGES, keel_world_set_sky, world, &KEEL_SKY_DEFAULTS);
    CALL(GETS, keel_world_get_sky, world, &KEEL_SKY_DEFAULTS);
    CALL(CHANGES, keel_world_set_camera, world, camera_def(ids->crate));
    CALL(GETS, keel_world_get_camera, world, &KEEL_CAMERA_DEFAULTS);
    CALL(CHANGES, keel_world_look_at, world, one, zero);
}

static void call_on_npcs_and_sprites(Run *run, keel_world *world, const Ids *ids) {
    keel_task_def task = {sizeof task, .name = "stand", .wants = never, .step = stand};
    CALL(ADDS_OR_REMOVES, keel_npc_types_load, world, NPC_FILE);
    CALL(ADDS_OR_REMOVES, keel_npc_task_add, world, "frog", &task);
    CALL_ID(ADDS_OR_REMOVES, keel_npc_add, world, npc_def(NULL, -30));
    CALL(ADDS_OR_REMOVES, keel_npc_remove, world, ids->doomed_npc);
    CALL_ID(GETS, keel_npc_find, world, "fox");
    CALL(GETS, keel_npc_get, world, ids->fox, &KEEL_NPC_STATE);
    CALL(CHANGES, keel_npc_set_target, world, ids->fox, ids->hero);
    CALL(CHANGES, keel_npc_hurt, world, ids->fox, 1);
    CALL(CHANGES, keel_npc_raise, world, ids->fox, "gesture");
    CALL_ANY(GETS, keel_npc_event_count, world);
    CALL_ANY(GETS, keel_npc_event_get, world, 0, &KEEL_NPC_EVENT);
    CALL_ID(CHANGES, keel_atlas_load, world, atlas_def());
    CALL(GETS, keel_atlas_has, world, ids->atlas, "crate");
    CALL_ID(ADDS_OR_REMOVES, keel_sprite_add, world, sprite_def(ids->atlas, ids->crate));
    CALL(CHANGES, keel_sprite_set, world, ids->sprite, sprite_def(ids->atlas, ids->crate));
    CALL(CHANGES, keel_sprite_play, world, ids->sprite, "ball");
    CALL(GETS, keel_sprite_get, world, ids->sprite, &KEEL_SPRITE_STATE);
    CALL(ADDS_OR_REMOVES, keel_sprite_remove, world, ids->doomed_sprite);
    CALL_ID(ADDS_OR_REMOVES, keel_tile_map_add, world, map_def(ids->atlas));
    CALL(ADDS_OR_REMOVES, keel_tile_map_remove, world, ids->doomed_map);
    CALL(CHANGES, keel_world_set_pixel_camera, world, NULL);
}

// No callback may make the calls that control a world, so their arguments need not be of any use.
static void call_on_the_world(Run *run, keel_session *session, keel_world *world, const Ids *ids) {
    CALL_ID(READS, keel_query_ask, world, query_def(ids->crate, ids->hero));
    CALL_ANY(GETS, keel_query_answer, world, (keel_ticket){0}, NULL, 0, NULL);
    CALL(READS, keel_query_now, world, query_def(ids->crate, ids->hero), NULL, 0, NULL);
    CALL_ANY(GETS, keel_event_count, world);
    CALL_ANY(GETS, keel_event_get, world, 0, &KEEL_EVENT);
    CALL(GETS, keel_world_get_def, world, &KEEL_WORLD_DEFAULTS);
    CALL_ANY(GETS, keel_world_time, world);
    CALL(READS, keel_world_compile, world);
    CALL(READS, keel_world_hash, world, &(uint64_t){0});
    CALL(DRAWS, keel_debug_lines, world, KEEL_DEBUG_ALL, draw_nothing, NULL);
    CALL(CONTROLS, keel_world_step, world);
    CALL(CONTROLS, keel_world_save, world, &(size_t){0});
    CALL(CONTROLS, keel_world_save_file, world, scratch_path("save"));
    CALL(CONTROLS, keel_world_restore, world, "", 0);
    CALL(CONTROLS, keel_world_restore_file, world, scratch_path("save"));
    CALL_ANY(CONTROLS, keel_world_destroy, world);
    CALL(GETS, keel_session_world, session);
    CALL(GETS, keel_session_state, session);
    CALL(GETS, keel_session_input, session);
    CALL_ANY(GETS, keel_session_is_over, session);
    CALL_ANY(NEEDS_NO_WORLD, keel_session_sound, session, "step", NULL, 1, 1);
    CALL(CONTROLS, keel_session_steer, session, &KEEL_INPUT_DEFAULTS);
    CALL(CONTROLS, keel_session_step, session);
    CALL(CONTROLS, keel_session_rewind, session, 1);
    CALL(CONTROLS, keel_session_restart, session);
    CALL(CONTROLS, keel_session_end, session);
}

// Those that make a world are given nothing to make it from, to save time.
static void call_on_nothing(Run *run) {
    ROW(NEEDS_NO_WORLD, keel_last_error, "", keel_last_error());
    ROW(NEEDS_NO_WORLD, keel_set_log, "", true); // the test of the log function needs its own to stay
    CALL_ANY(NEEDS_NO_WORLD, keel_asset_path, "configs/npcs.json", (char[512]){0}, 512);
    CALL_ANY(READS, keel_world_create, &(keel_world_def){0});
    CALL_ANY(READS, keel_world_load, NULL, NULL);
    CALL_ANY(READS, keel_session_start, &(keel_level){0});
    CALL(USES_A_WINDOW, keel_window_open, &(keel_window_def){0}, NULL);
    CALL(USES_A_WINDOW, keel_window_close, NULL);
    CALL(USES_A_WINDOW, keel_window_poll, NULL, NULL);
    CALL_ANY(USES_A_WINDOW, keel_window_draw, NULL);
    CALL_ANY(USES_A_WINDOW, keel_window_play, NULL, NULL);
    CALL_ANY(USES_A_WINDOW, keel_window_restart, NULL);
    CALL_ANY(USES_A_WINDOW, keel_window_pause, NULL, true);
    CALL_ANY(USES_A_WINDOW, keel_window_quit, NULL);
    CALL_ANY(USES_A_WINDOW, keel_window_show, NULL, 0);
    CALL_ANY(USES_A_WINDOW, keel_window_aim, NULL, 0, 0, 0);
    CALL_ANY(USES_A_WINDOW, keel_window_set_camera, NULL, NULL);
    CALL(USES_A_WINDOW, keel_window_get_camera, NULL, NULL);
    CALL_ANY(USES_A_WINDOW, keel_window_text, NULL, NULL);
    CALL_ANY(USES_A_WINDOW, keel_window_menu, NULL, NULL);
    CALL_ANY(USES_A_WINDOW, keel_window_add_sound, NULL, NULL, NULL, 0, 0);
}

void public_calls_run(const Subject *subject, bool (*is_chosen)(const PublicCall *call, void *user),
                      void (*check)(const PublicCall *call, bool result, void *user), void *user) {
    Run run = {is_chosen, check, user, {0}};
    call_on_bodies(&run, subject->world, &subject->ids);
    call_on_shapes(&run, subject->world);
    call_on_joints(&run, subject->world, &subject->ids);
    call_on_characters(&run, subject->world, &subject->ids);
    call_on_figures(&run, subject->world, &subject->ids);
    call_on_scenery(&run, subject->world, &subject->ids);
    call_on_attachments(&run, subject->world, &subject->ids);
    call_on_emitters(&run, subject->world, &subject->ids);
    call_on_npcs_and_sprites(&run, subject->world, &subject->ids);
    call_on_the_world(&run, subject->session, subject->world, &subject->ids);
    call_on_nothing(&run);
}

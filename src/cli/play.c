// keel play: this thread draws and reads the keys, while the runner's thread ticks.
#include "base/file.h"
#include "base/memory.h"
#include "base/platform.h"
#include "cli/arguments.h"
#include "cli/keys.h"
#include "cli/level.h"
#include "cli/loader.h"
#include "cli/output.h"
#include "cli/reload.h"
#include "render/boom.h"
#include "render/shader_watch.h"
#include "world/runner.h"
#include "world/world.h"

static const float fatal_fall = 20;            // m below the lowest thing in the scene
static const double rate_period = 0.5;         // s over which frames are counted
static const double loading_frame = 0.5;       // s; a warm start is over before the first
static const double shortest_frame = 1. / 250; // s; for drivers that do not wait for the display

// One run of the scene, from its start to a restart or the end.
typedef struct Round {
    keel_world *world;
    Runner *runner;
    keel_character player; // 0 if there is none
    keel_input sent;
    bool is_steered;
    Camera camera;
    Boom *boom;
    float lowest; // m
} Round;

typedef struct FrameRate {
    double since;
    uint32_t frames;
    char text[16];
} FrameRate;

typedef struct Game {
    const Arguments *arguments;
    Scene *scene;
    Reload reload;
    ShaderWatch shaders;
    DeviceInfo device;
    Canvas *canvas;
    Renderer *renderer;
    InputMap map, full_map; // the first loses the actions that the player lacks
    bool uses_pad;
    Round round;
    uint64_t earlier_ticks; // of the rounds that have ended
    double last_frame_at;
    FrameRate rate;
    bool is_over, has_drawn_last, debug;
} Game;

static float lowest_point(const Snapshot *snapshot) {
    const SnapshotCharacter *player = snapshot_player(snapshot);
    float lowest = player ? player->state.position.y : 0;
    for (uint32_t i = 0; i < snapshot->shape_count; i++) {
        if (snapshot_shape_is_drawn(snapshot, i)) {
            lowest = fminf(lowest, snapshot_shape_bounds(snapshot, i).low.y);
        }
    }
    return lowest;
}

static bool show_loading(Game *game) {
    const Snapshot nothing = {.player = -1};
    Moment moment = moment_at(&nothing);
    Camera camera = camera_start(&nothing);
    Overlay overlay = {.status = "Loading\nA first start compiles kernels, which can take a minute"};
    bool ok = renderer_draw(game->renderer, &moment, &camera, &overlay);
    canvas_present(game->canvas);
    return ok;
}

static keel_world *load_world(Game *game) {
    Loader *loader = loader_start(game->scene, game->arguments->device);
    bool ok = loader != NULL;
    for (double drawn_at = platform_now(); ok && !loader_is_done(loader); platform_sleep(shortest_frame)) {
        game->is_over |= canvas_poll(game->canvas).quit;
        if (game->is_over && !game->arguments->screenshot) {
            // A driver's compiler cannot be interrupted, and must not have exit handlers run under it.
            _Exit(EXIT_SUCCESS);
        }
        if (platform_now() - drawn_at > loading_frame) {
            ok = show_loading(game);
            drawn_at = platform_now();
        }
    }
    keel_world *world = loader ? loader_finish(loader) : NULL;
    if (!ok) {
        keel_world_destroy(world);
    }
    return ok ? world : NULL;
}

static bool pause_round(Game *game) {
    Runner *runner = game->round.runner;
    game->round.runner = NULL;
    return !runner || runner_stop(runner) || FAIL_IN("%s", game->scene->path);
}

static bool resume_round(Game *game) {
    Round *round = &game->round;
    uint64_t ticks = game->arguments->ticks;
    // There is nothing to draw before a round's first tick.
    uint64_t last_tick = ticks == NOT_GIVEN ? 0 : ticks > game->earlier_ticks ? ticks - game->earlier_ticks : 1;
    round->player = keel_character_find(round->world, NULL);
    round->boom = round->boom ? round->boom : boom_create();
    round->runner = round->boom ? runner_start(round->world, last_tick, game->debug) : NULL;
    if (!round->runner) {
        return FAIL_IN("%s", game->scene->path);
    }
    game->last_frame_at = game->rate.since = platform_now();
    game->rate.frames = 0;
    // The pause may have dropped the last input.
    return !round->is_steered || !round->player.id || runner_send_input(round->runner, round->player, &round->sent);
}

// The round is paused. The new world may be NULL, or have ticks of the old one behind it.
static void replace_world(Game *game, keel_world *world) {
    Round *round = &game->round;
    if (round->world) {
        game->earlier_ticks += world_tick_count(round->world) - (world ? world_tick_count(world) : 0);
        keel_world_destroy(round->world);
        renderer_forget_models(game->renderer);
    }
    boom_destroy(round->boom);
    round->boom = NULL;
    round->world = world;
}

static bool start_round(Game *game, keel_world *world) {
    Round *round = &game->round;
    replace_world(game, world);
    *round = (Round){world, .sent = KEEL_INPUT_DEFAULTS};
    if (!world || !resume_round(game)) {
        return false;
    }
    const Snapshot *first = runner_view(round->runner).after;
    round->camera = camera_start(first);
    round->lowest = lowest_point(first);
    return true;
}

// While a character's file is broken no world can be made, so only the player goes back to the start.
static bool restart(Game *game) {
    if (!pause_round(game)) {
        return false;
    }
    keel_world *world = load_world(game);
    if (world) {
        return start_round(game, world);
    }
    reload_refuse(&game->reload);
    const SceneCharacter *player = level_player(game->scene);
    return (!player || keel_character_teleport(game->round.world, game->round.player, player->def.position,
                                               player->def.heading)) &&
           resume_round(game);
}

// The scenery is new, but the view stays as the user left it.
static bool start_edited_round(Game *game, keel_world *world) {
    Camera camera = game->round.camera;
    bool is_alike = world_dimensions(world) == world_dimensions(game->round.world);
    bool ok = start_round(game, world);
    game->round.camera = is_alike ? camera : game->round.camera;
    return ok;
}

static bool take_edits(Game *game) {
    shader_watch_step(&game->shaders, game->canvas, &game->renderer);
    Scene *scene = NULL;
    keel_world *world = reload_poll(&game->reload, &scene);
    if (!world) {
        return true;
    }
    bool ok = pause_round(game), has_new_scenery = game->reload.has_new_scenery;
    if (!ok || !reload_carry_over(&game->reload, game->round.world, game->scene, world, scene)) {
        keel_world_destroy(world);
        scene_free(scene);
        return ok && resume_round(game);
    }
    scene_free(game->scene);
    game->scene = scene;
    game->map = game->full_map;
    if (has_new_scenery) {
        return start_edited_round(game, world);
    }
    replace_world(game, world);
    return resume_round(game);
}

// Only changes are sent, so a scene's scripted input rules until a key is touched.
static bool send(Round *round, keel_input input) {
    if (!round->player.id || keys_same_input(&input, &round->sent)) {
        return true;
    }
    round->sent = input;
    round->is_steered = true;
    return runner_send_input(round->runner, round->player, &input);
}

// A button that is pressed anew is let go first, or taps in two frames running would be one long press.
static bool steer(Round *round, const Controls *controls) {
    keel_input released = round->sent;
    released.jump = released.jump && !controls->jump_pressed;
    released.action = controls->action_pressed ? NULL : released.action;
    return send(round, released) && send(round, keys_to_input(controls, &round->camera));
}

// They leave the help line, and are not warned of again after a restart.
static void unbind_lacking_actions(Game *game) {
    for (uint32_t i = FIRST_ACTION; i < game->map.count; i++) {
        if (runner_lacks_action(game->round.runner, game->round.player, game->map.bindings[i].name)) {
            game->map.bindings[i].source_count = 0;
        }
    }
}

static bool player_has_fallen(const Round *round, const Snapshot *snapshot) {
    const SnapshotCharacter *player = snapshot_player(snapshot);
    return player && player->state.position.y < round->lowest - fatal_fall;
}

static void count_frame(FrameRate *rate, double now) {
    rate->frames++;
    if (now - rate->since >= rate_period) {
        snprintf(rate->text, sizeof rate->text, "%.0f fps", rate->frames / (now - rate->since));
        rate->since = now;
        rate->frames = 0;
    }
}

static bool draw(Game *game, const Moment *moment) {
    enum { LONGEST_NAME = 28 };
    char status[128];
    snprintf(status, sizeof status, "%s, physics on %s\n%.*s%s", game->rate.text, game->device.kind, LONGEST_NAME,
             game->device.name, strlen(game->device.name) > LONGEST_NAME ? "..." : "");
    const char *problem = game->reload.problem ? game->reload.problem : game->shaders.problem;
    char notice[1024] = "";
    if (problem) {
        snprintf(notice, sizeof notice, "%.900s\nThis is the last good version. Save again to reload.", problem);
    }
    Overlay overlay = {.controls = true,
                       .layers = true,
                       .status = status,
                       .notice = notice,
                       .map = &game->map,
                       .uses_pad = game->uses_pad};
    const char *screenshot = game->is_over ? game->arguments->screenshot : NULL;
    if (!renderer_draw(game->renderer, moment, &game->round.camera, &overlay) ||
        (screenshot && !canvas_save_png(game->canvas, screenshot))) {
        return false;
    }
    canvas_present(game->canvas);
    game->has_drawn_last = game->is_over;
    return true;
}

static bool play_frame(Game *game) {
    platform_sleep(game->last_frame_at + shortest_frame - platform_now());
    Round *round = &game->round;
    unbind_lacking_actions(game);
    Controls controls = canvas_poll(game->canvas);
    game->uses_pad = controls.uses_pad;
    if (controls.debug) {
        game->debug = !game->debug;
        runner_set_debug(round->runner, game->debug);
    }
    RunnerView view = runner_view(round->runner);
    Moment moment = {view.before, view.after, view.blend};
    double now = platform_now();
    float seconds = (float)(now - game->last_frame_at);
    round->camera = camera_step(round->camera, &moment, &controls, seconds);
    game->last_frame_at = now;
    game->is_over |= controls.quit || view.has_ended;
    count_frame(&game->rate, now);
    if (!game->is_over && (controls.restart || player_has_fallen(round, view.after))) {
        return restart(game);
    }
    return steer(round, &controls) && boom_step(round->boom, &round->camera, &moment, seconds) && draw(game, &moment);
}

static bool find_device(const char *choice, DeviceInfo *device) {
    DeviceInfo infos[MAX_DEVICES];
    uint32_t count = 0, chosen = 0;
    if (!device_list(choice, infos, &count, &chosen)) {
        return false;
    }
    *device = infos[chosen];
    return true;
}

static bool open_window(Game *game) {
    char title[256];
    snprintf(title, sizeof title, "Keel: %s", path_name(game->scene->path));
    game->canvas = canvas_open_window(title, 0, 0);
    if (!game->canvas) {
        return false;
    }
    canvas_use_map(game->canvas, &game->map);
    game->renderer = renderer_create(game->canvas);
    return game->renderer != NULL;
}

bool command_play(const Arguments *arguments) {
    Game game = {
        .arguments = arguments, .reload.arguments = arguments, .debug = arguments->debug, .rate.text = "- fps"};
    game.scene = reload_read(&game.reload);
    bool ok = game.scene && input_map_load(&game.full_map, arguments->controls) && output_check(arguments->screenshot);
    game.map = game.full_map;
    ok = ok && find_device(arguments->device, &game.device) && open_window(&game) &&
         start_round(&game, load_world(&game));
    while (ok && !game.has_drawn_last) {
        ok = take_edits(&game) && play_frame(&game);
    }
    ok = game.scene && pause_round(&game) && ok;
    replace_world(&game, NULL);
    reload_free(&game.reload);
    renderer_destroy(game.renderer);
    shader_watch_free(&game.shaders);
    canvas_close(game.canvas);
    scene_free(game.scene);
    return ok;
}

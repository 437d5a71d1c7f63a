// keel play: this thread draws and reads the keys, while the runner's thread ticks.
#include "base/file.h"
#include "base/memory.h"
#include "base/platform.h"
#include "cli/arguments.h"
#include "cli/keys.h"
#include "cli/level.h"
#include "cli/loader.h"
#include "cli/output.h"
#include "render/boom.h"
#include "render/renderer.h"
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
    const Scene *scene;
    DeviceInfo device;
    Canvas *canvas;
    Renderer *renderer;
    InputMap map;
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

static bool load_world(Game *game) {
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
    game->round.world = loader ? loader_finish(loader) : NULL;
    return ok && game->round.world;
}

static bool start_round(Game *game) {
    Round *round = &game->round;
    *round = (Round){.sent = KEEL_INPUT_DEFAULTS, .boom = boom_create()};
    if (!round->boom || !load_world(game)) {
        return false;
    }
    uint64_t ticks = game->arguments->ticks;
    // There is nothing to draw before a round's first tick.
    uint64_t last_tick = ticks == NOT_GIVEN ? 0 : ticks > game->earlier_ticks ? ticks - game->earlier_ticks : 1;
    round->player = keel_character_find(round->world, NULL);
    round->runner = runner_start(round->world, last_tick, game->debug);
    if (!round->runner) {
        return FAIL_IN("%s", game->scene->path);
    }
    const Snapshot *first = runner_view(round->runner).after;
    round->camera = camera_start(first);
    round->lowest = lowest_point(first);
    game->last_frame_at = game->rate.since = platform_now();
    game->rate.frames = 0;
    return true;
}

static bool end_round(Game *game) {
    Round *round = &game->round;
    bool ok = !round->runner || runner_stop(round->runner) || FAIL_IN("%s", game->scene->path);
    if (round->world) {
        game->earlier_ticks += world_tick_count(round->world);
        keel_world_destroy(round->world);
        renderer_forget_models(game->renderer);
    }
    boom_destroy(round->boom);
    *round = (Round){0};
    return ok;
}

// Only changes are sent, so a scene's scripted input rules until a key is touched.
static bool send(Round *round, keel_input input) {
    if (!round->player.id || keys_same_input(&input, &round->sent)) {
        return true;
    }
    round->sent = input;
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
    Overlay overlay = {
        .controls = true, .layers = true, .status = status, .map = &game->map, .uses_pad = game->uses_pad};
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
        return end_round(game) && start_round(game);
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
    Scene *scene = level_load(arguments->operand ? arguments->operand : "demo", arguments->character);
    Game game = {.arguments = arguments, .scene = scene, .debug = arguments->debug, .rate.text = "- fps"};
    bool ok = scene && input_map_load(&game.map, arguments->controls) && output_check(arguments->screenshot) &&
              find_device(arguments->device, &game.device) && open_window(&game) && start_round(&game);
    while (ok && !game.has_drawn_last) {
        ok = play_frame(&game);
    }
    ok = end_round(&game) && ok;
    renderer_destroy(game.renderer);
    canvas_close(game.canvas);
    scene_free(scene);
    return ok;
}

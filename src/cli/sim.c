// keel sim: runs a scene unpaced, with no window.
#include "base/error.h"
#include "cli/arguments.h"
#include "cli/json_writer.h"
#include "cli/level_request.h"
#include "cli/output.h"
#include "cli/screenshot.h"
#include "cli/trace/trace.h"
#include "platform/interrupts.h"
#include "platform/platform.h"
#include "session/level.h"
#include "session/session.h"
#include "world/world.h"

#include <inttypes.h>
#include <math.h>

typedef struct Simulation {
    const Arguments *arguments;
    keel_world *world;
    keel_session *replay;  // or NULL; it owns the world
    uint64_t ticks;        // run so far
    Trace *trace;          // or NULL
    Screenshot screenshot; // open with --screenshot
    double seconds;        // spent in ticks
    bool was_cut_short;    // by a signal, or a tick that failed
} Simulation;

// Taken before the screenshot, which may step the world.
typedef struct Outcome {
    uint64_t hash;
    uint32_t reads_per_tick;
    Profile profile;
} Outcome;

static bool open_outputs(Simulation *simulation) {
    const Arguments *arguments = simulation->arguments;
    if (arguments->restore && !platform_is_file(arguments->restore)) {
        return FAIL("%s: there is no such file to restore", arguments->restore);
    }
    if (arguments->debug && !arguments->screenshot) {
        log_warning("--debug does nothing without --screenshot");
    }
    return output_check_arguments(arguments) && (!arguments->screenshot || screenshot_open(&simulation->screenshot)) &&
           (!arguments->trace || (simulation->trace = trace_open(arguments->trace, arguments->joints)));
}

static bool run_ticks(Simulation *simulation) {
    const Arguments *arguments = simulation->arguments;
    if (arguments->profile) {
        world_start_profile(simulation->world);
    }
    keel_session *replay = simulation->replay;
    for (; simulation->ticks < arguments->ticks && !(replay && keel_session_is_over(replay)); simulation->ticks++) {
        double start = platform_now();
        bool ok = !interrupt_is_pending() || FAIL("interrupted");
        if (!ok || !(replay ? keel_session_step(replay) : keel_world_step(simulation->world))) {
            simulation->was_cut_short = simulation->ticks > 0;
            return FAIL_IN("%s: tick %" PRIu64, arguments->operand, world_tick_count(simulation->world) + 1);
        }
        uint64_t tick = world_tick_count(simulation->world);
        simulation->seconds += platform_now() - start;
        if (simulation->trace &&
            !(trace_gather(simulation->trace, simulation->world) &&
              (tick % arguments->every != 0 || trace_write(simulation->trace, simulation->world)))) {
            return false;
        }
    }
    return true;
}

static bool simulate(Simulation *simulation) {
    const Arguments *arguments = simulation->arguments;
    return (!arguments->restore || keel_world_restore_file(simulation->world, arguments->restore)) &&
           run_ticks(simulation) && (!arguments->save || keel_world_save_file(simulation->world, arguments->save));
}

// To a tenth of a microsecond.
static double milliseconds_per_tick(double seconds, uint64_t ticks) {
    return ticks ? round(seconds * 1e7 / (double)ticks) / 1e4 : 0;
}

static void print_summary(const Simulation *simulation, const Outcome *outcome) {
    const keel_world *world = simulation->world;
    uint64_t ticks = simulation->ticks;
    char digits[17];
    snprintf(digits, sizeof digits, "%016" PRIx64, outcome->hash);
    JsonWriter writer = {.file = stdout};
    writer_begin_object(&writer, NULL);
    writer_integer(&writer, "ticks", ticks);
    writer_double(&writer, "ms_per_tick", milliseconds_per_tick(simulation->seconds, ticks));
    writer_text(&writer, "device", device_info(world_device(world))->name);
    writer_integer(&writer, "lanes", device_lanes(world_device(world)));
    writer_integer(&writer, "blocking_reads_per_tick", outcome->reads_per_tick);
    writer_text(&writer, "hash", digits);
    if (simulation->arguments->profile) {
        const Profile *profile = &outcome->profile;
        writer_begin_object(&writer, "stage_ms");
        for (uint32_t i = 0; i < profile->count; i++) {
            writer_double(&writer, profile->names[i], milliseconds_per_tick(profile->seconds[i], ticks));
        }
        writer_end(&writer);
    }
    writer_end(&writer);
}

static bool save_screenshot(Simulation *simulation) {
    // Characters have no pose before the first tick.
    if (world_tick_count(simulation->world) == 0 && !keel_world_step(simulation->world)) {
        return false;
    }
    capture_set_debug(simulation->screenshot.capture, simulation->arguments->debug);
    const Snapshot *snapshot = screenshot_capture(&simulation->screenshot, simulation->world);
    if (!snapshot) {
        return false;
    }
    Camera camera = camera_start(snapshot);
    return screenshot_save(&simulation->screenshot, &camera, &(Overlay){.layers = !camera.is_placed},
                           simulation->arguments->screenshot);
}

static bool conclude(Simulation *simulation, Outcome *outcome) {
    keel_world *world = simulation->world;
    *outcome = (Outcome){.reads_per_tick = world_reads_per_tick(world), .profile = *world_profile(world)};
    return keel_world_hash(world, &outcome->hash) &&
           (!simulation->arguments->screenshot || save_screenshot(simulation));
}

static keel_world *start_scene(Simulation *simulation) {
    const Arguments *arguments = simulation->arguments;
    Scene *scene = level_load(arguments->operand, arguments->character);
    keel_world *world = scene && open_outputs(simulation) ? level_start(scene, arguments->device) : NULL;
    scene_free(scene);
    return world;
}

static keel_world *start_replay(Simulation *simulation) {
    const Arguments *arguments = simulation->arguments;
    LevelRequest request;
    bool ok = level_request_read(&request, arguments, arguments->operand) &&
              (!arguments->restore || FAIL("%s: a recording cannot start from a save", arguments->operand));
    // Opening reads the level's files, so that they are known as inputs, and compiles nothing.
    TextList files = {0};
    simulation->replay = ok ? session_open(&request.level, &files, &files) : NULL;
    ok = simulation->replay && open_outputs(simulation) && session_begin(simulation->replay);
    text_list_free(&files);
    level_request_free(&request);
    return ok ? keel_session_world(simulation->replay) : NULL;
}

bool command_sim(const Arguments *arguments) {
    Simulation simulation = {.arguments = arguments};
    output_begin();
    simulation.world = recording_is_file(arguments->operand) ? start_replay(&simulation) : start_scene(&simulation);
    Outcome outcome = {0};
    bool ok = simulation.world && simulate(&simulation) && conclude(&simulation, &outcome);
    trace_close(simulation.trace);
    // A run that is cut short has written only its trace, which shows how it got there.
    ok = output_end(ok || simulation.was_cut_short) && ok;
    if (ok) {
        print_summary(&simulation, &outcome);
    }
    screenshot_close(&simulation.screenshot);
    keel_world_destroy(simulation.replay ? NULL : simulation.world);
    return keel_session_end(simulation.replay) && ok;
}

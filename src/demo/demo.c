// The window's loop, and the menu that leads from level to level.
#include "demo/demo.h"

#include "demo/rules.h"

#include <stdlib.h>
#include <string.h>

#define SANDBOX .state_size = sizeof(Play), .rewind = 10, .on_start = play_start, .on_tick = play_tick

static const uint32_t DEBUG_OVERLAYS = KEEL_OVERLAY_LAYERS | KEEL_OVERLAY_STATUS;
static const Level PLAYGROUND = {"playground", "Playground", "Everything the character\ncontroller can do", SANDBOX,
                                 .overlays = DEBUG_OVERLAYS};
static const Level FLAT_PLAYGROUND = {"playground2d", "Playground in 2D", "The same controller,\nseen from the side",
                                      SANDBOX, .overlays = DEBUG_OVERLAYS};
static const Level ANY_SCENE = {NULL, "Paused", NULL, SANDBOX, .overlays = DEBUG_OVERLAYS};
static const Level *const levels[] = {&LIGHTHOUSE, &MEADOW, &PLAYGROUND, &FLAT_PLAYGROUND, &STRESS};

enum { LEVEL_COUNT = LENGTH_OF(levels), RESUME = 0, RESTART = 1, FIRST_LEVEL = 2, QUIT = FIRST_LEVEL + LEVEL_COUNT };

typedef struct Demo {
    keel_window *window;
    keel_level first;
    const Level *shown;
    double time; // s, of the last frame; 0 while rewinding
    bool is_greeting;
} Demo;

void demo_give_rules(keel_level *level) {
    const Level *rules = &ANY_SCENE;
    for (size_t i = 0; level->name && i < LEVEL_COUNT; i++) {
        rules = strcmp(levels[i]->name, level->name) == 0 ? levels[i] : rules;
    }
    level->name = rules->name;
    level->state_size = rules->state_size;
    level->on_start = rules->on_start;
    level->on_tick = rules->on_tick;
    level->rewind = rules->rewind;
    level->user = (void *)rules;
}

// The device, the character and the recording carry over from the command line.
static void change_level(const Demo *demo, const Level *next) {
    keel_level level = demo->first;
    level.name = level.scene = next->name;
    level.replay = NULL;
    demo_give_rules(&level);
    keel_window_play(demo->window, &level);
}

static void show_menu(Demo *demo) {
    const char *items[QUIT + 1] = {"Resume", "Restart", [QUIT] = "Quit"}, *notes[QUIT + 1] = {0};
    for (size_t i = 0; i < LEVEL_COUNT; i++) {
        items[FIRST_LEVEL + i] = levels[i]->title;
        notes[FIRST_LEVEL + i] = levels[i]->note;
    }
    int skipped = demo->is_greeting ? FIRST_LEVEL : 0;
    keel_menu menu = KEEL_MENU_DEFAULTS;
    menu.title = demo->is_greeting ? "Keel" : "Paused";
    menu.subtitle = demo->is_greeting ? "Choose, or just walk: W A S D" : NULL;
    menu.items = items + skipped;
    menu.notes = notes + skipped;
    menu.count = (uint32_t)(QUIT + 1 - skipped);
    int chosen = keel_window_menu(demo->window, &menu);
    if (chosen < 0) {
        return;
    }
    chosen += skipped;
    if (chosen == QUIT) {
        keel_window_quit(demo->window);
    } else if (chosen == RESTART || (chosen > RESTART && levels[chosen - FIRST_LEVEL] == demo->shown && !skipped)) {
        keel_window_restart(demo->window);
    } else if (chosen != RESUME && levels[chosen - FIRST_LEVEL] != demo->shown) {
        change_level(demo, levels[chosen - FIRST_LEVEL]);
    }
    demo->is_greeting = false;
    keel_window_pause(demo->window, false);
}

static void show_rewinding(keel_window *window) {
    keel_text text = KEEL_TEXT_DEFAULTS;
    text.text = "\u25c0\u25c0  Rewinding";
    text.x = 0.5f, text.y = 0.16f, text.scale = 2, text.bold = 1;
    keel_window_text(window, &text);
}

static void show_frame(Demo *demo, const keel_frame *frame) {
    const Level *level = frame->user;
    bool has_restarted = !frame->rewinding && frame->time < fmin(demo->time, 0.1);
    demo->time = frame->rewinding ? 0 : frame->time;
    if ((level != demo->shown || has_restarted) && level->pitch > 0) {
        keel_window_aim(demo->window, NAN, level->pitch, NAN);
    }
    if (level != demo->shown) {
        // Someone trying their own character wants the layer overlay.
        uint32_t kept = frame->overlays & (KEEL_OVERLAY_HELP | KEEL_OVERLAY_DEBUG);
        kept |= demo->first.character ? KEEL_OVERLAY_LAYERS : 0;
        keel_window_show(demo->window, kept | level->overlays);
        demo->shown = level;
    }
    const keel_input *input = frame->input;
    demo->is_greeting &= !frame->paused && !input->action && input->move.x == 0 && input->move.z == 0;
    if (demo->is_greeting || frame->paused) {
        show_menu(demo);
    } else if (level->show && !(frame->overlays & KEEL_OVERLAY_DEBUG)) {
        level->show(demo->window, frame);
    }
    if (frame->rewinding) {
        show_rewinding(demo->window);
    }
}

bool demo_play(const keel_window_def *def, const keel_level *first, bool opens_menu) {
    Demo demo = {keel_window_open(def, first), *first, .is_greeting = opens_menu};
    sounds_add(demo.window);
    keel_frame frame = KEEL_FRAME;
    for (; keel_window_poll(demo.window, &frame); keel_window_draw(demo.window)) {
        if (frame.state && frame.user) {
            show_frame(&demo, &frame);
        } else if (frame.last) {
            // A driver's compiler cannot be interrupted, and must not have exit handlers run under it.
            _Exit(EXIT_SUCCESS);
        }
    }
    return keel_window_close(demo.window);
}

// Plays a level in a window: physics on a thread of its own, keys and gamepads, a camera, text, menus and sound.
// Open one window at a time, and call all of this on the main thread.
//
//     keel_window *window = keel_window_open(&KEEL_WINDOW_DEFAULTS, &level);
//     for (keel_frame frame = KEEL_FRAME; keel_window_poll(window, &frame); keel_window_draw(window)) {
//         // add this frame's text and menu
//     }
//     bool ok = keel_window_close(window);
//
// A failure ends that loop, and keel_window_close reports it. So every call accepts a window that failed, or NULL.
#ifndef KEEL_WINDOW_H
#define KEEL_WINDOW_H

#include "keel/camera.h"
#include "keel/session.h"

typedef struct keel_window keel_window;

// What Keel draws over the picture. The player has keys for some of them.
typedef enum keel_overlay {
    KEEL_OVERLAY_HELP = 1,   // which key does what
    KEEL_OVERLAY_LAYERS = 2, // the states of the player's four layers
    KEEL_OVERLAY_STATUS = 4, // the frame rate and the device
    KEEL_OVERLAY_STAGES = 8, // the time of each stage of the tick, which slows it
    KEEL_OVERLAY_DEBUG = 16  // outlines, contacts and joints
} keel_overlay;

typedef struct keel_window_def {
    uint32_t size;
    uint32_t overlays;      // keel_overlay bits
    uint32_t width, height; // points; 0 leaves it to Keel
    const char *title;
    const char *controls;   // an input map that overrides the defaults; NULL takes the user's own, if there is one
    const char *screenshot; // a PNG file that gets the last frame, or NULL
    uint64_t ticks;         // it quits after this many in all; 0 is no limit
    uint32_t reload;        // 1 reloads the level's files whenever they are saved: see docs/authoring.md
    uint32_t reserved;
} keel_window_def;

#define KEEL_WINDOW_DEFAULTS                                                                                           \
    ((keel_window_def){.size = sizeof(keel_window_def), .overlays = KEEL_OVERLAY_HELP, .title = "Keel"})

// Its pointers last until the next poll.
typedef struct keel_frame {
    uint32_t size;
    uint32_t overlays;                         // keel_overlay bits
    double time;                               // simulated seconds, as shown
    const void *state;                         // the rules' state, as shown; NULL until the first level has loaded
    const void *user;                          // of the level that is shown
    const keel_character_state *player;        // NULL if there is none
    const keel_input *input;                   // what the player is holding, less what a menu took
    uint32_t loading, paused, rewinding, last; // 0 or 1
} keel_frame;

#define KEEL_FRAME ((keel_frame){.size = sizeof(keel_frame)})

// The level's files are read at once, and its world is made while the window shows that it is loading.
// Its rules run on other threads.
KEEL_API keel_window *keel_window_open(const keel_window_def *def, const keel_level *level);
// False if anything failed since it opened. While kernels are compiling, it waits for them.
KEEL_API bool keel_window_close(keel_window *window);
// Starts a frame, and fills one that started as KEEL_FRAME. False once the last frame has been drawn.
KEEL_API bool keel_window_poll(keel_window *window, keel_frame *frame);
KEEL_API void keel_window_draw(keel_window *window);

// The present level plays on until this one has loaded. If it is bad, the player is told why and nothing else changes.
KEEL_API void keel_window_play(keel_window *window, const keel_level *level);
KEEL_API void keel_window_restart(keel_window *window);
// A paused frame that is given no menu gets Keel's own: resume, restart and quit.
KEEL_API void keel_window_pause(keel_window *window, bool paused);
// Makes the next frame the last.
KEEL_API void keel_window_quit(keel_window *window);
KEEL_API void keel_window_show(keel_window *window, uint32_t overlays);
// Turns the camera to a heading and a downward pitch, in radians, at a distance in metres. NaN leaves one as it is.
KEEL_API void keel_window_aim(keel_window *window, float heading, float pitch, float distance);
// Uses this camera in place of the world's, from this frame on, until it is given NULL. It may not have a parent.
KEEL_API void keel_window_set_camera(keel_window *window, const keel_camera *camera);
// Fills a camera that started as KEEL_CAMERA_DEFAULTS with the view in this frame, however that is placed.
KEEL_API bool keel_window_get_camera(const keel_window *window, keel_camera *camera);

// ---- Text and menus, for one frame ----

typedef struct keel_text {
    uint32_t size;
    uint32_t color, panel; // sRGB as 0xRRGGBBAA: of the letters, and of a panel behind them, or 0 for none
    uint32_t bold;         // 0 or 1
    const char *text;      // UTF-8 lines; copied
    // From 0, 0 at the window's top left to 1, 1. The text lines up the same way: an x of 0.5 centres it. It
    // shrinks by up to half to fit the width, and with a panel it moves towards the middle until it clears earlier
    // ones.
    float x, y;
    const keel_vec3 *point; // in place of x and y: it stands over this point in the world
    float scale;            // times the usual size, which follows the window's
    uint32_t reserved;
} keel_text;

#define KEEL_TEXT_DEFAULTS ((keel_text){.size = sizeof(keel_text), .color = 0xffffffff, .scale = 1})

KEEL_API void keel_window_text(keel_window *window, const keel_text *text);

typedef struct keel_menu {
    uint32_t size;
    uint32_t count;
    const char *title, *subtitle; // optional
    const char *const *items;
    const char *const *notes; // optional: a line about each item, or NULL, shown while it is selected
} keel_menu;

#define KEEL_MENU_DEFAULTS ((keel_menu){.size = sizeof(keel_menu)})

// Returns the item that was chosen in this frame, or -1. The player cannot steer while a menu is shown.
KEEL_API int keel_window_menu(keel_window *window, const keel_menu *menu);

// ---- Sound ----

// Gives a name to mono samples from -1 to 1, which are copied. With no sound device, sounds are silently dropped.
KEEL_API void keel_window_add_sound(keel_window *window, const char *name, const float *samples, uint32_t count,
                                    uint32_t samples_a_second);

#endif

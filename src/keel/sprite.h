// Atlases, sprites that play flip-books, tile maps, and the camera for pixel art.
#ifndef KEEL_SPRITE_H
#define KEEL_SPRITE_H

#include "keel/body.h"

// None of these is 0 for a real one. The id of a removed one is refused.
typedef struct keel_atlas {
    uint64_t id;
} keel_atlas;

typedef struct keel_sprite {
    uint64_t id;
} keel_sprite;

typedef struct keel_tile_map {
    uint64_t id;
} keel_tile_map;

// ---- Atlases ----

typedef enum keel_play_mode {
    KEEL_PLAY_NORMAL,
    KEEL_PLAY_REVERSED,
    KEEL_PLAY_LOOP,
    KEEL_PLAY_LOOP_REVERSED,
    KEEL_PLAY_LOOP_PINGPONG,
    KEEL_PLAY_LOOP_RANDOM
} keel_play_mode;

// How the animation NAME plays, and with it NAME_left and NAME_right.
typedef struct keel_flipbook {
    uint32_t size;
    keel_play_mode mode;
    const char *name;
    float frame_duration; // s
    uint32_t reserved;
} keel_flipbook;

#define KEEL_FLIPBOOK(name, frame_duration, mode)                                                                      \
    { sizeof(keel_flipbook), mode, name, frame_duration, 0 }

typedef struct keel_atlas_def {
    uint32_t size;
    float pixels_per_metre;
    const char *path;               // of a libGDX atlas
    const keel_flipbook *flipbooks; // any other animation loops at 0.1 s a frame
    uint32_t flipbook_count;
    uint32_t premultiplied; // 1 for an old atlas with premultiplied alpha but no "pma" key
} keel_atlas_def;

#define KEEL_ATLAS_DEFAULTS ((keel_atlas_def){.size = sizeof(keel_atlas_def), .pixels_per_metre = 32})

// It lasts as long as the world, through restores too. The same definition gives the same atlas.
KEEL_API keel_atlas keel_atlas_load(keel_world *world, const keel_atlas_def *def);
// Whether it has NAME, or both NAME_left and NAME_right.
KEEL_API bool keel_atlas_has(const keel_world *world, keel_atlas atlas, const char *animation);

// ---- Sprites ----

// Flags for a sprite.
enum {
    KEEL_FACE_LEFT = 1, // shows NAME_left in place of NAME_right, on the same frame
    KEEL_FLIP_X = 2,
    KEEL_FLIP_Y = 4,
    KEEL_REPEAT_X = 8,
    KEEL_REPEAT_Y = 16,
    KEEL_FILL_BELOW = 32 // stretches its bottom row to the bottom of the screen
};

typedef struct keel_sprite_def {
    uint32_t size;
    int32_t layer; // -32768 to 32767; higher is in front. In two dimensions, those below 0 are behind bodies
    keel_atlas atlas;
    const char *animation;
    keel_body body;     // optional: it moves and turns with the body, and is removed with it
    keel_vec3 position; // m, of its anchor, in the body's frame if it has one
    float angle;        // radians, counter-clockwise
    float anchor[2];    // 0, 0 is the untrimmed picture's bottom left, and 1, 1 its top right
    float scale[2];
    uint32_t tint; // sRGB as 0xRRGGBBAA, which multiplies the picture
    uint32_t flags;
    // For backdrops, which have no body and no angle.
    float parallax[2]; // 1 stays with the world, and 0 with the camera
    float drift[2];    // m/s
} keel_sprite_def;

#define KEEL_SPRITE_DEFAULTS                                                                                           \
    ((keel_sprite_def){.size = sizeof(keel_sprite_def),                                                                \
                       .anchor = {0.5f, 0.5f},                                                                         \
                       .scale = {1, 1},                                                                                \
                       .tint = 0xffffffffU,                                                                            \
                       .parallax = {1, 1}})

typedef struct keel_sprite_state {
    uint32_t size;
    uint32_t frame;        // from 0
    const char *animation; // as the atlas names it, such as "walk_left"; valid as long as the world
    uint32_t finished;     // 1 once it has played to its end; a loop plays on
    uint32_t reserved;
} keel_sprite_state;

#define KEEL_SPRITE_STATE ((keel_sprite_state){.size = sizeof(keel_sprite_state)})

KEEL_API keel_sprite keel_sprite_add(keel_world *world, const keel_sprite_def *def);
// Changes anything about it. Its animation keeps playing, unless the definition names another.
KEEL_API bool keel_sprite_set(keel_world *world, keel_sprite sprite, const keel_sprite_def *def);
// Starts an animation from its first frame, even the one that is playing.
KEEL_API bool keel_sprite_play(keel_world *world, keel_sprite sprite, const char *animation);
// Fills a state that started as KEEL_SPRITE_STATE.
KEEL_API bool keel_sprite_get(const keel_world *world, keel_sprite sprite, keel_sprite_state *state);
KEEL_API bool keel_sprite_remove(keel_world *world, keel_sprite sprite);

// ---- Tile maps, for two dimensions ----

// One way stops characters only from above, and other bodies from every side.
typedef enum keel_tile_collision { KEEL_TILE_PASSABLE, KEEL_TILE_SOLID, KEEL_TILE_ONE_WAY } keel_tile_collision;

// Which of its animation's frames a tile shows.
typedef enum keel_tile_pick {
    KEEL_PICK_TIME,
    KEEL_PICK_RANDOM, // each cell keeps one random frame
    KEEL_PICK_EDGES   // autotiling: one of 16, by which neighbours are the same tile: see docs/sprites.md
} keel_tile_pick;

typedef struct keel_tile {
    uint32_t size;
    keel_tile_collision collision;
    const char *symbol;    // one character, in UTF-8
    const char *animation; // NULL is not drawn
    keel_tile_pick pick;
    uint32_t reserved;
} keel_tile;

#define KEEL_TILE(symbol, animation, collision, pick)                                                                  \
    { sizeof(keel_tile), collision, symbol, animation, pick, 0 }

typedef struct keel_tile_map_def {
    uint32_t size;
    int32_t layer; // as a sprite's
    keel_atlas atlas;
    const char *const *rows; // top first; " " and "." are empty unless the legend has them
    const keel_tile *legend;
    uint32_t row_count, legend_count;
    keel_vec3 position; // m, of the bottom left corner
    float tile_size;    // m
    uint32_t tint;
    float parallax[2]; // as a sprite's, for a map with nothing solid
    float friction;    // these two are its colliders', as for a body
    uint32_t layers;
    uint32_t reserved;
} keel_tile_map_def;

#define KEEL_TILE_MAP_DEFAULTS                                                                                         \
    ((keel_tile_map_def){.size = sizeof(keel_tile_map_def),                                                            \
                         .tile_size = 1,                                                                               \
                         .tint = 0xffffffffU,                                                                          \
                         .parallax = {1, 1},                                                                           \
                         .friction = 0.6f,                                                                             \
                         .layers = 1})

// Solid tiles are merged into a few static bodies, which go when the map does.
KEEL_API keel_tile_map keel_tile_map_add(keel_world *world, const keel_tile_map_def *def);
KEEL_API bool keel_tile_map_remove(keel_world *world, keel_tile_map map);

// ---- The pixel camera, for two dimensions ----

// An orthographic view in which every pixel of the art covers a whole number of the screen's.
typedef struct keel_pixel_camera {
    uint32_t size;
    float pixels_per_metre;
    float height;        // m: the view's height, as nearly as an integer zoom allows
    uint32_t background; // sRGB as 0xRRGGBBAA
    keel_vec3 position;  // m: what it looks at if there is no player
    keel_vec3 low, high; // m: it shows nothing beyond these, along an axis on which they differ
} keel_pixel_camera;

#define KEEL_PIXEL_CAMERA_DEFAULTS                                                                                     \
    ((keel_pixel_camera){                                                                                              \
        .size = sizeof(keel_pixel_camera), .pixels_per_metre = 32, .height = 11.25f, .background = 0x9cd0f5ffU})

// NULL brings back the side view in perspective.
KEEL_API bool keel_world_set_pixel_camera(keel_world *world, const keel_pixel_camera *camera);

#endif

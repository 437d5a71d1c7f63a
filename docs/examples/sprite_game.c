// A game in two dimensions: punch the foxes before they bite you ten times. A and D move, Space jumps and F punches.
//
//     cc sprite_game.c $(pkg-config --cflags --libs keel) -o sprite_game
#include <keel/keel.h>

#include <stdio.h>
#include <string.h>

typedef struct Score {
    int foxes, bites;
} Score;

static const char *const ROWS[] = {"#                      #", "#                      #", "# ====            ==== #",
                                   "##                    ##", "########################", "########################"};
static const keel_tile LEGEND[] = {KEEL_TILE("#", "earth", KEEL_TILE_SOLID, KEEL_PICK_EDGES),
                                   KEEL_TILE("=", "plank", KEEL_TILE_ONE_WAY, KEEL_PICK_EDGES)};

static bool add_fox(keel_world *world, float x) {
    keel_npc_def fox = KEEL_NPC_DEFAULTS;
    fox.type = "fox";
    fox.position = (keel_vec3){x, 5, 0};
    return keel_npc_add(world, &fox).id;
}

static bool build(keel_session *session, void *user) {
    (void)user;
    keel_world *world = keel_session_world(session);
    char art[4096], npcs[4096];
    if (!keel_asset_path("images/meadow/meadow.atlas", art, sizeof art) ||
        !keel_asset_path("configs/npcs.json", npcs, sizeof npcs)) {
        return false;
    }
    keel_atlas_def atlas = KEEL_ATLAS_DEFAULTS;
    atlas.path = art;

    keel_tile_map_def ground = KEEL_TILE_MAP_DEFAULTS;
    ground.atlas = keel_atlas_load(world, &atlas);
    ground.rows = ROWS, ground.row_count = 6;
    ground.legend = LEGEND, ground.legend_count = 2;
    ground.position = (keel_vec3){-12, -2, 0};

    keel_sprite_def tree = KEEL_SPRITE_DEFAULTS;
    tree.atlas = ground.atlas;
    tree.animation = "tree";
    tree.position.x = -1.5f;
    tree.anchor[1] = 0;
    tree.layer = -1;

    keel_pixel_camera camera = KEEL_PIXEL_CAMERA_DEFAULTS;
    camera.low = ground.position;
    camera.high = (keel_vec3){12, 20, 0};
    return ground.atlas.id && keel_tile_map_add(world, &ground).id && keel_sprite_add(world, &tree).id &&
           keel_world_set_pixel_camera(world, &camera) && keel_npc_types_load(world, npcs) && add_fox(world, 2);
}

static bool keep_score(keel_session *session, void *user) {
    (void)user;
    keel_world *world = keel_session_world(session);
    Score *score = keel_session_state(session);
    keel_npc_event event = KEEL_NPC_EVENT;
    for (uint32_t i = 0; i < keel_npc_event_count(world) && keel_npc_event_get(world, i, &event); i++) {
        score->bites += strcmp(event.name, "hit") == 0;
        if (strcmp(event.name, "death") == 0 && !add_fox(world, ++score->foxes % 2 ? -2 : 2)) {
            return false;
        }
    }
    return true;
}

int main(void) {
    keel_world_def flat = KEEL_WORLD_DEFAULTS;
    flat.dimensions = 2;
    keel_level level = KEEL_LEVEL_DEFAULTS;
    level.world = &flat;
    level.character = "hero";
    level.on_start = build;
    level.on_tick = keep_score;
    level.state_size = sizeof(Score);
    keel_window *window = keel_window_open(&KEEL_WINDOW_DEFAULTS, &level);
    char line[64] = "";
    for (keel_frame frame = KEEL_FRAME; keel_window_poll(window, &frame); keel_window_draw(window)) {
        Score score = frame.state ? *(const Score *)frame.state : (Score){0};
        snprintf(line, sizeof line, "Foxes: %d   Bites: %d", score.foxes, score.bites);
        keel_text text = KEEL_TEXT_DEFAULTS;
        text.text = line;
        text.x = 0.5f, text.scale = 2, text.panel = 0x203048c0;
        keel_window_text(window, &text);
        if (score.bites >= 10) {
            keel_window_quit(window);
        }
    }
    bool ok = keel_window_close(window);
    puts(ok ? line : keel_last_error());
    return ok ? 0 : 1;
}

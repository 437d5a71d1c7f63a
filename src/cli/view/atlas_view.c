// `keel view` for an atlas: a window that lists and plays its animations, or a sheet of them with no window.
#include "cli/inspect/inspect.h"
#include "cli/output.h"
#include "cli/view/atlas_painter.h"
#include "io/file.h"
#include "platform/platform.h"

#define DIM_TEXT UINT32_C(0x9AA7BAFF)
#define SELECTED_TEXT UINT32_C(0xFFD98AFF)

typedef struct Player {
    uint32_t animation;
    Flipbook book;
    double phase;
    bool is_paused;
} Player;

static uint32_t frame_of(const Player *player, const Atlas *atlas) {
    return play_mode_frame(player->book.mode, atlas->animations.items[player->animation].count, player->phase, 0);
}

static void draw_list(AtlasPainter *painter, const Player *player, float width, float height) {
    const Atlas *atlas = painter->atlas;
    float line = painter->line;
    int count = (int)atlas->animations.count, rows = (int)(height / line) - 2;
    int first = MAX(MIN((int)player->animation - rows / 2, count - rows), 0);
    painter_fill(painter, (OverlayRect){0, 0, width, height}, 0x1C212B);
    text_add_elided(&painter->text, line / 2, line / 2, width - line, path_name(atlas->path), DIM_TEXT);
    for (int i = first; i < MIN(first + rows, count); i++) {
        float top = (1.75f + (float)(i - first)) * line;
        bool is_chosen = i == (int)player->animation;
        if (is_chosen) {
            painter_fill(painter, (OverlayRect){0, top, width, line}, 0x39445A);
        }
        char frames[16];
        snprintf(frames, sizeof frames, "%u", atlas->animations.items[i].count);
        text_add_elided(&painter->text, line / 2, top, width - 2.5f * line, atlas->animations.items[i].name,
                        is_chosen ? SELECTED_TEXT : PAINTER_TEXT_COLOR);
        text_add(&painter->text, width - line / 2 - text_width(&painter->text, frames), top, frames, DIM_TEXT);
    }
}

static bool draw_player(AtlasPainter *painter, const Player *player) {
    painter_begin(painter);
    const Atlas *atlas = painter->atlas;
    CanvasSize size = canvas_size(painter->canvas);
    float line = painter->line, left = 13 * line, height = (float)size.height;
    draw_list(painter, player, left - line, height);
    uint32_t frame = frame_of(player, atlas);
    const AtlasRegion *region = &atlas->regions.items[atlas_frame(atlas, player->animation, frame)];
    char status[256];
    snprintf(status, sizeof status, "frame %u of %u    %dx%d    %s    %.3g s a frame%s", frame + 1,
             atlas->animations.items[player->animation].count, region->full_width, region->full_height,
             PLAY_MODE_NAMES[player->book.mode], player->book.frame_duration, player->is_paused ? "    paused" : "");
    text_add(&painter->text, left, line / 2, status, PAINTER_TEXT_COLOR);
    text_add(&painter->text, left, height - 1.5f * line,
             "Up, Down: choose    Left, Right: step    Space: pause    M: mode    -, +: pace    Esc: quit", DIM_TEXT);
    OverlayRect stage = {left, 2 * line, (float)size.width - left - line, height - 4 * line};
    return painter_add_frame(painter, stage, player->animation, frame) && painter_end(painter);
}

static void use_keys(Player *player, const Atlas *atlas, const RawInput *input) {
    int move = raw_was_typed(input, GLFW_KEY_DOWN) - raw_was_typed(input, GLFW_KEY_UP) - (int)input->wheel +
               10 * (raw_was_typed(input, GLFW_KEY_PAGE_DOWN) - raw_was_typed(input, GLFW_KEY_PAGE_UP));
    int step = raw_was_typed(input, GLFW_KEY_RIGHT) - raw_was_typed(input, GLFW_KEY_LEFT);
    int faster = raw_was_typed(input, GLFW_KEY_EQUAL) + raw_was_typed(input, GLFW_KEY_KP_ADD) -
                 raw_was_typed(input, GLFW_KEY_MINUS) - raw_was_typed(input, GLFW_KEY_KP_SUBTRACT);
    if (move || input->pressed[GLFW_KEY_M]) {
        player->animation = (uint32_t)MIN(MAX((int)player->animation + move, 0), (int)atlas->animations.count - 1);
        player->book.mode = (player->book.mode + input->pressed[GLFW_KEY_M]) % PLAY_MODE_COUNT;
        player->phase = 0;
    }
    if (step) {
        player->phase = floor(player->phase) + step;
        player->phase += player->phase < 0 ? atlas->animations.items[player->animation].count : 0;
    }
    player->is_paused = step || player->is_paused != input->pressed[GLFW_KEY_SPACE];
    player->book.frame_duration = glm_clamp(player->book.frame_duration * powf(0.8f, (float)faster), 0.01f, 2);
}

static bool play_in_window(const Atlas *atlas, Player player) {
    AtlasPainter painter;
    bool ok = painter_open(&painter, atlas, canvas_open_window("Keel", 0, 0));
    if (!painter.canvas) {
        error_prefix("%s (--screenshot and --strip need no window)", atlas->path);
    }
    for (double before = platform_now(); ok;) {
        canvas_poll(painter.canvas);
        const RawInput *input = canvas_input(painter.canvas);
        if (input->should_close || input->pressed[GLFW_KEY_ESCAPE]) {
            break;
        }
        use_keys(&player, atlas, input);
        double now = platform_now();
        player.phase += player.is_paused ? 0 : (now - before) / player.book.frame_duration;
        before = now;
        ok = draw_player(&painter, &player);
        canvas_present(painter.canvas);
        platform_sleep(now + 1.0 / 120 - platform_now()); // where the driver does not wait for the display
    }
    painter_close(&painter);
    return ok;
}

static bool save_player(const Atlas *atlas, const Player *player, const char *path) {
    AtlasPainter painter;
    bool ok = painter_open(&painter, atlas, canvas_open_offscreen(0, 0)) && draw_player(&painter, player) &&
              canvas_save_png(painter.canvas, path);
    painter_close(&painter);
    return ok;
}

enum { STRIP_CELL = 208, STRIP_COLUMNS = 8, STRIP_MARGIN = 8, STRIP_LABEL = 20, STRIP_MAX_SIDE = 4096 };

static bool add_cell(AtlasPainter *painter, OverlayRect cell, uint32_t animation, uint32_t frame) {
    const AtlasRegion *region = &painter->atlas->regions.items[atlas_frame(painter->atlas, animation, frame)];
    char *label = region->index < 0 ? text_copy(region->name) : text_format("%s %d", region->name, region->index);
    if (!label) {
        return false;
    }
    text_add_elided(&painter->text, cell.left, cell.top, cell.width, label, PAINTER_TEXT_COLOR);
    free(label);
    cell.top += STRIP_LABEL;
    return painter_add_frame(painter, cell, animation, frame);
}

// Draws one animation's frames, or every region if `chosen` is SPRITE_NONE.
static bool save_strip(const Atlas *atlas, uint32_t chosen, const char *path) {
    int count = (int)(chosen == SPRITE_NONE ? atlas->regions.count : atlas->animations.items[chosen].count);
    int columns = MAX(MIN(count, STRIP_COLUMNS), (int)ceil(sqrt(count))), rows = (count + columns - 1) / columns;
    int cell = MAX(MIN(STRIP_CELL, STRIP_MAX_SIDE / columns - STRIP_LABEL), 3 * STRIP_MARGIN), at = 0;
    AtlasPainter painter;
    bool ok = painter_open(&painter, atlas, canvas_open_offscreen(columns * cell, rows * (cell + STRIP_LABEL)));
    if (ok) {
        painter_begin(&painter);
    }
    for (uint32_t i = 0; ok && i < atlas->animations.count; i++) {
        bool is_shown = chosen == SPRITE_NONE ? !atlas->animations.items[i].is_from_numbered_names : i == chosen;
        for (uint32_t frame = 0; ok && is_shown && frame < atlas->animations.items[i].count; frame++, at++) {
            int left = at % columns * cell + STRIP_MARGIN, top = at / columns * (cell + STRIP_LABEL) + STRIP_MARGIN;
            float side = (float)(cell - 2 * STRIP_MARGIN);
            ok = add_cell(&painter, (OverlayRect){(float)left, (float)top, side, side}, i, frame);
        }
    }
    ok = ok && painter_end(&painter) && canvas_save_png(painter.canvas, path);
    painter_close(&painter);
    return ok;
}

// Finds an animation by name (its facing suffix is optional) or index. The default is the first with several frames.
static bool choose(const Atlas *atlas, const char *clip, uint32_t *animation) {
    if (!clip) {
        *animation = 0;
        for (uint32_t i = atlas->animations.count; i-- > 0;) {
            *animation = atlas->animations.items[i].count > 1 ? i : *animation;
        }
        return true;
    }
    if (atlas_require(atlas, clip, animation)) {
        return true;
    }
    char *end;
    unsigned long place = strtoul(clip, &end, 10);
    *animation = !*end && place < atlas->animations.count ? (uint32_t)place
                                                          : flipbooks_find(&(Flipbooks){.atlas = atlas}, clip).books[0];
    return *animation != SPRITE_NONE;
}

bool view_atlas(const Arguments *arguments) {
    Atlas *atlas = atlas_load(arguments->operand, arguments->premultiplied);
    Player player = {.book = {DEFAULT_FRAME_DURATION, KEEL_PLAY_LOOP}};
    player.phase = arguments->time > 0 ? arguments->time / DEFAULT_FRAME_DURATION : 0;
    bool ok =
        atlas && choose(atlas, arguments->clip, &player.animation) && output_check_arguments(arguments) &&
        (!arguments->strip || save_strip(atlas, arguments->clip ? player.animation : SPRITE_NONE, arguments->strip)) &&
        (!arguments->screenshot || save_player(atlas, &player, arguments->screenshot)) &&
        (arguments->strip || arguments->screenshot || play_in_window(atlas, player));
    atlas_destroy(atlas);
    return ok;
}

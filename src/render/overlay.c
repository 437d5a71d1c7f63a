#include "render/overlay.h"

#include "base/memory.h"
#include "render/debug_view.h"
#include "render/hints.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

static const uint32_t PANEL = 0x121a26b4, BRIGHT = 0xffffffff, DIM = 0xc3cfddff, ACCENT = 0xffd47eff;
static const uint32_t NOTICE_PANEL = 0x3a1216ee;

typedef struct Page {
    TextPass *text;
    float width, height;
    float line, margin; // the margin is both outside a panel and inside it
} Page;

// A panel round a block of text whose top left corner is given.
static void add_panel(const Page *page, float left, float top, float width, float lines) {
    text_add_panel(page->text, left - page->margin, top - page->margin / 2, width + 2 * page->margin,
                   lines * page->line + page->margin, PANEL);
}

static float hint_width(const Page *page, const Hint *hint) {
    return text_width(page->text, hint->keys) + text_width(page->text, " ") + text_width(page->text, hint->meaning);
}

// How many of the hints fit on one row: at least one.
static size_t fit_row(const Page *page, const Hint *hints, size_t count, float *width) {
    size_t fitted = 1;
    *width = hint_width(page, &hints[0]);
    for (; fitted < count; fitted++) {
        float wider = *width + 0.7f * page->line + hint_width(page, &hints[fitted]);
        if (wider > page->width - 4 * page->margin) {
            break;
        }
        *width = wider;
    }
    return fitted;
}

static void add_hints(const Page *page, const Hint *hints, size_t count) {
    float rows = 0;
    float widest = 0;
    float width = 0;
    for (size_t i = 0; i < count; rows++) {
        i += fit_row(page, hints + i, count - i, &width);
        widest = fmaxf(widest, width);
    }
    float top = page->height - 1.5f * page->margin - rows * page->line;
    add_panel(page, (page->width - widest) / 2, top, widest, rows);
    for (size_t i = 0; i < count; top += page->line) {
        size_t end = i + fit_row(page, hints + i, count - i, &width);
        for (float left = (page->width - width) / 2; i < end; i++) {
            float right = left + hint_width(page, &hints[i]);
            text_add(page->text, left, top, hints[i].keys, ACCENT);
            text_add(page->text, right - text_width(page->text, hints[i].meaning), top, hints[i].meaning, BRIGHT);
            left = right + 0.7f * page->line;
        }
    }
}

static void add_controls(const Page *page, const Overlay *overlay, const Snapshot *snapshot) {
    const InputMap *map = overlay->map ? overlay->map : input_map_defaults();
    const SnapshotCharacter *player = snapshot_player(snapshot);
    HintScene scene = {player != NULL, snapshot_is_flat(snapshot), player && player->state.swimming, overlay->uses_pad};
    Hint hints[MOST_BINDINGS];
    uint32_t count = map ? hints_make(map, scene, hints) : 0;
    if (count) {
        add_hints(page, hints, count);
    }
}

static void add_layers(const Page *page, const keel_character_state *state) {
    static const char *const names[] = {"idle", "locomotion", "action", "look"};
    float column = text_width(page->text, names[KEEL_LAYER_LOCOMOTION]) + 0.7f * page->line;
    float widest = 2.5f * page->line; // so that the panel keeps still as the usual states come and go
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        widest = fmaxf(widest, state->layers[i] ? text_width(page->text, state->layers[i]) : 0);
    }
    float left = 2 * page->margin;
    float top = 1.5f * page->margin;
    add_panel(page, left, top, column + widest, 4);
    for (size_t i = 0; i < COUNT_OF(names); i++, top += page->line) {
        const char *layer = state->layers[i];
        text_add(page->text, left, top, names[i], DIM);
        text_add(page->text, left + column, top, layer ? layer : "\u2013", layer ? ACCENT : DIM);
    }
}

static void add_legend(const Page *page, float top) {
    float widest = 0, left = 2 * page->margin;
    for (Mark mark = 0; mark < MARK_COUNT; mark++) {
        widest = fmaxf(widest, text_width(page->text, debug_legend(mark).name));
    }
    add_panel(page, left, top, page->line + widest, MARK_COUNT);
    for (Mark mark = 0; mark < MARK_COUNT; mark++, top += page->line) {
        LegendEntry entry = debug_legend(mark);
        float side = roundf(0.55f * page->line);
        text_add_panel(page->text, left, top + roundf(0.22f * page->line), side, side, entry.color);
        text_add(page->text, left + page->line, top, entry.name, BRIGHT);
    }
}

static const char *next_line(const char *text) {
    const char *end = strchr(text, '\n');
    return end && end[1] ? end + 1 : NULL;
}

static void add_status(const Page *page, const char *status) {
    float lines = 0;
    float widest = 0;
    for (const char *line = status; line; line = next_line(line), lines++) {
        widest = fmaxf(widest, text_width(page->text, line));
    }
    float left = page->width - 2 * page->margin - widest;
    float top = 1.5f * page->margin;
    add_panel(page, left, top, widest, lines);
    for (const char *line = status; line; line = next_line(line), top += page->line) {
        text_add(page->text, left, top, line, BRIGHT);
    }
}

enum { ROW_SIZE = 256, MOST_ROWS = 16 };

// Takes as much of the text as fits, and gives the rest. It breaks at a space if it can, else between characters.
static const char *take_row(const Page *page, const char *text, float width, char row[ROW_SIZE]) {
    size_t length = 0, last_space = 0;
    while (text[length] && text[length] != '\n') {
        size_t longer = length + 1;
        while ((text[longer] & 0xc0) == 0x80 && longer < length + 4) {
            longer++;
        }
        last_space = text[length] == ' ' ? length : last_space;
        snprintf(row, ROW_SIZE, "%.*s", (int)longer, text);
        if (longer >= ROW_SIZE || (length && text_width(page->text, row) > width)) {
            length = last_space ? last_space : length;
            break;
        }
        length = longer;
    }
    row[length && text[length - 1] == '\r' ? length - 1 : length] = '\0';
    return text + length + (text[length] == ' ' || text[length] == '\n');
}

static void add_notice(const Page *page, const char *notice) {
    char rows[MOST_ROWS][ROW_SIZE];
    int count = 0, most = (int)fminf(fmaxf(0.7f * page->height / page->line, 2), MOST_ROWS);
    float widest = 0, room = fminf(page->width - 6 * page->margin, 36 * page->line);
    for (; *notice && count < most; count++) {
        notice = take_row(page, notice, room, rows[count]);
        widest = fmaxf(widest, text_width(page->text, rows[count]));
    }
    if (*notice) {
        snprintf(rows[count - 1], ROW_SIZE, "...");
    }
    float height = (float)count * page->line, margin = 1.5f * page->margin;
    float left = roundf((page->width - widest) / 2), top = roundf((page->height - height) / 2);
    text_add_panel(page->text, left - margin, top - margin, widest + 2 * margin, height + 2 * margin, NOTICE_PANEL);
    for (int i = 0; i < count; i++) {
        text_add(page->text, left, top + (float)i * page->line, rows[i], BRIGHT);
    }
}

bool overlay_draw(TextPass *text, const Overlay *overlay, const Snapshot *snapshot, CanvasSize size) {
    float line = roundf(fminf(fmaxf(19 * size.scale, (float)size.height / 34), 96));
    Page page = {text, (float)size.width, (float)size.height, line, roundf(0.55f * line)};
    if (!text_begin(text, (int)line)) {
        return false;
    }
    const SnapshotCharacter *player = snapshot_player(snapshot);
    if (snapshot->debug.is_on) {
        add_legend(&page, 1.5f * page.margin + (overlay->layers && player ? 4 * line + 2 * page.margin : 0));
    }
    if (overlay->controls) {
        add_controls(&page, overlay, snapshot);
    }
    if (overlay->layers && player) {
        add_layers(&page, &player->state);
    }
    if (overlay->status && *overlay->status) {
        add_status(&page, overlay->status);
    }
    if (overlay->notice && *overlay->notice) {
        add_notice(&page, overlay->notice);
    }
    return text_draw(text, size);
}

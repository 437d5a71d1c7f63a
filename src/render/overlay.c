#include "render/overlay.h"

#include "asset/rig/rig.h"
#include "input/hints.h"
#include "render/debug_view.h"
#include "render/overlay_colors.h"

#include <math.h>
#include <stdio.h>

static const uint32_t NOTICE_PANEL = 0x3a1216ee;

static OverlayRect panel_around(const OverlayContext *ui, OverlayRect block) {
    float margin = ui->margin;
    return (OverlayRect){block.left - margin, block.top - margin / 2, block.width + 2 * margin, block.height + margin};
}

void overlay_add_panel(const OverlayContext *ui, OverlayRect block, uint32_t color) {
    OverlayRect panel = panel_around(ui, block);
    text_add_panel(ui->text, panel.left, panel.top, panel.width, panel.height, color);
    if (ui->panels->count < COUNT_OF(ui->panels->areas)) {
        ui->panels->areas[ui->panels->count++] = panel;
    }
}

static const OverlayRect *overlapping_panel(const OverlayContext *ui, OverlayRect a) {
    for (const OverlayRect *b = ui->panels->areas; b < ui->panels->areas + ui->panels->count; b++) {
        if (a.left < b->left + b->width && b->left < a.left + a.width && a.top < b->top + b->height &&
            b->top < a.top + a.height) {
            return b;
        }
    }
    return NULL;
}

float overlay_clear_top(const OverlayContext *ui, OverlayRect block) {
    float wanted = block.top;
    bool goes_down = 2 * block.top + block.height <= ui->height;
    // The block moves in one direction, so it passes each panel at most once.
    for (uint32_t i = 0; i < ui->panels->count; i++) {
        const OverlayRect *other = overlapping_panel(ui, panel_around(ui, block));
        if (other) {
            block.top = goes_down ? other->top + other->height + ui->margin : other->top - block.height - ui->margin;
        }
    }
    return block.top >= 0 && block.top + block.height <= ui->height ? block.top : wanted;
}

static void add_panel(const OverlayContext *ui, float left, float top, float width, float lines) {
    overlay_add_panel(ui, (OverlayRect){left, top, width, lines * ui->line}, PANEL);
}

static float hint_width(const OverlayContext *ui, const Hint *hint) {
    return text_width(ui->text, hint->keys) + text_width(ui->text, " ") + text_width(ui->text, hint->meaning);
}

// How many of the hints fit on one row: at least one.
static size_t fit_row(const OverlayContext *ui, const Hint *hints, size_t count, float *width) {
    size_t fitted = 1;
    *width = hint_width(ui, &hints[0]);
    for (; fitted < count; fitted++) {
        float wider = *width + 0.7f * ui->line + hint_width(ui, &hints[fitted]);
        if (wider > ui->width - 4 * ui->margin) {
            break;
        }
        *width = wider;
    }
    return fitted;
}

static void add_hints(const OverlayContext *ui, const Hint *hints, size_t count) {
    float rows = 0;
    float widest = 0;
    float width = 0;
    for (size_t i = 0; i < count; rows++) {
        i += fit_row(ui, hints + i, count - i, &width);
        widest = fmaxf(widest, width);
    }
    float top = ui->height - 1.5f * ui->margin - rows * ui->line;
    add_panel(ui, (ui->width - widest) / 2, top, widest, rows);
    for (size_t i = 0; i < count; top += ui->line) {
        size_t end = i + fit_row(ui, hints + i, count - i, &width);
        for (float left = (ui->width - width) / 2; i < end; i++) {
            float right = left + hint_width(ui, &hints[i]);
            text_add(ui->text, left, top, hints[i].keys, ACCENT);
            text_add(ui->text, right - text_width(ui->text, hints[i].meaning), top, hints[i].meaning, BRIGHT);
            left = right + 0.7f * ui->line;
        }
    }
}

static void add_controls(const OverlayContext *ui, const Overlay *overlay, const Snapshot *snapshot) {
    const InputMap *map = overlay->map ? overlay->map : input_map_defaults();
    const SnapshotCharacter *player = snapshot_player(snapshot);
    HintScene scene = {player != NULL,    snapshot_is_flat(snapshot), player && player->state.swimming,
                       overlay->uses_pad, overlay->can_rewind,        overlay->has_placed_camera};
    Hint hints[MAX_INPUT_BINDINGS];
    uint32_t count = map ? hints_make(map, scene, hints) : 0;
    if (count) {
        add_hints(ui, hints, count);
    }
}

static void add_layers(const OverlayContext *ui, const keel_character_state *state) {
    float column = text_width(ui->text, LAYER_NAMES[KEEL_LAYER_LOCOMOTION]) + 0.7f * ui->line;
    float widest = 2.5f * ui->line; // a minimum, so that the usual states do not resize the panel
    for (size_t i = 0; LAYER_NAMES[i]; i++) {
        widest = fmaxf(widest, state->layers[i] ? text_width(ui->text, state->layers[i]) : 0);
    }
    float left = 2 * ui->margin;
    float top = 1.5f * ui->margin;
    add_panel(ui, left, top, column + widest, 4);
    for (size_t i = 0; LAYER_NAMES[i]; i++, top += ui->line) {
        const char *layer = state->layers[i];
        text_add(ui->text, left, top, LAYER_NAMES[i], DIM);
        text_add(ui->text, left + column, top, layer ? layer : "\u2013", layer ? ACCENT : DIM);
    }
}

static void add_legend(const OverlayContext *ui, float top) {
    float widest = 0, left = 2 * ui->margin;
    for (DebugKind kind = 0; kind < DEBUG_KIND_COUNT; kind++) {
        widest = fmaxf(widest, text_width(ui->text, DEBUG_LEGEND[kind].name));
    }
    add_panel(ui, left, top, ui->line + widest, DEBUG_KIND_COUNT);
    for (DebugKind kind = 0; kind < DEBUG_KIND_COUNT; kind++, top += ui->line) {
        LegendEntry entry = DEBUG_LEGEND[kind];
        float side = roundf(0.55f * ui->line);
        text_add_panel(ui->text, left, top + roundf(0.22f * ui->line), side, side, entry.color);
        text_add(ui->text, left + ui->line, top, entry.name, BRIGHT);
    }
}

static void add_status(const OverlayContext *ui, const char *status) {
    float lines = 0;
    float widest = 0;
    for (const char *line = status; line; line = text_next_line(line), lines++) {
        widest = fmaxf(widest, text_width(ui->text, line));
    }
    float left = ui->width - 2 * ui->margin - widest;
    float top = overlay_clear_top(ui, (OverlayRect){left, 1.5f * ui->margin, widest, lines * ui->line});
    add_panel(ui, left, top, widest, lines);
    for (const char *line = status; line; line = text_next_line(line), top += ui->line) {
        text_add(ui->text, left, top, line, BRIGHT);
    }
}

static void add_notice(const OverlayContext *ui, const char *notice) {
    enum { MAX_ROWS = 16 };
    char rows[MAX_ROWS][TEXT_ROW_SIZE];
    int count = 0, max_rows = (int)fminf(fmaxf(0.7f * ui->height / ui->line, 2), MAX_ROWS);
    float widest = 0, max_width = fminf(ui->width - 6 * ui->margin, 36 * ui->line);
    for (; *notice && count < max_rows; count++) {
        notice = text_wrap_row(ui->text, notice, max_width, rows[count]);
        widest = fmaxf(widest, text_width(ui->text, rows[count]));
    }
    if (*notice) {
        snprintf(rows[count - 1], TEXT_ROW_SIZE, "...");
    }
    float height = (float)count * ui->line, margin = 1.5f * ui->margin;
    float left = roundf((ui->width - widest) / 2), top = roundf((ui->height - height) / 2);
    text_add_panel(ui->text, left - margin, top - margin, widest + 2 * margin, height + 2 * margin, NOTICE_PANEL);
    for (int i = 0; i < count; i++) {
        text_add(ui->text, left, top + (float)i * ui->line, rows[i], BRIGHT);
    }
}

float overlay_line_height(CanvasSize size) {
    return roundf(fminf(fmaxf(19 * size.scale, (float)size.height / 34), 96));
}

bool overlay_draw(TextPass *text, const Overlay *overlay, const Snapshot *snapshot, CanvasSize size, mat4s to_clip) {
    float line = overlay_line_height(size);
    OverlayContext ui = {text,    (float)size.width,  (float)size.height, line, roundf(0.55f * line),
                         to_clip, &(OverlayPanels){0}};
    text_begin(text, (int)line);
    const SnapshotCharacter *player = snapshot_player(snapshot);
    if (snapshot->debug.is_on) {
        add_legend(&ui, 1.5f * ui.margin + (overlay->layers && player ? 4 * line + 2 * ui.margin : 0));
    }
    if (overlay->controls) {
        add_controls(&ui, overlay, snapshot);
    }
    if (overlay->layers && player) {
        add_layers(&ui, &player->state);
    }
    if (overlay->status && *overlay->status) {
        add_status(&ui, overlay->status);
    }
    if (overlay->add_more) {
        overlay->add_more(&ui, overlay->user);
        text_set_face(text, (int)line, false);
    }
    if (overlay->notice && *overlay->notice) {
        add_notice(&ui, overlay->notice);
    }
    const Gizmos *gizmos = overlay->gizmos;
    return text_draw(text, size) && (!gizmos || gizmos->draw_text(gizmos->user, text, size));
}

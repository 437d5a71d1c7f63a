// The viewer's list, legend, timeline and messages.
#include "cli/view/viewer_state.h"

#include "asset/model/names.h"

#include <inttypes.h>
#include <string.h>

static const uint32_t PANEL = 0x121a26d0, BRIGHT = 0xffffffff, DIM = 0xa9b6c6ff, ACCENT = 0xffd47eff;
static const uint32_t SELECTED = 0xffffff30, TRACK_COLOR = 0xffffff40, ERROR_PANEL = 0x7a1c1cf0;

typedef struct Page {
    const Preview *preview;
    const ViewerState *state;
    TextPass *text;
    ViewerLayout layout;
    float line, width;
} Page;

static void add_panel(const Page *page, OverlayRect box, uint32_t color) {
    float margin = page->line / 2;
    text_add_panel(page->text, box.left - margin, box.top - margin / 2, box.width + 2 * margin, box.height + margin,
                   color);
}

static void add_row(const Page *page, uint32_t row, float top) {
    static const char *const headings[] = {"STATES", "ACTIONS", "CLIPS"};
    const Entry *entries = page->preview->entries.items;
    const Selection *selection = &page->state->selection;
    OverlayRect list = page->layout.list;
    uint32_t entry = viewer_entry_at(page->preview, row), next = viewer_entry_at(page->preview, row + 1);
    if (entry == NO_INDEX) {
        text_add(page->text, list.left, top, next == NO_INDEX ? "" : headings[entries[next].kind], ACCENT);
        return;
    }
    keel_layer layer = entry == selection->action ? MAX(entries[entry].layer, KEEL_LAYER_ACTION) : entries[entry].layer;
    bool plays = entry == selection->entry || entry == selection->action;
    if (plays) {
        text_add_panel(page->text, list.left, top, list.width, page->line, SELECTED);
    }
    text_add_elided(page->text, list.left + page->line / 2, top, list.width - page->line / 2, entries[entry].name,
                    plays ? LAYER_COLORS[layer] : DIM);
}

static void add_list(const Page *page) {
    OverlayRect list = page->layout.list;
    float title = list.top - 1.5F * page->line;
    add_panel(page, (OverlayRect){list.left, title, list.width, list.top + list.height - title}, PANEL);
    text_add_elided(page->text, list.left, title, list.width, page->state->title, BRIGHT);
    for (uint32_t i = 0; ((float)i + 0.5F) * page->line < list.height; i++) {
        add_row(page, (uint32_t)page->state->top_row + i, list.top + (float)i * page->line);
    }
}

static void add_legend(const Page *page) {
    float line = page->line, names = 5.25F * line;
    OverlayRect box = {page->width - 11.5F * line, 0.75F * line, 10.5F * line, LAYER_COUNT * line};
    add_panel(page, box, PANEL);
    for (keel_layer layer = 0; layer < LAYER_COUNT; layer++) {
        const Entry *entry = preview_layer(page->preview, page->state->selection, layer);
        float top = box.top + (float)layer * line;
        text_add_panel(page->text, box.left, top + 0.15F * line, 0.7F * line, 0.7F * line, LAYER_COLORS[layer]);
        text_add(page->text, box.left + line, top, LAYER_NAMES[layer], LAYER_COLORS[layer]);
        text_add_elided(page->text, box.left + names, top, box.width - names, entry ? entry->name : "unset",
                        entry ? BRIGHT : DIM);
    }
}

// Which of the model's bones is which of a humanoid's. Sides share a row, and fingers are only counted.
static void add_bone_map(const Page *page) {
    const Model *model = page->preview->character.model;
    const HumanMap *map = &page->preview->character.rig.human;
    float line = page->line, names = 4.5F * line, column = 6 * line;
    OverlayRect box = {page->width - names - 2 * column - line, (LAYER_COUNT + 2) * line, names + 2 * column,
                       (HUMAN_THUMB + 2) * line};
    add_panel(page, box, PANEL);
    text_add(page->text, box.left, box.top, map->is_humanoid ? "HUMANOID" : "NO HUMANOID", ACCENT);
    for (int bone = 0; bone <= HUMAN_THUMB; bone++) {
        float top = box.top + (float)(bone + 1) * line;
        char label[TEXT_ROW_SIZE];
        const char *name = bone < HUMAN_THUMB ? human_bone_name((HumanBone)bone) : "fingers_l";
        snprintf(label, sizeof label, "%.*s", (int)strlen(name) - (bone < HUMAN_SHOULDER ? 0 : 2), name);
        text_add(page->text, box.left, top, label, DIM);
        for (int side = 0; side < (bone < HUMAN_SHOULDER ? 1 : 2); side++) {
            const int32_t *nodes = &map->nodes[human_sided(bone, side)];
            int fingers = 0;
            for (int i = 0; bone == HUMAN_THUMB && i < HUMAN_FINGERS * HUMAN_FINGER_BONES; i += HUMAN_FINGER_BONES) {
                fingers += nodes[i] >= 0;
            }
            snprintf(label, sizeof label, "%d", fingers);
            name = bone == HUMAN_THUMB ? label : *nodes < 0 ? "none" : name_without_prefix(model->nodes[*nodes].name);
            text_add_elided(page->text, box.left + names + (float)side * column, top,
                            (bone < HUMAN_SHOULDER ? 2 : 0.95F) * column, name,
                            *nodes < 0 && fingers == 0 ? DIM : BRIGHT);
        }
    }
}

static void add_hints(const Page *page, float left, float top, const char *const *hints) {
    for (; *hints; hints += 2) {
        text_add(page->text, left, top, hints[0], ACCENT);
        left += text_width(page->text, hints[0]) + page->line / 4;
        text_add(page->text, left, top, hints[1], DIM);
        left += text_width(page->text, hints[1]) + 0.8F * page->line;
    }
}

static void add_facts(const Page *page) {
    const ObjectView *object = page->preview->object;
    char rows[3][TEXT_ROW_SIZE];
    snprintf(rows[0], sizeof rows[0], "%.3g x %.3g x %.3g m", object->size.x, object->size.y, object->size.z);
    snprintf(rows[1], sizeof rows[1], "Triangles: %" PRIu64, object->triangle_count);
    snprintf(rows[2], sizeof rows[2], "Materials: %u", object->model->material_count);
    float line = page->line;
    OverlayRect box = {page->width - 11.5F * line, 0.75F * line, 10.5F * line, 3 * line};
    add_panel(page, box, PANEL);
    for (int i = 0; i < 3; i++) {
        text_add_elided(page->text, box.left, box.top + (float)i * line, box.width, rows[i], i ? DIM : BRIGHT);
    }
}

// What has no clips needs no list and no timeline.
static void add_title_and_hints(const Page *page) {
    OverlayRect list = page->layout.list, track = page->layout.track;
    OverlayRect title = {list.left, 0.75F * page->line, list.width, page->line};
    add_panel(page, title, PANEL);
    text_add_elided(page->text, title.left, title.top, title.width, page->state->title, BRIGHT);
    float top = track.top + 2.3F * page->line;
    add_panel(page, (OverlayRect){list.left, top, 20 * page->line, page->line}, PANEL);
    add_hints(page, list.left, top, (const char *const[]){"Drag/Q/E", "orbit", "Wheel", "zoom", "Esc", "quit", NULL});
}

static void add_mark(const Page *page, float time, float size, uint32_t color) {
    OverlayRect track = page->layout.track;
    float length = preview_length(page->preview, page->state->selection),
          x = track.left + (length > 0 ? time / length : 0) * track.width;
    text_add_panel(page->text, x - size / 2, track.top + (track.height - size) / 2, size, size, color);
}

static void add_timeline(const Page *page) {
    const ViewerState *state = page->state;
    const RigClip *clip = &preview_timeline_entry(page->preview, state->selection)->clip;
    OverlayRect track = page->layout.track;
    float line = page->line, top = track.top - 1.1F * line;
    char label[TEXT_ROW_SIZE];
    add_panel(page, (OverlayRect){track.left, top, track.width, 4.5F * line}, PANEL);
    snprintf(label, sizeof label, "%s%.2f s   (%.2f to %.2f)",
             state->is_paused ? "paused   "
             : state->is_slow ? "slow   "
                              : "",
             clip->start + state->selection.time, clip->start, clip->end);
    text_add(page->text, track.left + track.width - text_width(page->text, label), top, label, BRIGHT);
    const char *source = clip->clip < 0 ? "the rest pose" : page->preview->character.model->clips[clip->clip].name;
    text_add_panel(page->text, track.left, track.top + 0.3F * line, track.width, 0.4F * line, TRACK_COLOR);
    for (const RigEvent *event = clip->events; event < clip->events + clip->event_count; event++) {
        add_mark(page, event->time - clip->start, 0.6F * line, ACCENT);
        if (fabsf(event->time - clip->start - state->selection.time) < 0.04F) {
            text_add(page->text, track.left + 0.5F * track.width, top, event->name, ACCENT);
        }
    }
    text_add_elided(page->text, track.left, top, 0.48F * track.width, source, BRIGHT);
    add_mark(page, state->selection.time, 0.8F * line, BRIGHT);
    add_hints(page, track.left, track.top + 1.3F * line,
              (const char *const[]){"Up/Down", "choose", "Space", "pause", "Left/Right", "step", "S", "slow", "B",
                                    "bones", "Esc", "quit", NULL});
    add_hints(page, track.left, track.top + 2.3F * line,
              (const char *const[]){"A/right-click", "layer an action", "M", "bone map", "Drag/Q/E", "orbit", "Wheel",
                                    "zoom", NULL});
}

// Wraps the text and returns its line count. With a colour of 0 it only measures.
static float add_wrapped(const Page *page, OverlayRect box, const char *text, uint32_t color) {
    int lines = 0;
    for (char row[TEXT_ROW_SIZE]; *text; lines++) {
        text = text_wrap_row(page->text, text, box.width, row);
        text += strspn(text, " \n");
        text_add(page->text, box.left, box.top + (float)lines * page->line, color ? row : "", color);
    }
    return (float)lines;
}

static void add_error(const Page *page) {
    OverlayRect box = {page->layout.track.left, .width = page->layout.track.width};
    box.height = (add_wrapped(page, box, page->state->problem, 0) + 1) * page->line;
    box.top = page->layout.track.top - 2 * page->line - box.height;
    add_panel(page, box, ERROR_PANEL);
    add_wrapped(page, box, page->state->problem, BRIGHT);
    text_add(page->text, box.left, box.top + box.height - page->line,
             "This is the last good version. Save again to reload.", ACCENT);
}

bool viewer_add_text(const PreviewFrame *shown, TextPass *text, CanvasSize size) {
    ViewerLayout layout = viewer_layout(size);
    const Page page = {shown->preview, shown->user, text, layout, layout.line, (float)size.width};
    text_begin(text, (int)page.line);
    if (preview_is_still(page.preview)) {
        add_title_and_hints(&page);
    } else {
        add_list(&page);
        add_timeline(&page);
    }
    (page.preview->object ? add_facts : add_legend)(&page);
    // A humanoid's map starts open, and another creature's closed.
    if (!page.preview->object && page.state->toggles_map != page.preview->character.rig.human.is_humanoid) {
        add_bone_map(&page);
    }
    if (page.state->problem) {
        add_error(&page);
    }
    return text_draw(text, size);
}

// Hands the debug view's lines to a program's own renderer.
#include "world/capture.h"
#include "world/debug_lines.h"
#include "world/world_internal.h"

_Static_assert(KEEL_DEBUG_ALL == (1 << DEBUG_KIND_COUNT) - 1, "each kind needs a public bit");

static const float cross_half_size = 0.02F; // m

typedef struct Receiver {
    uint32_t kinds, dimensions;
    keel_debug_line_fn *draw;
    void *user;
} Receiver;

static void send(const Receiver *receiver, DebugKind kind, vec3s from, vec3s to) {
    keel_vec3 ends[] = {keel_vec3_load(from.raw), keel_vec3_load(to.raw)};
    receiver->draw(&ends[0], &ends[1], (keel_debug_kind)(1U << kind), DEBUG_LEGEND[kind].color, receiver->user);
}

// Most renderers draw nothing for a line of no length, so a dot becomes a cross.
static void send_line(void *user, DebugLine line) {
    const Receiver *receiver = user;
    if (!(receiver->kinds >> line.kind & 1) || line.mark == MARK_SPECULATIVE_POINT) {
        return;
    }
    if (line.mark != MARK_ANCHOR && line.mark != MARK_POINT) {
        send(receiver, line.kind, line.from, line.to);
        return;
    }
    for (uint32_t axis = 0; axis < receiver->dimensions; axis++) {
        vec3s half = GLMS_VEC3_ZERO_INIT;
        half.raw[axis] = cross_half_size;
        send(receiver, line.kind, glms_vec3_sub(line.from, half), glms_vec3_add(line.from, half));
    }
}

static void send_outlines(const Snapshot *snapshot, Receiver *receiver) {
    InterpolatedSnapshot interpolated = interpolated_at(snapshot);
    DebugPen pen = {&interpolated, send_line, receiver};
    for (uint32_t i = 0; i < snapshot->shape_count; i++) {
        if (snapshot_shape_exists(snapshot, i)) {
            DebugOutline outline = debug_outline_begin(&pen, i);
            if (receiver->kinds >> outline.kind & 1) {
                debug_outline_draw(&outline);
            }
        }
    }
}

static void send_snapshot(const Snapshot *snapshot, Receiver *receiver) {
    for (uint32_t section = 0; section < snapshot_section_count(snapshot); section++) {
        send_outlines(snapshot_section(snapshot, section), receiver);
    }
    InterpolatedSnapshot interpolated = interpolated_at(snapshot);
    debug_draw_contacts_and_joints(&(DebugPen){&interpolated, send_line, receiver});
}

bool keel_debug_lines(keel_world *world, uint32_t kinds, keel_debug_line_fn *draw, void *user) {
    BEGIN_CALL(world, CALL_DRAWS, false);
    REFUSE_NULL(draw, false);
    Capture *capture = capture_create();
    if (!capture) {
        return false;
    }
    capture_set_debug(capture, true);
    bool ok = capture_begin(capture, world);
    if (ok) {
        CallbackScope outer = world_enter_callback(world, CALLBACK_DEBUG_LINE);
        send_snapshot(capture_finish(capture), &(Receiver){kinds, world->def.dimensions, draw, user});
        world_leave_callback(world, outer);
    }
    capture_destroy(capture);
    return ok;
}

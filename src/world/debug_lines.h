// The geometry of the physics debug view, as lines: shapes' outlines, contact points and joints.
#pragma once

#include "world/interpolation.h"

// In the order of keel_debug_kind's bits.
typedef enum DebugKind {
    DEBUG_STATIC,
    DEBUG_KINEMATIC,
    DEBUG_AWAKE,
    DEBUG_ASLEEP,
    DEBUG_SENSOR,
    DEBUG_CHARACTER,
    DEBUG_CONTACT,
    DEBUG_JOINT,
    DEBUG_KIND_COUNT
} DebugKind;

typedef struct LegendEntry {
    const char *name;
    uint32_t color; // sRGB as 0xRRGGBBAA
} LegendEntry;

extern const LegendEntry DEBUG_LEGEND[DEBUG_KIND_COUNT];

typedef enum DebugMark {
    MARK_OUTLINE,
    MARK_NORMAL,
    MARK_ARM, // from a body's centre to a joint's anchor
    MARK_JOINT,
    // These are dots, whose two ends are the same.
    MARK_ANCHOR,
    MARK_POINT,
    MARK_SPECULATIVE_POINT
} DebugMark;

typedef struct DebugLine {
    DebugKind kind;
    DebugMark mark;
    vec3s from, to;
} DebugLine;

// Where the lines go.
typedef struct DebugPen {
    const InterpolatedSnapshot *interpolated; // its current snapshot's debug tables must be on
    void (*draw)(void *user, DebugLine line);
    void *user;
} DebugPen;

// One shape, while it is outlined.
typedef struct DebugOutline {
    const DebugPen *pen;
    const SnapshotShape *shape;
    DebugKind kind;
    Pose pose;
    int half_circle_steps;
} DebugOutline;

DebugOutline debug_outline_begin(const DebugPen *pen, uint32_t shape);
// The ends are in the shape's frame.
void debug_outline_edge(const DebugOutline *outline, vec3s from, vec3s to);
void debug_outline_draw(const DebugOutline *outline);
void debug_draw_contacts_and_joints(const DebugPen *pen);

// Finds and sends the clip events that a tick passes.
#include "animation/layers/layers_internal.h"
#include "base/vector.h"

#include <string.h>

// The default hit window, in fractions of the punch's length.
#define DEFAULT_HIT_BEGIN 0.25f
#define DEFAULT_HIT_END 0.5f

typedef struct Marker {
    const char *name;
    EventKind kind;
    float at; // a fraction of the clip or stride
} Marker;

// Sorted by time.
typedef struct Markers {
    uint32_t count;
    Marker items[MAX_CLIP_EVENTS + 2];
} Markers;

static EventKind kind_of(const char *name) {
    return strcmp(name, "footstep") == 0    ? EVENT_LEFT_FOOTSTEP
           : strcmp(name, "hit_begin") == 0 ? EVENT_HIT_BEGIN
           : strcmp(name, "hit_end") == 0   ? EVENT_HIT_END
                                            : EVENT_CUSTOM;
}

static void insert_marker(Markers *markers, Marker marker) {
    uint32_t slot = markers->count++;
    for (; slot > 0 && markers->items[slot - 1].at > marker.at; slot--) {
        markers->items[slot] = markers->items[slot - 1];
    }
    markers->items[slot] = marker;
}

static float clip_fraction(const RigClip *clip, float time) {
    return clip->end > clip->start ? glm_clamp_zo(glm_percent(clip->start, clip->end, time)) : 0;
}

// Collects the events inside the played part of the clip. Returns a bit mask of their kinds.
static uint32_t gather_markers(const RigClip *clip, Markers *markers) {
    uint32_t kinds = 0;
    markers->count = 0;
    for (uint32_t i = 0; i < clip->event_count && i < MAX_CLIP_EVENTS; i++) {
        const RigEvent *event = &clip->events[i];
        if (event->time >= clip->start - TIME_TOLERANCE && event->time <= clip->end + TIME_TOLERANCE) {
            Marker marker = {event->name, kind_of(event->name), clip_fraction(clip, event->time)};
            insert_marker(markers, marker);
            kinds |= IN(marker.kind);
        }
    }
    return kinds;
}

static void send(const LayerStep *step, const char *name, EventKind kind) {
    LayerOutput *output = step->output;
    if (output->event_count < MAX_LAYER_EVENTS) {
        output->events[output->event_count++] = (LayerEvent){name, kind, step->layer};
    }
    if (kind == EVENT_HIT_BEGIN || kind == EVENT_HIT_END) {
        step->machine->in_hit_window = kind == EVENT_HIT_BEGIN;
        step->layers->striking |= step->machine->in_hit_window;
        step->layers->strike_count += step->machine->in_hit_window;
        step->layers->strike_action = step->machine->action;
    }
}

static void send_markers(const LayerStep *step, const Markers *markers, ClipSpan span) {
    for (uint32_t wrap = 0; wrap <= span.wraps; wrap++) {
        float from = wrap == 0 ? span.from : 0, to = wrap == span.wraps ? span.to : INFINITY;
        uint32_t blow = 0;
        for (const Marker *marker = markers->items; marker < markers->items + markers->count; marker++) {
            if (marker->at >= from && marker->at < to) {
                send(step, marker->name, marker->kind);
                step->layers->strike_blow = marker->kind == EVENT_HIT_BEGIN ? blow : step->layers->strike_blow;
            }
            blow += marker->kind == EVENT_HIT_BEGIN;
        }
    }
}

void events_send(const LayerStep *step, const RigClip *clip, ClipSpan span, bool is_punch) {
    Markers markers;
    if (!(gather_markers(clip, &markers) & IN(EVENT_HIT_BEGIN)) && is_punch) {
        const Rig *rig = step->setup->rig;
        bool is_known = clip->clip >= 0 && clip->end > clip->start && (rig->hit_begin > 0 || rig->hit_end > 0);
        float begin = is_known ? clip_fraction(clip, rig->hit_begin) : DEFAULT_HIT_BEGIN;
        float end = is_known ? fmaxf(clip_fraction(clip, rig->hit_end), begin) : DEFAULT_HIT_END;
        insert_marker(&markers, (Marker){"hit_begin", EVENT_HIT_BEGIN, begin});
        insert_marker(&markers, (Marker){"hit_end", EVENT_HIT_END, end});
    }
    send_markers(step, &markers, span);
}

void events_send_stride(const LayerStep *step, const RigClip *clip, ClipSpan span, float origin) {
    Markers own, markers;
    if (!(gather_markers(clip, &own) & IN(EVENT_LEFT_FOOTSTEP))) {
        insert_marker(&own, (Marker){"footstep", EVENT_LEFT_FOOTSTEP, clip->phase});
        insert_marker(&own, (Marker){"footstep", EVENT_LEFT_FOOTSTEP, clip->phase + 0.5f});
    }
    markers.count = 0;
    for (uint32_t i = 0; i < own.count; i++) {
        Marker marker = own.items[i];
        float phase = marker.at - clip->phase;
        if (marker.kind == EVENT_LEFT_FOOTSTEP && fabsf(phase - floorf(phase) - 0.5f) < 0.25f) {
            marker.kind = EVENT_RIGHT_FOOTSTEP;
        }
        marker.at = phase - origin - floorf(phase - origin);
        insert_marker(&markers, marker);
    }
    send_markers(step, &markers, span);
}

void events_close_hit(const LayerStep *step) {
    if (step->machine->in_hit_window) {
        send(step, "hit_end", EVENT_HIT_END);
    }
}

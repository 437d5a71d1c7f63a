// Clip events: which of them a tick passes.
#include "animation/step.h"
#include "base/vector.h"

#include <string.h>

// Shares of a punch, for a model that does not say.
#define DEFAULT_HIT_BEGIN 0.25f
#define DEFAULT_HIT_END 0.5f

typedef struct Cue {
    const char *name;
    EventKind kind;
    float at; // a share of the clip or stride
} Cue;

// In order of time.
typedef struct Cues {
    uint32_t count;
    Cue items[MAX_CLIP_EVENTS + 2];
} Cues;

static EventKind kind_of(const char *name) {
    return strcmp(name, "footstep") == 0    ? EVENT_LEFT_FOOTSTEP
           : strcmp(name, "hit_begin") == 0 ? EVENT_HIT_BEGIN
           : strcmp(name, "hit_end") == 0   ? EVENT_HIT_END
                                            : EVENT_CUSTOM;
}

static void add_cue(Cues *cues, Cue cue) {
    uint32_t place = cues->count++;
    for (; place > 0 && cues->items[place - 1].at > cue.at; place--) {
        cues->items[place] = cues->items[place - 1];
    }
    cues->items[place] = cue;
}

static float share_of(const RigClip *clip, float time) {
    return clip->end > clip->start ? glm_clamp_zo(glm_percent(clip->start, clip->end, time)) : 0;
}

// Gives the set of kinds that it found. Events outside the clip's part are left out.
static uint32_t gather_cues(const RigClip *clip, Cues *cues) {
    uint32_t kinds = 0;
    cues->count = 0;
    for (uint32_t i = 0; i < clip->event_count && i < MAX_CLIP_EVENTS; i++) {
        const RigEvent *event = &clip->events[i];
        if (event->time >= clip->start - TIME_SLACK && event->time <= clip->end + TIME_SLACK) {
            Cue cue = {event->name, kind_of(event->name), share_of(clip, event->time)};
            add_cue(cues, cue);
            kinds |= IN(cue.kind);
        }
    }
    return kinds;
}

static void send(const Step *step, const char *name, EventKind kind) {
    LayerOutput *output = step->output;
    if (output->event_count < MAX_LAYER_EVENTS) {
        output->events[output->event_count++] = (LayerEvent){name, kind, step->layer};
    }
    if (kind == EVENT_HIT_BEGIN || kind == EVENT_HIT_END) {
        step->machine->hit_is_open = kind == EVENT_HIT_BEGIN;
        step->layers->striking |= step->machine->hit_is_open;
        step->layers->strike_count += step->machine->hit_is_open;
        step->layers->strike_action = step->machine->action;
    }
}

static void send_cues(const Step *step, const Cues *cues, Span span) {
    for (uint32_t lap = 0; lap <= span.laps; lap++) {
        float from = lap == 0 ? span.from : 0, to = lap == span.laps ? span.to : INFINITY;
        for (const Cue *cue = cues->items; cue < cues->items + cues->count; cue++) {
            if (cue->at >= from && cue->at < to) {
                send(step, cue->name, cue->kind);
            }
        }
    }
}

void events_send(const Step *step, const RigClip *clip, Span span, bool is_punch) {
    Cues cues;
    if (!(gather_cues(clip, &cues) & IN(EVENT_HIT_BEGIN)) && is_punch) {
        const Rig *rig = step->setup->rig;
        bool is_known = clip->clip >= 0 && clip->end > clip->start && (rig->hit_begin > 0 || rig->hit_end > 0);
        float begin = is_known ? share_of(clip, rig->hit_begin) : DEFAULT_HIT_BEGIN;
        float end = is_known ? fmaxf(share_of(clip, rig->hit_end), begin) : DEFAULT_HIT_END;
        add_cue(&cues, (Cue){"hit_begin", EVENT_HIT_BEGIN, begin});
        add_cue(&cues, (Cue){"hit_end", EVENT_HIT_END, end});
    }
    send_cues(step, &cues, span);
}

void events_send_stride(const Step *step, const RigClip *clip, Span span, float origin) {
    Cues own, cues;
    if (!(gather_cues(clip, &own) & IN(EVENT_LEFT_FOOTSTEP))) {
        add_cue(&own, (Cue){"footstep", EVENT_LEFT_FOOTSTEP, clip->phase});
        add_cue(&own, (Cue){"footstep", EVENT_LEFT_FOOTSTEP, clip->phase + 0.5f});
    }
    cues.count = 0;
    for (uint32_t i = 0; i < own.count; i++) {
        Cue cue = own.items[i];
        float phase = cue.at - clip->phase;
        if (cue.kind == EVENT_LEFT_FOOTSTEP && fabsf(phase - floorf(phase) - 0.5f) < 0.25f) {
            cue.kind = EVENT_RIGHT_FOOTSTEP;
        }
        cue.at = phase - origin - floorf(phase - origin);
        add_cue(&cues, cue);
    }
    send_cues(step, &cues, span);
}

void events_close_hit(const Step *step) {
    if (step->machine->hit_is_open) {
        send(step, "hit_end", EVENT_HIT_END);
    }
}

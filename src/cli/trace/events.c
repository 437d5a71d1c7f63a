#include "cli/trace/events.h"

#include "world/world.h"

#include <string.h>

typedef struct TracedEvent {
    uint64_t tick;
    keel_event event;
    char *bodies[2], *character, *joint, *victim, *name; // NULL where there is none
} TracedEvent;

static bool name_participants(TracedEvent *traced, const keel_world *world) {
    const keel_event *event = &traced->event;
    const char *joint = event->joint.id ? world_joint_name(world, event->joint) : NULL;
    traced->bodies[0] = event->body_a.id ? world_body_label(world, event->body_a) : NULL;
    traced->bodies[1] = event->body_b.id ? world_body_label(world, event->body_b) : NULL;
    traced->character = event->character.id ? world_character_label(world, event->character) : NULL;
    traced->joint = joint ? text_copy(joint) : NULL;
    traced->victim = event->victim.id ? world_character_label(world, event->victim) : NULL;
    traced->name = event->name ? text_copy(event->name) : NULL;
    return (!event->victim.id || traced->victim) && (!event->name || traced->name) &&
           (!event->body_a.id || traced->bodies[0]) && (!event->body_b.id || traced->bodies[1]) &&
           (!event->character.id || traced->character) && (!joint || traced->joint);
}

bool event_log_gather(EventLog *log, const keel_world *world) {
    uint32_t count = keel_event_count(world);
    bool ok = ARRAY_RESERVE(*log, (size_t)log->count + count);
    for (uint32_t i = 0; ok && i < count; i++) {
        TracedEvent *traced = &log->items[log->count++];
        *traced = (TracedEvent){world_tick_count(world), .event = KEEL_EVENT};
        ok = keel_event_get(world, i, &traced->event) && name_participants(traced, world);
    }
    return ok;
}

static void write_event(TraceWriter *writer, const TracedEvent *traced) {
    static const char *const types[] = {
        [KEEL_EVENT_BEGIN] = "begin", [KEEL_EVENT_HIT] = "hit",      [KEEL_EVENT_END] = "end",
        [KEEL_EVENT_BREAK] = "break", [KEEL_EVENT_LOST] = "lost",    [KEEL_EVENT_CRUSH] = "crush",
        [KEEL_EVENT_CLIP] = "clip",   [KEEL_EVENT_STRIKE] = "strike"};
    const keel_event *event = &traced->event;
    bool is_meeting =
        event->type == KEEL_EVENT_BEGIN || event->type == KEEL_EVENT_HIT || event->type == KEEL_EVENT_STRIKE;
    JsonWriter *json = &writer->json;
    writer_begin_object(json, NULL);
    writer_integer(json, "tick", traced->tick);
    writer_text(json, "type", (size_t)event->type < COUNT_OF(types) ? types[event->type] : NULL);
    writer_begin_list(json, "bodies");
    for (int i = 0; i < 2; i++) {
        if (traced->bodies[i]) {
            writer_text(json, NULL, traced->bodies[i]);
        }
    }
    writer_end_list(json);
    writer_text(json, "character", traced->character);
    writer_text(json, "joint", traced->joint);
    trace_vector(writer, "point", is_meeting || event->type == KEEL_EVENT_CLIP ? &event->point : NULL);
    trace_vector(writer, "normal", is_meeting ? &event->normal : NULL);
    writer_float(json, "speed", event->speed);
    writer_float(json, "impulse", event->impulse);
    writer_text(json, "name", traced->name);
    writer_text(json, "victim", traced->victim);
    bool is_footstep = event->type == KEEL_EVENT_CLIP && strcmp(traced->name, "footstep") == 0;
    writer_text(json, "foot", !is_footstep ? NULL : event->right_foot ? "right" : "left");
    writer_end_object(json);
}

static void clear(EventLog *log) {
    for (; log->count > 0; log->count--) {
        TracedEvent *traced = &log->items[log->count - 1];
        free(traced->bodies[0]);
        free(traced->bodies[1]);
        free(traced->character);
        free(traced->joint);
        free(traced->victim);
        free(traced->name);
    }
}

void event_log_write(EventLog *log, TraceWriter *writer) {
    writer_begin_list(&writer->json, "events");
    for (uint32_t i = 0; i < log->count; i++) {
        write_event(writer, &log->items[i]);
    }
    writer_end_list(&writer->json);
    clear(log);
}

void event_log_free(EventLog *log) {
    clear(log);
    free(log->items);
}

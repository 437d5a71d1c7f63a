// The last tick's results for a scene's queries.
#include "cli/trace/trace_internal.h"

static char *label_of(const keel_world *world, const keel_hit *hit) {
    return hit->character.id ? world_character_label(world, hit->character) : world_body_label(world, hit->body);
}

static bool write_first_hit(TraceWriter *writer, const keel_world *world, const SceneAnswer *answer) {
    JsonWriter *json = &writer->json;
    keel_hit hit = KEEL_HIT;
    if (!keel_query_answer(world, answer->ticket, &hit, 1, NULL)) {
        return false;
    }
    if (!hit.body.id && !hit.character.id) {
        writer_text(json, answer->name, NULL);
        return true;
    }
    writer_begin_object(json, answer->name);
    bool ok = trace_label(writer, hit.character.id ? "character" : "body", label_of(world, &hit));
    trace_vector(writer, "point", &hit.point);
    trace_vector(writer, "normal", &hit.normal);
    writer_float(json, "fraction", hit.fraction);
    writer_integer(json, "piece", hit.piece);
    writer_bool(json, "started_inside", hit.started_inside);
    writer_end(json);
    return ok;
}

static bool write_overlaps(TraceWriter *writer, const keel_world *world, const SceneAnswer *answer) {
    uint32_t count = 0;
    keel_hit *hits = keel_query_answer(world, answer->ticket, NULL, 0, &count) ? NEW(keel_hit, count + 1) : NULL;
    if (!hits) {
        return false;
    }
    hits[0] = KEEL_HIT;
    bool ok = keel_query_answer(world, answer->ticket, hits, count, NULL);
    writer_begin_list(&writer->json, answer->name);
    for (uint32_t i = 0; ok && i < count; i++) {
        ok = trace_label(writer, NULL, label_of(world, &hits[i]));
    }
    writer_end(&writer->json);
    free(hits);
    return ok;
}

bool trace_queries(TraceWriter *writer, const keel_world *world) {
    uint32_t count;
    const SceneAnswer *answers = world_scene_answers(world, &count);
    if (count == 0) {
        return true;
    }
    bool ok = true;
    writer_begin_object(&writer->json, "queries");
    for (const SceneAnswer *answer = answers; ok && answer < answers + count; answer++) {
        ok = answer->kind == KEEL_OVERLAP ? write_overlaps(writer, world, answer)
                                          : write_first_hit(writer, world, answer);
    }
    writer_end(&writer->json);
    return ok;
}

// The SCEN chunk of a save: where the scene was, and which object each of its things became.
#include "base/path.h"
#include "world/save/paths.h"
#include "world/save/scene_match.h"
#include "world/script_runner.h"

static uint64_t id_of(keel_world *world, ThingKind kind, uint32_t index) {
    const SceneThing *thing = &world->script.origin.things[kind][index];
    if (kind != THING_JOINT) {
        return kind == THING_BODY ? script_body(world, index).id : thing->id;
    }
    char *label = scene_thing_label(kind, index, thing->name);
    uint64_t id = keel_joint_find(world, label).id;
    free(label);
    return id;
}

void scene_chunk_save(keel_world *world, ByteWriter *writer) {
    const SceneOrigin *origin = &world->script.origin;
    if (writer->is_for_hash || writer->omits_statics) {
        return;
    }
    char *base = save_paths_base(world);
    bytes_put_text(writer, base);
    free(base);
    bytes_put_text(writer, origin->path ? path_name(origin->path) : NULL);
    ScriptedBody *scripted = origin->path ? script_bodies_now(world) : NULL;
    if (!scripted) {
        writer->failed |= origin->path != NULL;
        return;
    }
    BYTES_PUT(writer, origin->layer_keys);
    bool was_plain = world_ids_set_plain(&world->ids, true);
    for (ThingKind kind = 0; kind < THING_KINDS; kind++) {
        BYTES_PUT(writer, origin->counts[kind]);
        for (uint32_t i = 0; i < origin->counts[kind]; i++) {
            const SceneThing *thing = &origin->things[kind][i];
            const uint64_t numbers[] = {thing->key, thing->digest, id_of(world, kind, i)};
            uint32_t was_added = scene_thing_is_due(thing, world->tick_count);
            BYTES_PUT(writer, numbers);
            BYTES_PUT(writer, was_added);
            bytes_put_text(writer, thing->name);
            bytes_put_path(writer, thing->model);
            ThingStart start = thing->start;
            start.type = kind == THING_BODY ? scripted[i].type : start.type;
            bytes_put_block(writer, &start, sizeof start);
        }
    }
    world_ids_set_plain(&world->ids, was_plain);
    free(scripted);
}

static bool read_things(SceneMatch *match, ThingKind kind, ByteReader *reader) {
    uint32_t count = match->saved_counts[kind] = bytes_get_count(reader, 4 * sizeof(uint64_t));
    match->saved[kind] = NEW(SavedThing, count);
    for (uint32_t i = 0; match->saved[kind] && i < count; i++) {
        SavedThing *thing = &match->saved[kind][i];
        BYTES_GET(reader, thing->key);
        BYTES_GET(reader, thing->digest);
        BYTES_GET(reader, thing->id);
        BYTES_GET(reader, thing->was_added);
        thing->name = bytes_get_text(reader);
        thing->model = bytes_get_text(reader);
        bytes_get_record(reader, &thing->start, sizeof thing->start);
    }
    return match->saved[kind] && bytes_ok(reader);
}

bool scene_chunk_restore(keel_world *world, RestoreContext *from) {
    SceneMatch *match = from->scene;
    match->is_skipped = from->is_checkpoint && from->state.left == 0;
    if (match->is_skipped) {
        return true;
    }
    const char *base = bytes_get_text(&from->state);
    if (from->paths) {
        ((SavePaths *)from->paths)->saved_base = base;
    }
    match->saved_name = bytes_get_text(&from->state);
    if (match->saved_name) {
        BYTES_GET(&from->state, match->saved_layer_keys);
    }
    bool ok = bytes_ok(&from->state);
    ThingKind end = from->version == 1 ? THING_PROP : THING_KINDS;
    for (ThingKind kind = 0; ok && match->saved_name && kind < end; kind++) {
        ok = read_things(match, kind, &from->state);
    }
    return ok && (!match->saved_name || !world->script.origin.path ||
                  scene_match_things(match, world, (SavePaths *)from->paths));
}

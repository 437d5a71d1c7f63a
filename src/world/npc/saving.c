// The NPCS chunk of a save. Files are stored by path, and types and custom events by name.
#include "base/row_check.h"
#include "world/npc/npc_system.h"

// The library's files and a type's custom events accumulate across restores, so a hash leaves them out.
static void save_npc(const WorldNpc *npc, ByteWriter *writer) {
    uint32_t file = writer->is_for_hash ? 0 : npc->file;
    uint32_t event_count = writer->is_for_hash ? 0 : npc->type->event_count;
    BYTES_PUT(writer, file);
    bytes_put_text(writer, npc->type->name);
    bytes_put_text(writer, npc->name);
    bytes_put_block(writer, &npc->saved, sizeof npc->saved);
    BYTES_PUT(writer, event_count);
    for (uint32_t event = NPC_BUILT_IN_EVENTS; event < event_count; event++) {
        bytes_put_text(writer, npc->type->events[event].name);
    }
}

// A restore drops the events of removed NPCs, other than hits, so they are not saved.
static bool is_event_kept(const NpcSystem *ai, const keel_npc_event *event) {
    const Slot *slot = slots_at(&ai->npcs, (uint32_t)event->npc.id - 1);
    return event->target.id || (slot && slot->id == event->npc.id);
}

void npcs_save(keel_world *world, ByteWriter *writer) {
    const NpcSystem *ai = world->ai;
    uint32_t file_count = writer->is_for_hash ? 0 : ai->library->files.count, event_count = 0;
    BYTES_PUT(writer, file_count);
    for (uint32_t i = 0; i < file_count; i++) {
        bytes_put_path(writer, ai->library->files.items[i].path);
    }
    slots_save(&ai->npcs, writer);
    for (uint32_t i = 0; i < ai->npcs.count; i++) {
        if (slots_at(&ai->npcs, i)) {
            save_npc(slots_at(&ai->npcs, i), writer);
        }
    }
    // The next tick's on_tick reads these.
    for (uint32_t i = 0; i < ai->events.count; i++) {
        event_count += is_event_kept(ai, &ai->events.items[i]);
    }
    BYTES_PUT(writer, event_count);
    for (uint32_t i = 0; i < ai->events.count; i++) {
        const keel_npc_event *event = &ai->events.items[i];
        if (is_event_kept(ai, event)) {
            BYTES_PUT(writer, event->npc);
            BYTES_PUT(writer, event->target);
            BYTES_PUT(writer, event->damage);
            bytes_put_text(writer, event->name);
        }
    }
}

// Maps a file's index in the saving world's library to its index in this one's.
typedef ARRAY(uint32_t) FileMap;

// Custom events are numbered in the order that they were first raised, which may differ in this world.
static bool remap_events(ByteReader *reader, NpcType *type, NpcAgent *agent) {
    uint32_t count, pending = agent->pending, playing = agent->animator.event;
    BYTES_GET(reader, count);
    if (count > NPC_MAX_EVENTS || playing >= count || MAX(agent->gait, agent->animator.gait) > NPC_RUN) {
        return FAIL("an NPC's events are damaged");
    }
    agent->pending &= NPC_EVENT(NPC_BUILT_IN_EVENTS) - 1;
    for (uint32_t saved = NPC_BUILT_IN_EVENTS, event; saved < count; saved++) {
        const char *name = bytes_get_text(reader);
        if (!npc_type_event(type, name ? name : "", &event)) {
            return false;
        }
        agent->pending |= pending & NPC_EVENT(saved) ? NPC_EVENT(event) : 0;
        agent->animator.event = playing == saved ? event : agent->animator.event;
    }
    agent->animator.playback.pair = type->events[agent->animator.event].pair;
    return true;
}

static bool saved_npc_check(const SavedNpc *saved) {
    const WordRule rules[] = {RULE_RUN(SavedNpc, body, agent.health, RULE_ANY, 0),
                              BELOW(SavedNpc, agent.animator.playback.facing, FACING_LEFT + 1),
                              ANY_BITS(SavedNpc, agent.task),
                              ANY_BITS(SavedNpc, agent.pending),
                              ANY_BITS(SavedNpc, teleports),
                              ANY_BITS(SavedNpc, layer),
                              ANY_BITS(SavedNpc, last_punch),
                              {0}};
    return rows_check("an NPC", saved, 1, sizeof *saved, rules) && draw_layer_check(saved->layer) &&
           (isfinite(saved->agent.animator.playback.phase) || FAIL("an NPC's animation is damaged")) &&
           (!saved->body.id != !saved->character.id || FAIL("an NPC must have either a body or a character"));
}

static bool load_npc(keel_world *world, ByteReader *reader, const FileMap *files, WorldNpc *npc) {
    SavedNpc *saved = &npc->saved;
    uint32_t file, index;
    BYTES_GET(reader, file);
    const char *type = bytes_get_text(reader), *name = bytes_get_text(reader);
    bytes_get_record(reader, saved, sizeof *saved);
    if (file >= files->count) {
        return FAIL("it names an NPC file that it does not list");
    }
    if (!saved_npc_check(saved)) {
        return false;
    }
    if (name && !(npc->name = text_copy(name))) {
        return false;
    }
    npc->file = files->items[file];
    const LoadedNpcFile *loaded = &world->ai->library->files.items[npc->file];
    if (!npc_file_find(loaded->file, type ? type : "", &index)) {
        return FAIL_IN("%s", loaded->path);
    }
    npc->type = &loaded->file->types.items[index];
    saved->agent.task = saved->agent.task < npc->type->task_count ? saved->agent.task : SPRITE_NONE;
    return remap_events(reader, npc->type, &saved->agent) &&
           (!world_has_body(world, saved->body) || keel_body_watch(world, EXPORTED(world, saved->body), true));
}

static bool load_events(NpcSystem *ai, ByteReader *reader) {
    for (uint32_t count = bytes_get_count(reader, sizeof(keel_npc)); count > 0; count--) {
        keel_npc_event event = {sizeof event, .name = "hit"};
        BYTES_GET(reader, event.npc);
        BYTES_GET(reader, event.target);
        BYTES_GET(reader, event.damage);
        const char *name = bytes_get_text(reader);
        const WorldNpc *npc = slots_find(&ai->npcs, event.npc.id);
        uint32_t number;
        if (npc && name && !event.target.id && npc_type_event(npc->type, name, &number)) {
            event.name = npc->type->events[number].name;
        }
        if ((uint32_t)event.npc.id - 1 >= ai->npcs.count) {
            return FAIL("an NPC's events are damaged");
        }
        if (is_event_kept(ai, &event) && !ARRAY_PUSH(ai->events, event)) {
            return false;
        }
    }
    return bytes_ok(reader);
}

bool npcs_restore(keel_world *world, RestoreContext *from) {
    NpcSystem *ai = world->ai;
    ByteReader *reader = &from->state;
    npc_library_release(ai->library);
    ai->library = from->old->ai->library;
    ai->library->references++;
    FileMap files = {0};
    bool ok = true;
    for (uint32_t count = bytes_get_count(reader, 1), file; ok && count > 0; count--) {
        ok = npc_library_add_file(ai->library, world->sprites->library, bytes_get_path(reader, from->paths), &file) &&
             ARRAY_PUSH(files, file);
    }
    ok = ok && slots_load(&ai->npcs, reader);
    for (uint32_t i = 0; ok && i < ai->npcs.count; i++) {
        WorldNpc *npc = slots_at(&ai->npcs, i);
        ok = !npc || (load_npc(world, reader, &files, npc) && bytes_ok(reader));
    }
    free(files.items);
    return ok && load_events(ai, reader);
}

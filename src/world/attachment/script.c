// What a scene gives its characters to hold, and what its script has them take up, drop and grip.
#include "base/hash.h"
#include "world/attachment/attachments.h"
#include "world/script_runner.h"

// With the name of one that is there, an entry with no model moves it, and any other replaces it.
static bool attach(keel_world *world, keel_figure figure, const SceneAttachment *entry) {
    WorldAttachment *old = attachment_named(world, holder_find(world, figure), entry->def.name);
    if (old && !entry->def.model && !entry->light_count && !entry->emitter_count) {
        keel_attachment_def def = entry->def;
        def.scale = old->settings.scale;
        def.mass = old->settings.mass;
        return attachment_change(world, old, &def) || FAIL_IN("%s", entry->place);
    }
    return (!old || attachment_remove(world, old)) && attachment_add_entry(world, figure, entry, (keel_body){0});
}

// The holder may be NULL.
static OwnBody *own_body(const Holder *holder, uint64_t name_hash) {
    for (uint32_t i = 0; holder && i < holder->own_bodies.count; i++) {
        if (holder->own_bodies.items[i].name_hash == name_hash) {
            return &holder->own_bodies.items[i];
        }
    }
    return NULL;
}

// The second knight's sword falls as "sword 2", but the script that they share says "sword".
static keel_body body_meant(const keel_world *world, keel_figure figure, const char *name) {
    const OwnBody *own = own_body(holder_find(world, figure), hash_text(HASH_START, name));
    bool is_there = own && physics_has_body(world->physics, own->body) &&
                    !physics_limb_owner(world->physics, (uint32_t)own->body.id);
    return is_there ? own->body : keel_body_find(world, name);
}

static bool drop(keel_world *world, WorldAttachment *attachment) {
    Holder *holder = attachment->holder;
    OwnBody dropped = {.name_hash = hash_text(HASH_START, attachment->name)};
    bool is_new = !attachment_carries(world, attachment);
    dropped.body = attachment_drop(world, attachment, NULL);
    if (!dropped.body.id || !is_new) {
        return dropped.body.id != 0;
    }
    OwnBody *earlier = own_body(holder, dropped.name_hash);
    if (earlier) {
        *earlier = dropped;
    }
    return earlier || ARRAY_PUSH(holder->own_bodies, dropped);
}

// A bare name is held as the character's file holds the attachment of that name.
static bool take(keel_world *world, keel_figure figure, const SceneAttachment *entry) {
    SceneAttachment taken = *entry;
    const SceneAttachment *own = entry->is_bare ? equipment_entry(world, figure, entry->def.name) : NULL;
    taken.def = own ? own->def : taken.def;
    taken.def.model = NULL;
    keel_body body = body_meant(world, figure, entry->body);
    return body.id ? attachment_add_entry(world, figure, &taken, body) != NULL : FAIL_IN("%s", entry->place);
}

static bool act_on(keel_world *world, WorldAttachment *attachment, AttachmentDeed deed) {
    if (deed == DEED_DROP || deed == DEED_DETACH) {
        return deed == DEED_DROP ? drop(world, attachment) : attachment_remove(world, attachment);
    }
    keel_attachment_def def = attachment_settings_def(&attachment->settings, attachment->name, attachment->bone);
    def.two_handed = deed == DEED_GRIP;
    return attachment_change(world, attachment, &def);
}

static bool carry_out(keel_world *world, keel_figure figure, const SceneAttachment *entry) {
    if (entry->deed == DEED_ATTACH || entry->deed == DEED_TAKE) {
        return (entry->deed == DEED_ATTACH ? attach : take)(world, figure, entry);
    }
    WorldAttachment *attachment = attachment_find(world, figure, entry->def.name);
    return (attachment && act_on(world, attachment, entry->deed)) || FAIL_IN("%s", entry->place);
}

bool attachments_run_command(keel_world *world, const ScriptCommand *command) {
    keel_character character = world_scene_character(world, command->index);
    if (character.id &&
        !carry_out(world, character_figure(character), &world->script.attachments.items[command->attachment])) {
        log_warning("%s; it is ignored", keel_last_error());
    }
    return true;
}

bool attachments_load_scene(keel_world *world, const SceneCharacter *from, keel_character character) {
    for (uint32_t i = 0; i < from->attachments.count; i++) {
        const SceneAttachment *entry = &from->attachments.items[i];
        if (!(keel_character_figure(world, character).id || FAIL_IN("%s", entry->place)) ||
            (entry->at == FROM_THE_START && !carry_out(world, character_figure(character), entry))) {
            return false;
        }
    }
    return true;
}

// A copy that the script frees. NULL on failure.
static void *keep_items(Script *script, const void *items, uint32_t count, size_t size) {
    void *copy = allocate(count, size);
    if (!text_list_take(&script->names, copy)) {
        return NULL;
    }
    return count ? memcpy(copy, items, count * size) : copy;
}

// The scene is freed before the command runs. The texts of its model are the variant's, which the library keeps.
static bool keep_entry(Script *script, SceneAttachment *entry, const SharedVariant *variant) {
    SceneLight *lights = keep_items(script, entry->lights, entry->light_count, sizeof *lights);
    SceneEmitter *emitters = keep_items(script, entry->emitters, entry->emitter_count, sizeof *emitters);
    entry->lights = lights;
    entry->emitters = emitters;
    bool ok = lights && emitters && script_keep_text(script, &entry->def.name) &&
              script_keep_text(script, &entry->def.bone) && script_keep_text(script, &entry->body) &&
              script_keep_text(script, &entry->place) && script_keep_text(script, &entry->prop.def.name);
    for (uint32_t i = 0; ok && i < entry->light_count; i++) {
        ok = script_keep_text(script, &lights[i].def.name);
    }
    for (uint32_t i = 0; ok && i < entry->emitter_count; i++) {
        ok = script_keep_text(script, &emitters[i].def.name) && script_keep_text(script, &emitters[i].def.picture);
    }
    if (variant) {
        scene_prop_borrow_texts(&entry->prop, &variant->key);
        entry->def.model = variant->key.model;
    }
    return ok;
}

bool attachments_schedule(keel_world *world, const SceneCharacter *from, uint32_t index) {
    Script *script = &world->script;
    const CharacterAsset *asset = characters_find(world->characters, world_scene_character(world, index))->asset;
    bool ok = true;
    for (uint32_t i = 0; ok && i < from->attachments.count; i++) {
        SceneAttachment entry = from->attachments.items[i];
        if (entry.at == FROM_THE_START) {
            continue;
        }
        // Nothing has a pose to be dropped from before the first tick.
        ScriptCommand command = {MAX(script_tick_at(world, entry.at), entry.deed == DEED_DROP), COMMAND_ATTACHMENT,
                                 script->commands.count, index, .attachment = script->attachments.count};
        SharedVariant *variant;
        ok = attachment_check(&entry, asset->model, &asset->rig, world->models, &(uint32_t){0}, &variant) &&
             keep_entry(script, &entry, variant) && ARRAY_PUSH(script->attachments, entry) &&
             ARRAY_PUSH(script->commands, command);
    }
    return ok;
}

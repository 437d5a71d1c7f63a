// Gives a figure the attachments of its character file, and keeps a restored one in step with edits to that file.
#include "base/hash.h"
#include "world/attachment/attachments.h"

static bool add_effects(keel_world *world, const WorldAttachment *attachment, const SceneAttachment *entry) {
    keel_parent parent = {.figure = attachment->holder->figure, .bone = attachment->name};
    bool ok = true;
    for (uint32_t i = 0; ok && i < entry->light_count; i++) {
        keel_light_def def = entry->lights[i].def;
        def.parent = parent;
        ok = keel_light_add(world, &def).id;
    }
    for (uint32_t i = 0; ok && i < entry->emitter_count; i++) {
        keel_emitter_def def = entry->emitters[i].def;
        def.parent = parent;
        ok = keel_emitter_add(world, &def).id;
    }
    return ok;
}

static bool warn_once(keel_world *world, const WorldAttachment *attachment, const SceneAttachment *entry) {
    AttachmentSystem *system = world->attachments;
    for (uint32_t i = 0; i < system->warned.count; i++) {
        if (system->warned.items[i] == entry->digest) {
            return true;
        }
    }
    const WorldProp *prop = entry->def.model ? attachment_prop(world, attachment) : NULL;
    float height =
        holder_instance(world, attachment->holder)->asset->rig.height * holder_metres(world, attachment->holder);
    return !attachment_warn(entry, prop ? &prop->variant->shown : NULL, height) ||
           ARRAY_PUSH(system->warned, entry->digest);
}

WorldAttachment *attachment_add_entry(keel_world *world, keel_figure figure, const SceneAttachment *entry,
                                      keel_body body) {
    keel_attachment_def def = entry->def;
    def.body = body;
    WorldAttachment *attachment = attachment_add(world, figure, &def, &entry->prop);
    if (attachment && add_effects(world, attachment, entry) && warn_once(world, attachment, entry)) {
        return attachment;
    }
    if (attachment) {
        attachment_remove(world, attachment);
    }
    error_prefix("%s", entry->place);
    return NULL;
}

static bool is_loaded(const AssetCache *assets, uint64_t serial) {
    for (uint32_t i = 0; i < assets->list.count; i++) {
        if (assets->list.items[i]->serial == serial) {
            return true;
        }
    }
    return false;
}

// Reads the file's list once for each asset. NULL on failure.
static const SceneAttachments *list_of(keel_world *world, const CharacterAsset *asset) {
    static const SceneAttachments none;
    AttachmentSystem *system = world->attachments;
    if (!asset->has_attachments) {
        return &none;
    }
    for (uint32_t i = system->equipment.count; i-- > 0;) {
        Equipment *known = &system->equipment.items[i];
        if (known->asset_serial == asset->serial) {
            return &known->scene->characters->attachments;
        }
        if (!is_loaded(&world->skeletons->assets, known->asset_serial)) {
            scene_free(known->scene);
            *known = system->equipment.items[--system->equipment.count];
        }
    }
    Scene *scene = scene_load_attachments(asset->name);
    if (!scene || !ARRAY_PUSH(system->equipment, (Equipment){asset->serial, scene})) {
        scene_free(scene);
        return NULL;
    }
    return &scene->characters->attachments;
}

const SceneAttachment *equipment_entry(keel_world *world, keel_figure figure, const char *name) {
    const SkeletonInstance *instance = world_figure_instance(world, figure, &(uint32_t){0});
    const SceneAttachments *list = instance ? list_of(world, instance->asset) : NULL;
    for (uint32_t i = 0; list && i < list->count; i++) {
        if (strcmp(list->items[i].def.name, name) == 0) {
            return &list->items[i];
        }
    }
    return NULL;
}

// Removes what the file no longer has as it was issued. What was dropped stays dropped, whatever the edit.
static bool withdraw_edited(keel_world *world, Holder *holder, const SceneAttachments *list) {
    uint32_t kept = 0;
    bool ok = true;
    for (uint32_t i = 0; i < holder->issued.count; i++) {
        IssuedEntry issued = holder->issued.items[i];
        const SceneAttachment *entry = NULL;
        for (uint32_t k = 0; k < list->count; k++) {
            entry = hash_text(HASH_START, list->items[k].def.name) == issued.name_hash ? &list->items[k] : entry;
        }
        WorldAttachment *held = NULL;
        FOR_ATTACHMENTS (each, world->attachments, holder) {
            held = each->slot.id == issued.attachment ? each : held;
        }
        if (entry && (!held || entry->digest == issued.digest)) {
            holder->issued.items[kept++] = issued;
        } else if (held) {
            ok = attachment_remove(world, held) && ok;
        }
    }
    holder->issued.count = kept;
    return ok;
}

static bool issue(keel_world *world, Holder *holder, const SceneAttachment *entry) {
    IssuedEntry issued = {hash_text(HASH_START, entry->def.name), entry->digest, 0};
    for (uint32_t i = 0; i < holder->issued.count; i++) {
        if (holder->issued.items[i].name_hash == issued.name_hash) {
            return true;
        }
    }
    // The program's own attachment of that name stays.
    if (!attachment_named(world, holder, entry->def.name)) {
        const WorldAttachment *attachment = attachment_add_entry(world, holder->figure, entry, (keel_body){0});
        if (!attachment) {
            return false;
        }
        issued.attachment = attachment->slot.id;
    }
    return ARRAY_PUSH(holder->issued, issued);
}

bool world_equip_figure(keel_world *world, keel_figure figure) {
    const SkeletonInstance *instance = world_figure_instance(world, figure, &(uint32_t){0});
    if (!instance->asset->has_attachments && !holder_find(world, figure)) {
        return true;
    }
    bool was_plain = world_ids_set_plain(&world->ids, true);
    const SceneAttachments *list = list_of(world, instance->asset);
    Holder *holder = list ? holder_make(world, figure) : NULL;
    bool ok = holder && withdraw_edited(world, holder, list);
    for (uint32_t i = 0; ok && i < list->count; i++) {
        ok = issue(world, holder, &list->items[i]);
    }
    world_ids_set_plain(&world->ids, was_plain);
    return ok;
}

static void renew(keel_world *world, keel_figure figure) {
    if (!world_equip_figure(world, figure)) {
        log_warning("attachments are left out: %s", keel_last_error());
    }
}

void equipment_renew(keel_world *world) {
    for (uint32_t i = 0; i < characters_end(world->characters); i++) {
        const Character *character = characters_at(world->characters, i);
        if (character->is_alive && character->asset->model) {
            renew(world, character_figure(character->id));
        }
    }
    for (uint32_t i = 0; i < world->figures.list.count; i++) {
        if (world->figures.list.items[i].instance != NO_INDEX) {
            renew(world, world->figures.list.items[i].id);
        }
    }
}

#include "world/attachment/outfit.h"

#include "asset/import/load.h"
#include "asset/model/pose.h"
#include "physics/pose.h"
#include "world/attachment/placing.h"
#include "world/interpolation.h"
#include "world/scenery/scenery.h"

// The library does not say which files a model is made of, so it is loaded again, from the cache.
static bool list_files(const SceneAttachment *entry, TextList *files) {
    bool ok = true;
    for (uint32_t i = 0; ok && i < entry->emitter_count; i++) {
        ok = !entry->emitters[i].def.picture || text_list_add(files, entry->emitters[i].def.picture);
    }
    if (ok && entry->def.model) {
        Model *model = model_load_tracked(entry->def.model, files);
        ok = model || FAIL_IN("%s: model", entry->place);
        model_free(model);
    }
    return ok;
}

static bool add_looks(Outfit *outfit, const SceneAttachment *entry, OutfitItem item) {
    SnapshotParent parent = {.character = 1, .bone = item.node, .is_rigid = true};
    Affine frame = affine_from_pose(item.pose);
    bool ok = true;
    if (item.variant && entry->prop.def.visible) {
        keel_vec3 scale = entry->def.scale;
        Affine scaling = {{{scale.x, 0, 0, 0}, {0, scale.y, 0, 0}, {0, 0, scale.z, 0}}};
        SnapshotProp prop = {item.variant,
                             outfit->props.count + 1,
                             parent,
                             affine_multiply(&frame, &scaling),
                             entry->prop.def.tint,
                             .casts_shadows = entry->prop.def.shadows};
        memcpy(prop.parameters, entry->prop.def.parameters, sizeof prop.parameters);
        ok = ARRAY_PUSH(outfit->props, prop);
    }
    for (uint32_t i = 0; ok && i < entry->light_count; i++) {
        SnapshotLight light = light_described(&entry->lights[i].def, outfit->lights.count + 1);
        light.parent = parent;
        ok = !light_place(&light, &frame) || ARRAY_PUSH(outfit->lights, light);
    }
    return ok;
}

static bool add_grip(Outfit *outfit, const CharacterFile *character, const keel_attachment_def *def, OutfitItem item) {
    Gripper *gripper = &outfit->gripper;
    GripMeasures measures = {0};
    if (!def->two_handed || gripper->count == MAX_GRIPS) {
        return true;
    }
    if (gripper->count == 0 && !grip_measures_take(&measures, character->model, &character->rig)) {
        return false;
    }
    *gripper = gripper->count ? *gripper : gripper_of(0, &measures);
    vec3s scale = vec3_from_keel(def->scale);
    vec3s a = item.variant ? glms_vec3_mul(vec3_load(item.variant->low), scale) : glms_vec3_zero();
    vec3s b = item.variant ? glms_vec3_mul(vec3_load(item.variant->high), scale) : glms_vec3_zero();
    vec3s forward = forward_within(def->forward, glms_vec3_minv(a, b), glms_vec3_maxv(a, b));
    gripper->grips[gripper->count++] =
        grip_of(character->model, &character->rig, item.node, pose_apply(item.pose, vec3_from_keel(def->grip)),
                placed_direction(&item.pose, forward));
    return true;
}

static bool place(Outfit *outfit, const CharacterFile *character, const keel_attachment_def *def, OutfitItem *item) {
    const Rig *rig = &character->rig;
    int side = palm_named(rig, def->bone);
    if (side >= 0 && !palms_measure(&outfit->palms, character->model, &rig->human, rig->hidden)) {
        return false;
    }
    item->pose = attachment_pose(def->offset, def->rotation, side < 0 ? NULL : &outfit->palms.sides[side],
                                 character->controller.height / rig->height);
    return true;
}

bool outfit_load(const char *name, const CharacterFile *character, Outfit *outfit, TextList *files) {
    *outfit = (Outfit){0};
    if (!character->has_attachments) {
        return true;
    }
    if (!(outfit->scene = scene_load_attachments(name)) || !(outfit->models = NEW(ModelLibrary, 1))) {
        return false;
    }
    outfit->entries = &outfit->scene->characters->attachments;
    outfit->items = NEW(OutfitItem, outfit->entries->count);
    bool ok = outfit->items != NULL;
    for (; ok && outfit->count < outfit->entries->count; outfit->count++) {
        const SceneAttachment *entry = &outfit->entries->items[outfit->count];
        OutfitItem *item = &outfit->items[outfit->count];
        SharedVariant *variant = NULL;
        ok = (!files || list_files(entry, files)) &&
             attachment_check(entry, character->model, &character->rig, outfit->models, &item->node, &variant);
        item->variant = ok && variant ? &variant->shown : NULL;
        if (ok) {
            attachment_warn(entry, item->variant, character->controller.height);
        }
        ok = ok && place(outfit, character, &entry->def, item) && add_looks(outfit, entry, *item) &&
             add_grip(outfit, character, &entry->def, *item);
    }
    return ok;
}

void outfit_free(Outfit *outfit) {
    model_library_destroy(outfit->models);
    scene_free(outfit->scene);
    free(outfit->items);
    free(outfit->props.items);
    free(outfit->lights.items);
    *outfit = (Outfit){0};
}

void outfit_show(const Outfit *outfit, Snapshot *snapshot) {
    snapshot->prop_count = outfit->props.count;
    snapshot->props = outfit->props.items;
    snapshot->light_count = outfit->lights.count;
    snapshot->lights = outfit->lights.items;
}

// A character file's attachments, loaded and checked with no world: for `keel inspect`, `keel view` and hot reloading.
#pragma once

#include "animation/sockets.h"
#include "asset/character/character_file.h"
#include "asset/humanoid/palm.h"
#include "scene/scene.h"
#include "world/snapshot.h"

typedef struct OutfitItem {
    uint32_t node;
    Pose pose;                   // on that
    const ModelVariant *variant; // NULL if it has no model
} OutfitItem;

// All zeros is one with no attachments.
typedef struct Outfit {
    Scene *scene;
    const SceneAttachments *entries;
    uint32_t count;
    OutfitItem *items; // one for each entry
    struct ModelLibrary *models;
    ARRAY(SnapshotProp) props;
    ARRAY(SnapshotLight) lights;
    Palms palms;
    Gripper gripper; // for instance 0
} Outfit;

// `character` is what the name loaded. It adds the files that it reads to the list, which may be NULL. Even on failure,
// call outfit_free.
bool outfit_load(const char *name, const CharacterFile *character, Outfit *outfit, TextList *files);
void outfit_free(Outfit *outfit);
// Gives its models and lights to a snapshot's first character.
void outfit_show(const Outfit *outfit, Snapshot *snapshot);

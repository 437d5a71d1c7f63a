// A scene's props, lights, emitters, sky and camera.
#pragma once

#include "base/memory.h"
#include "def/scenery_def.h"
#include "keel/attachment.h"
#include "keel/particle.h"

// Indices into the scene's lists, or SCENE_NO_BODY. The bone is in the definition's own `parent`, which has no ids.
typedef struct SceneParent {
    uint32_t body, character;
} SceneParent;

#define SCENE_NO_PARENT ((SceneParent){UINT32_MAX, UINT32_MAX})

typedef struct SceneProp {
    keel_prop_def def;
    SceneParent parent;
    uint32_t part_count;
    const PartSetting *parts;
    uint32_t morph_count;
    const MorphSetting *morphs;
    const char *list; // "props" or "bodies": with `item`, where the file has it
    uint32_t item;
} SceneProp;

typedef struct SceneLight {
    keel_light_def def;
    SceneParent parent;
    const char *list; // as for a prop
    uint32_t item;
} SceneLight;

typedef struct SceneEmitter {
    keel_emitter_def def;
    SceneParent parent;
    const char *list; // as for a prop
    uint32_t item;
} SceneEmitter;

typedef enum AttachmentDeed { DEED_ATTACH, DEED_TAKE, DEED_DROP, DEED_DETACH, DEED_GRIP, DEED_LET_GO } AttachmentDeed;

enum { FROM_THE_START = -1 };

// An entry of "attachments", or something that a character's input does to an attachment.
typedef struct SceneAttachment {
    keel_attachment_def def;
    AttachmentDeed deed;
    double at;        // seconds, or FROM_THE_START
    bool is_bare;     // it gives nothing but a name
    const char *body; // the name of the one to take up
    SceneProp prop;   // its model's settings; zeros if it has none
    uint32_t light_count, emitter_count;
    const SceneLight *lights;
    const SceneEmitter *emitters;
    const char *place; // as "FILE:LINE: KEYS"
    uint64_t digest;   // of all that it says. Saves hold it
} SceneAttachment;

typedef ARRAY(SceneAttachment) SceneAttachments;

typedef struct SceneScenery {
    ARRAY(SceneProp) props; // with the bodies' models
    ARRAY(SceneLight) lights;
    ARRAY(SceneEmitter) emitters;
    keel_sky sky;       // its size is 0 if there is none
    keel_camera camera; // likewise
    SceneParent camera_parent;
} SceneScenery;

// Hashes what a shape takes from a prop: its part, its transform and its hidden parts. Saves hold the result.
uint64_t scene_prop_fit_digest(const SceneProp *prop);

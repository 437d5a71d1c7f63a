// The readers behind npc_file_load.
#pragma once

#include "ai/npc_type.h"
#include "io/json_fields.h"

JsonReader npc_read_non_negative; // float, 0 or more
JsonReader npc_read_positive;     // float, above 0
JsonReader npc_read_tasks;        // NpcType
JsonReader npc_read_attacks;      // NpcType

// The keys of a type that set up its sprite.
typedef struct NpcSpriteOptions {
    float scale[2]; // the frame's width and height in m; 0 for one that is not given
    bool is_scaled, is_premultiplied;
} NpcSpriteOptions;

// Loads the type's atlas into the file, and reads its "animations".
bool npc_read_sprite(const JsonValue *object, const NpcSpriteOptions *look, NpcFile *file, NpcType *type);

// The parts of the NPC file's reader.
#pragma once

#include "ai/npc_type.h"
#include "io/json_fields.h"

JsonReader npc_read_amount;   // float, 0 or more
JsonReader npc_read_positive; // float, above 0
JsonReader npc_read_tasks;    // NpcType
JsonReader npc_read_attacks;  // NpcType

// What a type's keys say of its picture.
typedef struct NpcLook {
    float scale[2]; // 0 where it is not given
    bool is_scaled, is_premultiplied;
} NpcLook;

// Loads the type's atlas into the file, and reads its "animations".
bool npc_read_look(const JsonValue *object, const NpcLook *look, NpcFile *file, NpcType *type);

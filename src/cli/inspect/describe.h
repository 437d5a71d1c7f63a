// Descriptions of models and characters, for people on standard output and for programs as members of a JSON object.
#pragma once

#include "asset/character/character_file.h"
#include "cli/json_writer.h"
#include "world/attachment/outfit.h"

bool describe_model(const Model *model);
void describe_character(const CharacterFile *character);
bool describe_model_json(JsonWriter *writer, const Model *model);
void describe_character_json(JsonWriter *writer, const CharacterFile *character);
void describe_outfit(const Outfit *outfit, const Model *model);
void describe_outfit_json(JsonWriter *writer, const Outfit *outfit, const Model *model);
// Parts of the character's description.
void describe_springs(const Model *model);
void describe_springs_json(JsonWriter *writer, const Model *model);
// Parts of the model's description.
void describe_looks(const Model *model);
void describe_looks_json(JsonWriter *writer, const Model *model);

typedef struct ModelStats {
    uint32_t joints;
    uint32_t copies; // meshes that share another's memory
    uint64_t vertices, triangles;
    bool has_bounds;
    float low[3], high[3]; // at rest
} ModelStats;

bool model_stats(const Model *model, ModelStats *stats);

// The animation samplers of a COLLADA document, and the arrays that they name.
#pragma once

#include "asset/import/import.h"

enum { COLLADA_TIMES, COLLADA_VALUES, COLLADA_KINDS, COLLADA_IN_TANGENTS, COLLADA_OUT_TANGENTS, COLLADA_INPUT_COUNT };
enum { COLLADA_LINEAR, COLLADA_STEP, COLLADA_BEZIER, COLLADA_HERMITE, COLLADA_OTHER_KIND };

typedef ARRAY(double) ColladaNumbers;

// A row for each key. The names of interpolations are stored as their kinds.
typedef struct ColladaSource {
    char *id;
    ColladaNumbers numbers;
    size_t offset, stride, count, width;
} ColladaSource;

typedef struct ColladaSampler {
    char *inputs[COLLADA_INPUT_COUNT]; // the ids of sources, or NULL
    size_t start, content, end;        // in the document: its start tag, just past that, and its end tag
} ColladaSampler;

// Starts zeroed.
typedef struct ColladaSamplers {
    ARRAY(ColladaSampler) list;
    ARRAY(ColladaSource) sources;
    bool is_incomplete; // the XML is malformed before the last sampler
} ColladaSamplers;

// Fails only for lack of memory: Assimp judges the document.
bool collada_samplers_read(ColladaSamplers *samplers, Bytes document);
// NULL if there is none, or its rows do not fit its array.
const ColladaSource *collada_source(const ColladaSamplers *samplers, const char *id);
void collada_samplers_free(ColladaSamplers *samplers);

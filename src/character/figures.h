// Skeletons that stand in the world by themselves, with no mover and no states.
#pragma once

#include "animation/instance/clip_player.h"

typedef struct CharacterSystem CharacterSystem;

// Where one is. It only ever gains fields at its end, since it is saved.
typedef struct Stand {
    keel_figure id;    // its place plus 1, and above that how often the place has been reused
    uint32_t instance; // NO_INDEX once it is removed
    float scale;
    keel_vec3 position, stretch;
    keel_quat rotation;
} Stand;

typedef struct Figure {
    Stand stand;
    CharacterAsset *asset; // NULL once it is removed
    ClipPlayer clips;
    bool is_posed;
} Figure;

// Starts zeroed.
typedef struct Figures {
    ARRAY(Figure) all;
    uint32_t first_free;         // no place before this is free
    ARRAY(Placement) placements; // by the animator's instance; the mover writes over its characters'
} Figures;

bool stand_check(const Stand *stand);

// The stand has been checked. It is given an id and an instance.
keel_figure figures_add(CharacterSystem *system, const char *model, Stand stand);
void figures_remove(CharacterSystem *system, Figure *figure);
// NULL, with the last error set, for an id that is not a live figure's. It lasts until one is added.
Figure *figures_find(const CharacterSystem *system, keel_figure id);
// Removed ones included.
const Figure *figures_all(const CharacterSystem *system, uint32_t *count);

// It queues their placements, so it comes before the mover.
bool figures_decide(CharacterSystem *system);
void figures_conclude(CharacterSystem *system);

void figures_save(const CharacterSystem *system, ByteWriter *writer);
bool figures_load(CharacterSystem *system, ByteReader *reader);

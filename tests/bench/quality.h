// How well an engine simulated a scene, judged from its bodies' poses alone.
#pragma once

#include "tests/bench/engine.h"

typedef struct Quality {
    float furthest_moved; // m
    uint32_t lost;        // bodies that left the scene's first body: its floor, terrain or drum
    float widest_gap;     // m between a joint's two anchors
    double gap_sum;
    uint64_t gap_count;
} Quality;

// Adds the joints' present gaps to those of earlier calls.
bool quality_sample_joints(Engine *engine, const Scene *scene, Quality *quality);
bool quality_measure_bodies(Engine *engine, const Scene *scene, Quality *quality);

// Batches: the instances that one draw call can hold, because they share a mesh and a material.
#pragma once

#include "base/key_map.h"
#include "base/range_pool.h"
#include "gfx/gfx.h"
#include "render/view.h"

typedef enum Casting { CASTS_ALWAYS, CASTS_IN_SUN, CASTS_NEVER } Casting;

// It is hashed as bytes, so it has no padding.
typedef struct BatchKey {
    // These five mean what the pass likes.
    uint64_t source;
    uint32_t mesh, material, shader, flags;
    uint64_t uniforms_hash;  // of the instance's `uniforms`, or 0
    uint32_t triangle_count; // of one instance
    uint16_t order;          // below 256; lower orders are drawn first
    uint8_t casting;         // Casting
    bool is_blended;         // the camera draws it after all that is opaque, back to front
} BatchKey;

typedef struct Batch {
    BatchKey key;
    uint64_t hash;
    void *uniforms; // copied from its first instance
    size_t uniforms_size;
    uint32_t last_frame; // in which it was found
    uint32_t last_run;   // scratch, for whoever is listing runs
    // Its still instances. They are in one buffer, so that neighbouring groups can share a draw.
    uint32_t still_count, capacity;
    RangePool ranges;
    GfxBuffer buffer;
} Batch;

// Starts zeroed, but for the stride. A batch keeps its index for as long as it is in use.
typedef struct BatchTable {
    size_t stride; // bytes an instance
    ARRAY(Batch) batches;
    ARRAY(uint32_t) vacant;
    KeyMap by_hash;
    uint32_t frame, latest;
} BatchTable;

// Consecutive instances of a buffer, for one draw call.
typedef struct Run {
    uint32_t batch, first, count;
    GfxBuffer buffer;
    float depth;    // m from the eye
    float opacity;  // as it was added; 1 for a still instance
    bool is_coarse; // its instances are too small on screen to need their finest mesh
} Run;

typedef ARRAY(Run) RunList;

// What a pass adds.
typedef struct Instance {
    BatchKey key;
    Bounds bounds;
    float detail;         // m: the size that chooses its level of detail, or 0 if it has only one
    float opacity;        // with 0, only its shadow is drawn
    const void *data;     // its vertex attributes
    const void *uniforms; // optional: what its draw needs besides the key
    size_t uniforms_size;
} Instance;

void batch_table_free(BatchTable *table);
// Frees the batches that have not been used for some frames.
bool batch_table_begin_frame(BatchTable *table);
// Adds the batch if it is new.
bool batch_table_find(BatchTable *table, const BatchKey *key, uint32_t *index);

// Copies the instance's uniforms, unless the batch has them already.
bool batch_keep_uniforms(Batch *batch, const Instance *instance);

// Uploads still instances, and says where in the batch's buffer they went.
bool batch_store(Batch *batch, size_t stride, const void *data, uint32_t count, uint32_t *first);
void batch_release(Batch *batch, uint32_t first, uint32_t count);

// The viewers that draw the batch.
ViewerMask batch_viewers(const BatchKey *key, const View *view);
// How far along the camera's axis a box's centre is, for sorting back to front.
float depth_in_view(const View *view, Bounds box);
// Sorting front to back needs only a rough distance: one of 32 bands.
enum { BAND_BITS = 5 };
uint32_t distance_band(float distance);

// Keyframe tracks, and the channels that hold a node's three.
#pragma once

#include "asset/model/model.h"

// Each is the number of floats in a key.
typedef enum TrackKind { TRACK_WEIGHT = 1, TRACK_VECTOR = 3, TRACK_ROTATION = 4 } TrackKind;

// A zero quaternion becomes the identity.
void rotation_normalise(float rotation[4]);

bool track_allocate(ModelTrack *track, TrackKind kind, uint32_t key_count);
// Divides the times by `speed`. A track with no keys leaves `to` alone.
bool track_copy(const ModelTrack *from, TrackKind kind, float speed, ModelTrack *to);
// One key, at time 0.
bool track_set_constant(ModelTrack *track, TrackKind kind, const float *value);
// A track with no keys leaves `value` alone.
void track_sample(const ModelTrack *track, TrackKind kind, float time, float *value);
// Tracks with no keys leave their part of `local` alone.
void channel_sample(const ModelChannel *channel, float time, Transform *local);
// Whether it neither turns nor moves its node over time.
bool channel_is_still(const ModelChannel *channel);
// As model_add_clip, but it appends a copy of a clip that plays `speed` times as fast.
ModelClip *model_copy_clip(Model *model, int32_t clip, char *name, float speed);

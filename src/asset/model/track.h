// Tracks of keys, and the channels that hold them.
#pragma once

#include "asset/model/model.h"

// Each is the number of floats in a key.
typedef enum TrackKind { TRACK_VECTOR = 3, TRACK_ROTATION = 4 } TrackKind;

// A track with no keys leaves `value` alone.
void track_sample(const ModelTrack *track, TrackKind kind, float time, float *value);
// The shortest arc at a steady rate. cglm's slerp turns the wrong way between near rotations of opposite sign.
void rotation_slerp(const float from[4], const float to[4], float share, float result[4]);
// A zero quaternion becomes the identity.
void rotation_normalise(float rotation[4]);

bool track_allocate(ModelTrack *track, TrackKind kind, uint32_t key_count);
// One key, at time 0.
bool track_set_constant(ModelTrack *track, TrackKind kind, const float *value);
// Tracks with no keys leave their part of `local` alone.
void channel_sample(const ModelChannel *channel, float time, Transform *local);

// Decodes pictures in memory: WebP, and what stb_image reads, such as PNG, JPEG, TGA and Radiance.
#pragma once

#include "base/memory.h"

// From the header alone.
bool picture_size(const char *bytes, size_t size, uint32_t *width, uint32_t *height);
// RGBA, top row first, for the caller to free. A picture that is cut short or fails its checksums is an error.
uint8_t *picture_decode(const char *bytes, size_t size);
bool picture_is_radiance(const char *bytes, size_t size);
// Linear RGB, for the caller to free.
float *picture_decode_radiance(const char *bytes, size_t size);
// For bytes that could not be decoded: what they are, if that is of a kind that is not read, or NULL if they are
// damaged.
const char *picture_foreign_kind(const char *bytes, size_t size);

float linear_from_srgb_byte(uint8_t byte);
uint8_t srgb_byte_from_linear(float value);

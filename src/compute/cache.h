// A disk cache of compiled programs.
#pragma once

#include "compute/device_internal.h"

// NULL if the entry is missing or damaged.
cl_program cache_load(Device *device, uint64_t key, const char *options);
// Failures are ignored: they only cost a compile at the next start.
void cache_store(cl_program program, uint64_t key);

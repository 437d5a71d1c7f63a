// Keeps a closed device's context, with the programs built in it, for the next device. PoCL takes a tenth of a second
// to load a cached program, which would otherwise be paid for each level. A context has one user at a time.
#pragma once

#include "compute/device_internal.h"

// Gives the device a spare context and its programs. Returns false if there is none for it.
bool spare_context_take(Device *device);
// Releases the device's context and built programs, unless they are wanted and there is room to keep them.
void spare_context_leave(Device *device, bool is_wanted);

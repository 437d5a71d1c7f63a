// Lets kernels write straight into OpenGL's buffers, on a driver with cl_khr_gl_sharing.
//
// The interop device is used only on the render thread. It has its own queue and error state, so it never stalls or
// fails a tick. A world's device shares its context, so that the interop device can read the world's buffers.
#pragma once

#include "compute/buffer.h"

typedef struct GlContext {
    bool is_egl; // or else GLX
    void *display, *context;
} GlContext;

// Call it while the OpenGL context is current. NULL if the chosen device cannot share with it, or KEEL_SHARING is 0.
// Close this device, and all that share its context, before the OpenGL context.
Device *gl_interop_open(const char *choice, GlContext gl);

// Makes `buffer` an alias of a whole OpenGL buffer. Free the alias before the OpenGL buffer is resized.
void gl_interop_wrap(Device *device, Buffer *buffer, uint32_t gl_buffer, size_t size);
// Kernels may write a wrapped buffer between acquire and release. OpenGL must have finished with it.
// Release waits for the kernels.
void gl_interop_acquire(Device *device, const Buffer *buffer);
bool gl_interop_release(Device *device, const Buffer *buffer);

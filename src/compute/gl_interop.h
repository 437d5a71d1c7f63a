// Lets kernels write straight into OpenGL's buffers, on a driver with cl_khr_gl_sharing.
//
// That takes a *sharer*: a device of its own, used only on the thread that draws. It has its own queue and its own
// failures, so it never holds up or breaks a tick. A world's device joins its context, so that it can read their
// buffers.
#pragma once

#include "compute/buffer.h"

typedef struct GlContext {
    bool is_egl; // or else GLX
    void *display, *context;
} GlContext;

// Call it while the OpenGL context is current. NULL if the chosen device cannot share with it, or KEEL_SHARING is 0.
// Close the sharer, and all that joined it, before the OpenGL context.
Device *gl_interop_open(const char *choice, GlContext gl);
// Devices that this thread opens from now on join the sharer, if they are the same hardware. It may be NULL.
void gl_interop_share_context(const Device *sharer);
bool device_shares_gl_context(const Device *device);

// Makes `buffer` stand for all of an OpenGL buffer. Free it before that one is resized.
void gl_interop_wrap(Device *sharer, Buffer *buffer, uint32_t gl_buffer, size_t size);
// Kernels may write a wrapped buffer between these two. OpenGL must have finished with it; the second waits for them.
void gl_interop_acquire(Device *sharer, const Buffer *buffer);
bool gl_interop_release(Device *sharer, const Buffer *buffer);

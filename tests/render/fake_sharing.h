// A fake cl_khr_gl_sharing for any OpenCL driver, through the linker's --wrap. A wrapped buffer is an ordinary one,
// copied into OpenGL's when it is released. It fails the test if the extension's rules are broken.
#pragma once

#include <stdbool.h>
#include <stdint.h>

typedef enum Flaw {
    FLAW_NONE,
    FLAW_NO_EXTENSION,
    FLAW_CONTEXT,
    FLAW_WRAP,
    FLAW_ACQUIRE,
    FLAW_RELEASE,
    FLAW_LOST_WRITES, // every call succeeds, and OpenGL gets nothing
} Flaw;

typedef struct FakeSharing {
    Flaw flaw;
    uint32_t wraps, releases;
    bool is_egl; // as the last context was asked for
} FakeSharing;

extern FakeSharing fake_sharing;

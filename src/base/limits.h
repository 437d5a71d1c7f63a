// Limits on what comes from outside, far above real use. docs/files.md lists them.
#pragma once

enum {
    MAX_FILE_BYTES = 1 << 30,
    MAX_JSON_DEPTH = 64,
    MAX_IMAGE_SIDE = 16384,
    MAX_BODIES = 10000000,
    MAX_JOINTS = 10000000,
};

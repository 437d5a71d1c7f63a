// Edits arrays in an FBX file, binary or text, before Assimp reads it. Damage is copied, for Assimp to report.
#pragma once

#include "asset/import/import.h"
#include "base/bytes.h"

enum { MAX_FBX_ARRAYS = 5 };

typedef struct FbxArray {
    ARRAY(double) numbers; // empty if the object lacks it
    bool is_changed;
} FbxArray;

// Edits each object of one kind, such as "Deformer". A list of editors ends with a zeroed one.
typedef struct FbxEditor {
    const char *object;
    const char *arrays[MAX_FBX_ARRAYS];
    const char *packed; // one of those that holds floats and integers alike, and so is given as unsigned bits; or NULL
    bool (*edit)(FbxArray *arrays, void *user);
    void *user;
} FbxEditor;

// A zero byte must follow the file.
bool fbx_rewrite(Bytes file, const FbxEditor *editors, ByteWriter *out);

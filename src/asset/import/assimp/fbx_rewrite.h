// Reads, and edits arrays in, an FBX file, binary or text, before Assimp reads it. Damage is copied, for Assimp to
// report.
#pragma once

#include "asset/import/import.h"
#include "base/bytes.h"

enum { MAX_FBX_ARRAYS = 5 };

typedef struct FbxArray {
    ARRAY(double) numbers; // empty if the object lacks it
    bool is_changed;
    bool is_added; // the object lacks it, and is to be given it as doubles
} FbxArray;

// Edits each object of one kind, such as "Deformer". A list of editors ends with a zeroed one.
typedef struct FbxEditor {
    const char *object;
    const char *arrays[MAX_FBX_ARRAYS];
    const char *packed; // one of those that holds floats and integers alike, and so is given as unsigned bits; or NULL
    bool (*edit)(int64_t id, FbxArray *arrays, void *user);
    void *user;
} FbxEditor;

// One of a record's properties. Only the members that suit its type are set.
typedef struct FbxValue {
    int64_t integer;
    double number;
    Bytes text;
} FbxValue;

typedef struct FbxItem {
    FbxValue values[3]; // its first properties
    FbxValue child;     // the first property of the child record that was asked for
} FbxItem;

// Calls `visit` for each record in a section such as "Objects". `child` may be NULL.
bool fbx_visit(Bytes file, const char *section, const char *child, bool (*visit)(const FbxItem *item, void *user),
               void *user);
// A zero byte must follow the file, here too.
bool fbx_rewrite(Bytes file, const FbxEditor *editors, ByteWriter *out);

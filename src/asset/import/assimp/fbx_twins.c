// Tells apart the bones of an FBX file that share a name, as the fingers of Synty's two hands do. Assimp 5.2.5 binds
// both skins to one of them, and then frees that twice. So each later twin gets a control character for its first
// letter while Assimp reads the file, and afterwards the name that Assimp gives a repeat: "Finger001".
#include "asset/import/assimp/assimp_internal.h"

#include <string.h>

enum { FIRST_MARK = 0x0E, LAST_MARK = 0x1F };

static bool add_bone(const FbxItem *item, void *user) {
    Bytes name = item->values[1].text, type = item->values[2].text;
    if (type.size != strlen("LimbNode") || memcmp(type.data, "LimbNode", type.size) != 0 || !name.data) {
        return true;
    }
    // A name is "Model::name" in text, and "name", 0, 1, "Model" in binary.
    size_t start =
        name.size > strlen("Model::") && memcmp(name.data, "Model::", strlen("Model::")) == 0 ? strlen("Model::") : 0;
    FbxTwin bone = {.name = {name.data + start, strnlen(name.data + start, name.size - start)}};
    return bone.name.size == 0 || ARRAY_PUSH(*(FbxTwins *)user, bone);
}

// By all but the first letter, which a mark replaces.
static int compare_tails(Bytes a, Bytes b) {
    return a.size != b.size ? COMPARE(a.size, b.size) : memcmp(a.data + 1, b.data + 1, a.size - 1);
}

static int by_tail_then_letter(const void *a, const void *b) {
    Bytes left = ((const FbxTwin *)a)->name, right = ((const FbxTwin *)b)->name;
    int order = compare_tails(left, right);
    return order                           ? order
           : left.data[0] != right.data[0] ? COMPARE(left.data[0], right.data[0])
                                           : COMPARE(left.data, right.data);
}

bool fbx_mark_twins(char *contents, size_t size, FbxTwins *twins) {
    bool ok = fbx_visit((Bytes){contents, size}, "Objects", NULL, add_bone, twins);
    if (ok && twins->count > 0) {
        qsort(twins->items, twins->count, sizeof *twins->items, by_tail_then_letter);
    }
    int mark = FIRST_MARK;
    for (uint32_t i = 0; ok && i < twins->count; i++) {
        FbxTwin *bone = &twins->items[i];
        bool has_same_tail = i > 0 && compare_tails(bone[-1].name, bone->name) == 0;
        bone->letter = bone->name.data[0];
        bone->first = has_same_tail && bone->letter == bone[-1].letter ? bone[-1].first : i;
        mark = has_same_tail ? mark : FIRST_MARK;
        if (bone->first != i && mark <= LAST_MARK) {
            contents[bone->name.data - contents] = (char)mark++;
        }
    }
    return ok;
}

// Repeats are counted among the scene's nodes, since a file may also hold bones that are in no scene.
char *fbx_node_name(const FbxTwins *twins, const char *name) {
    size_t size = strlen(name);
    for (const FbxTwin *bone = twins->items; bone && bone < twins->items + twins->count; bone++) {
        if (size == bone->name.size && memcmp(name, bone->name.data, size) == 0) {
            uint32_t repeat = twins->items[bone->first].uses++;
            char *written = repeat ? text_format("%c%s%03u", bone->letter, name + 1, repeat)
                                   : text_format("%c%s", bone->letter, name + 1);
            char *safe = written ? text_sanitise(written) : NULL;
            free(written);
            return safe;
        }
    }
    return text_sanitise(name);
}

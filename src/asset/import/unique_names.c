// Sanitises names, and renames unnamed and duplicate nodes.
#include "asset/import/import.h"

#include "base/memory.h"

#include <string.h>
#include <unicode/utf8.h>

enum { MAX_RENAMINGS = 32 };

char *text_sanitise(const char *text) {
    char *copy = text_copy(text);
    for (char *at = copy; at && *at;) {
        int32_t length = 0;
        UChar32 code;
        U8_NEXT(at, length, -1, code);
        if (code < ' ') { // negative for invalid bytes
            memset(at, '?', (size_t)length);
        }
        at += length;
    }
    return copy;
}

static bool rename_node(ModelNode *node, char *name) {
    if (name) {
        free(node->name);
        node->name = name;
    }
    return name != NULL;
}

static int by_name_then_index(const void *a, const void *b) {
    const ModelNode *left = *(ModelNode *const *)a, *right = *(ModelNode *const *)b;
    int order = strcmp(left->name, right->name);
    return order ? order : COMPARE(left, right);
}

static uint32_t file_index(const Model *model, const uint32_t *file_indices, const ModelNode *node) {
    return file_indices ? file_indices[node - model->nodes] : (uint32_t)(node - model->nodes);
}

// The only bone keeps the name, or the first node if none is a bone. The others become "name#i".
static bool rename_duplicates(const Model *model, const uint32_t *file_indices, ModelNode **duplicates,
                              uint32_t count) {
    const ModelNode *keeper = duplicates[0];
    for (uint32_t i = 0, bones = 0; i < count; i++) {
        if (duplicates[i]->is_bone) {
            keeper = bones++ == 0 ? duplicates[i] : NULL;
        }
    }
    bool ok = true;
    for (uint32_t i = 0; ok && i < count; i++) {
        uint32_t index = file_index(model, file_indices, duplicates[i]);
        ok = duplicates[i] == keeper || rename_node(duplicates[i], text_format("%s#%u", duplicates[i]->name, index));
    }
    return ok;
}

bool model_make_names_unique(Model *model, const uint32_t *file_indices) {
    uint32_t count = model->node_count;
    ModelNode **sorted = NEW(ModelNode *, count);
    bool ok = sorted != NULL;
    for (uint32_t i = 0; ok && i < count; i++) {
        sorted[i] = &model->nodes[i];
        ok = sorted[i]->name[0] ||
             rename_node(sorted[i], text_format("nodes[%u]", file_index(model, file_indices, sorted[i])));
    }
    // A new name may itself be taken, so repeat until none is.
    bool renamed = true;
    for (int round = 0; ok && renamed; round++) {
        renamed = false;
        ok = round <= MAX_RENAMINGS || FAIL("its nodes' names still clash after %d rounds of renaming", MAX_RENAMINGS);
        qsort(sorted, count, sizeof(ModelNode *), by_name_then_index);
        for (uint32_t first = 0, end = 0; ok && first < count; first = end) {
            while (end < count && strcmp(sorted[first]->name, sorted[end]->name) == 0) {
                end++;
            }
            renamed = renamed || end - first > 1;
            ok = rename_duplicates(model, file_indices, &sorted[first], end - first);
        }
    }
    free(sorted);
    return ok;
}

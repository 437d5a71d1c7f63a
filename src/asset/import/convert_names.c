// Names that are unique, and safe to print or to put in JSON.
#include "asset/import/convert.h"

#include <string.h>

// The length of the UTF-8 character at `text`, or 0 if it is not one.
static size_t character_length(const unsigned char *text) {
    static const uint32_t smallest[] = {0, 0, 0x80, 0x800, 0x10000};
    if (text[0] < 0x80) {
        return 1;
    }
    size_t length = text[0] >= 0xF0 ? 4 : text[0] >= 0xE0 ? 3 : 2;
    uint32_t code = text[0] & (0x7FU >> length);
    for (size_t i = 1; i < length; i++) {
        if ((text[i] & 0xC0) != 0x80) {
            return 0;
        }
        code = code << 6 | (text[i] & 0x3FU);
    }
    bool is_surrogate = code >= 0xD800 && code <= 0xDFFF;
    return text[0] >= 0xC0 && text[0] < 0xF8 && code >= smallest[length] && code <= 0x10FFFF && !is_surrogate ? length
                                                                                                              : 0;
}

char *convert_text(const char *text) {
    char *copy = text_copy(text);
    for (char *at = copy; at && *at;) {
        size_t length = character_length((const unsigned char *)at);
        if (length == 0 || (unsigned char)*at < ' ') {
            *at = '?';
        }
        at += MAX(length, 1);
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

static int by_name_then_place(const void *a, const void *b) {
    const ModelNode *left = *(ModelNode *const *)a, *right = *(ModelNode *const *)b;
    int order = strcmp(left->name, right->name);
    return order ? order : (left > right) - (left < right);
}

// The name stays with the only joint, or with the first node where none is a joint. The others become "name#i".
static bool tell_apart(const Conversion *conversion, ModelNode **namesakes, uint32_t count) {
    const ModelNode *keeper = namesakes[0];
    for (uint32_t i = 0, joints = 0; i < count; i++) {
        if (namesakes[i]->is_joint) {
            keeper = joints++ == 0 ? namesakes[i] : NULL;
        }
    }
    bool ok = true;
    for (uint32_t i = 0; ok && i < count; i++) {
        uint32_t index = conversion->sources[namesakes[i] - conversion->model->nodes].file_index;
        ok = namesakes[i] == keeper || rename_node(namesakes[i], text_format("%s#%u", namesakes[i]->name, index));
    }
    return ok;
}

bool convert_names(Conversion *conversion) {
    uint32_t count = conversion->model->node_count;
    ModelNode **sorted = NEW(ModelNode *, count);
    bool ok = sorted != NULL;
    for (uint32_t i = 0; ok && i < count; i++) {
        sorted[i] = &conversion->model->nodes[i];
        ok = sorted[i]->name[0] || rename_node(sorted[i], text_format("nodes[%u]", conversion->sources[i].file_index));
    }
    // A new name may itself be taken, so go round until none is.
    for (bool renamed = true; ok && renamed;) {
        renamed = false;
        qsort(sorted, count, sizeof(ModelNode *), by_name_then_place);
        for (uint32_t first = 0, end = 0; ok && first < count; first = end) {
            while (end < count && strcmp(sorted[first]->name, sorted[end]->name) == 0) {
                end++;
            }
            renamed = renamed || end - first > 1;
            ok = tell_apart(conversion, &sorted[first], end - first);
        }
    }
    free(sorted);
    return ok;
}

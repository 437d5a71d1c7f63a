#include "animation/instance/sockets.h"

#include "asset/model/pose.h"

#include <string.h>

uint32_t sockets_find(const Sockets *sockets, SocketRange range, const char *name) {
    for (uint32_t row = range.first; row < range.first + range.count; row++) {
        if (strcmp(sockets->labels.items[row].name, name) == 0) {
            return row;
        }
    }
    return NO_INDEX;
}

uint32_t sockets_find_held(const Sockets *sockets, SocketRange range, const Model *model, int32_t node) {
    for (uint32_t row = range.first; row < range.first + range.count; row++) {
        if (sockets->rows.items[row].box_count &&
            model_in_subtree(model, (int32_t)sockets->labels.items[row].node, node)) {
            return row;
        }
    }
    return NO_INDEX;
}

void sockets_free(Sockets *sockets) {
    free(sockets->rows.items);
    free(sockets->labels.items);
    buffer_free(&sockets->buffer);
}

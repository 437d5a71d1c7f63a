#include "io/path_list.h"

#include <string.h>

bool path_list_add(PathList *list, const char *path) {
    for (uint32_t i = 0; i < list->count; i++) {
        if (strcmp(list->items[i], path) == 0) {
            return true;
        }
    }
    char *copy = text_copy(path);
    if (copy && ARRAY_PUSH(*list, copy)) {
        return true;
    }
    free(copy);
    return false;
}

void path_list_free(PathList *list) {
    for (uint32_t i = 0; i < list->count; i++) {
        free(list->items[i]);
    }
    free(list->items);
    *list = (PathList){0};
}

#include "base/text_list.h"

#include <string.h>

bool text_list_take(TextList *list, char *text) {
    if (text && ARRAY_PUSH(*list, text)) {
        return true;
    }
    free(text);
    return false;
}

bool text_list_has(const TextList *list, const char *text) {
    for (uint32_t i = 0; i < list->count; i++) {
        if (strcmp(list->items[i], text) == 0) {
            return true;
        }
    }
    return false;
}

bool text_list_add(TextList *list, const char *text) {
    return text_list_has(list, text) || text_list_take(list, text_copy(text));
}

void text_list_free(TextList *list) {
    for (uint32_t i = 0; i < list->count; i++) {
        free(list->items[i]);
    }
    free(list->items);
    *list = (TextList){0};
}

#include "base/memory.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

void *allocate(size_t count, size_t size) {
    void *memory = calloc(MAX(count, 1), MAX(size, 1));
    if (!memory) {
        error_set("out of memory: no room for %zu items of %zu bytes", count, size);
    }
    return memory;
}

char *text_copy(const char *text) {
    return text_format("%s", text);
}

char *text_format(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    int length = vsnprintf(NULL, 0, format, arguments);
    va_end(arguments);
    size_t size = (size_t)MAX(length, 0) + 1;
    char *text = allocate(size, 1);
    if (text) {
        va_start(arguments, format);
        vsnprintf(text, size, format, arguments);
        va_end(arguments);
    }
    return text;
}

bool array_reserve(void *items_pointer, uint32_t *capacity, size_t needed, size_t item_size) {
    if (needed <= *capacity) {
        return true;
    }
    // A large array wastes less by growing less. It gets room to spare even when it is filled in one step.
    bool is_large = needed >= ((size_t)1 << 20) / item_size;
    size_t grown = is_large ? needed + needed / 16 : MAX(needed, (size_t)*capacity + *capacity / 2 + 4);
    char *items;
    memcpy(&items, items_pointer, sizeof items);
    items = grown <= UINT32_MAX ? realloc(items, grown * item_size) : NULL;
    if (!items) {
        return FAIL("out of memory: no room for %zu items of %zu bytes", grown, item_size);
    }
    memset(items + *capacity * item_size, 0, (grown - *capacity) * item_size);
    memcpy(items_pointer, &items, sizeof items);
    *capacity = (uint32_t)grown;
    return true;
}

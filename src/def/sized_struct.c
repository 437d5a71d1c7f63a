// Copies public structs to and from callers, whose versions of them may be shorter.
#include "def/sized_struct.h"

#include "base/error.h"

#include <string.h>

// Copies all but the size field. `callers` and `ours` are `to` and `from`, in either order.
static bool copy_sized(void *to, const void *from, const void *callers, const void *ours, const char *type_name) {
    if (!callers) {
        return FAIL("the %s is NULL", type_name);
    }
    uint32_t size = *(const uint32_t *)callers, our_size = *(const uint32_t *)ours;
    if (size <= sizeof size) {
        return FAIL("%s.size is %u: start from its defaults", type_name, size);
    }
    if (size > our_size) {
        return FAIL("%s.size is %u, but this Keel knows %u bytes: start from its defaults, or use a newer Keel",
                    type_name, size, our_size);
    }
    memcpy((char *)to + sizeof size, (const char *)from + sizeof size, size - sizeof size);
    return true;
}

bool definition_read(void *defaults, const void *given, const char *type_name) {
    return copy_sized(defaults, given, given, defaults, type_name);
}

bool definition_write(void *given, const void *result, const char *type_name) {
    return copy_sized(given, result, given, result, type_name);
}

bool definitions_write(void *given, uint32_t capacity, const void *results, uint32_t count, const char *type_name) {
    for (size_t i = 0; i < count && i < capacity; i++) {
        if (!given) {
            return FAIL("the %s is NULL", type_name);
        }
        uint32_t size = *(const uint32_t *)given;
        char *item = (char *)given + i * size;
        if (!copy_sized(item, (const char *)results + i * *(const uint32_t *)results, given, results, type_name)) {
            return false;
        }
        memcpy(item, &size, sizeof size);
    }
    return true;
}

#include "io/inputs.h"

#include "base/memory.h"
#include "platform/platform.h"
#include "platform/thread.h"

#include <string.h>

// The stamp tells an input from a later file that was given the same inode.
typedef struct Input {
    uint64_t identity, stamp;
} Input;

static Mutex lock = MUTEX_START;
static ARRAY(Input) inputs; // in order of identity

// The index of the first input whose identity is not less.
static uint32_t find_place(uint64_t identity) {
    uint32_t low = 0;
    for (uint32_t high = inputs.count; low < high;) {
        uint32_t middle = (low + high) / 2;
        if (inputs.items[middle].identity < identity) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low;
}

bool inputs_add(const char *path) {
    Input input = {platform_file_identity(path), platform_file_stamp(path)};
    if (!input.identity) {
        return true;
    }
    mutex_lock(&lock);
    uint32_t place = find_place(input.identity);
    bool is_new = place == inputs.count || inputs.items[place].identity != input.identity;
    bool ok = !is_new || ARRAY_RESERVE(inputs, (size_t)inputs.count + 1);
    if (ok && is_new) {
        memmove(&inputs.items[place + 1], &inputs.items[place], (inputs.count++ - place) * sizeof input);
    }
    if (ok) {
        inputs.items[place] = input;
    }
    mutex_unlock(&lock);
    return ok;
}

bool inputs_have(const char *path) {
    Input input = {platform_file_identity(path), platform_file_stamp(path)};
    mutex_lock(&lock);
    uint32_t place = find_place(input.identity);
    bool has = place < inputs.count && memcmp(&inputs.items[place], &input, sizeof input) == 0;
    mutex_unlock(&lock);
    return has;
}

void inputs_forget(void) {
    mutex_lock(&lock);
    inputs.count = 0;
    mutex_unlock(&lock);
}

#include "io/path_moved.h"

#include "base/path.h"
#include "platform/platform.h"

uint32_t path_shared_ending(const char *a, const char *b) {
    uint32_t count = 0;
    for (size_t left_a = strlen(a), left_b = strlen(b);; left_a--, left_b--) {
        bool a_starts = left_a == 0 || a[left_a - 1] == '/', b_starts = left_b == 0 || b[left_b - 1] == '/';
        count += a_starts && b_starts;
        if (left_a == 0 || left_b == 0 || a[left_a - 1] != b[left_b - 1]) {
            return count;
        }
    }
}

char *path_find_moved(const char *path, const char *neighbour) {
    static const char *const ways_up[] = {"", "../", "../../"};
    int folder_length = (int)(path_name(neighbour) - neighbour);
    for (const char *ending = path; ending; ending = strchr(ending, '/')) {
        ending += strspn(ending, "/");
        for (size_t i = 0; i < COUNT_OF(ways_up); i++) {
            char *found = text_format("%.*s%s%s", folder_length, neighbour, ways_up[i], ending);
            if (!found || platform_is_file(found)) {
                return found;
            }
            free(found);
        }
    }
    return NULL;
}

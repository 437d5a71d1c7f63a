#include "io/file.h"

#include "base/limits.h"
#include "base/memory.h"
#include "io/inputs.h"
#include "platform/platform.h"
#include "platform/replace.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>

enum { READ_CHUNK = 1 << 16 };

static bool check_size(const char *path, uint64_t size) {
    return size <= MAX_FILE_BYTES || FAIL("%s: it is larger than the limit of 1 GiB", path);
}

char *file_peek(const char *path, size_t *size) {
    FILE *file = fopen(path, "rb");
    if (!file) {
        error_set("%s: cannot open it: %s", path, strerror(errno));
        return NULL;
    }
    ARRAY(char) bytes = {0};
    uint64_t expected = platform_file_size(path);
    bool ok = check_size(path, expected) && (ARRAY_RESERVE(bytes, expected + READ_CHUNK + 1) || FAIL_IN("%s", path));
    // In chunks, since a pipe has no size to ask for.
    while (ok && !feof(file)) {
        ok = ARRAY_RESERVE(bytes, (size_t)bytes.count + READ_CHUNK + 1) || FAIL_IN("%s", path);
        if (ok) {
            bytes.count += (uint32_t)fread(bytes.items + bytes.count, 1, READ_CHUNK, file);
            ok = (!ferror(file) || FAIL("%s: cannot read it: %s", path, strerror(errno))) &&
                 check_size(path, bytes.count);
        }
    }
    fclose(file);
    if (!ok) {
        free(bytes.items);
        return NULL;
    }
    if (size) {
        *size = bytes.count;
    }
    return bytes.items;
}

char *file_read(const char *path, size_t *size) {
    return inputs_add(path) ? file_peek(path, size) : NULL;
}

size_t file_peek_start(const char *path, void *start, size_t room) {
    FILE *file = platform_is_file(path) ? fopen(path, "rb") : NULL;
    if (!file) {
        return 0;
    }
    size_t size = fread(start, 1, room, file);
    fclose(file);
    return size;
}

bool file_write(const char *path, const void *data, size_t size) {
    Draft draft;
    bool ok = draft_open(&draft, path);
    if (ok) {
        fwrite(data, 1, size, draft.file);
    }
    ok = ok && draft_close(&draft, false) && drafts_commit(&draft, 1, false);
    draft_free(&draft);
    return ok;
}

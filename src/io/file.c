#include "io/file.h"

#include "base/limits.h"
#include "base/memory.h"
#include "platform/platform.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>

enum { READ_CHUNK = 1 << 16 };

static bool check_size(const char *path, uint64_t size) {
    return size <= MAX_FILE_BYTES || FAIL("%s: it is larger than the limit of 1 GiB", path);
}

char *file_read(const char *path, size_t *size) {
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

static bool write_in_place(const char *path, const void *data, size_t size) {
    FILE *file = fopen(path, "wb");
    if (!file) {
        return false;
    }
    bool written = fwrite(data, 1, size, file) == size;
    return fclose(file) == 0 && written;
}

bool file_write(const char *path, const void *data, size_t size) {
    // Renaming over a link, a pipe or /dev/stdout would replace it instead of writing to it.
    if (platform_is_special_file(path)) {
        return write_in_place(path, data, size) || FAIL("%s: cannot write it: %s", path, strerror(errno));
    }
    char *temporary = platform_temporary_name(path);
    if (!temporary) {
        return false;
    }
    bool ok = write_in_place(temporary, data, size) && rename(temporary, path) == 0;
    if (!ok) {
        error_set("%s: cannot write it: %s", path, strerror(errno));
        remove(temporary);
    }
    free(temporary);
    return ok;
}

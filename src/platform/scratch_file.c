#define _GNU_SOURCE // NOLINT(bugprone-reserved-identifier): mkostemp needs it
#include "platform/scratch_file.h"

#include "base/memory.h"
#include "platform/platform.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <unistd.h>

struct ScratchFile {
    int descriptor;
};

// Frees the pattern, which may be NULL.
static int open_unnamed(char *pattern) {
    int descriptor = pattern ? mkostemp(pattern, O_CLOEXEC) : -1;
    if (descriptor >= 0) {
        unlink(pattern);
    }
    free(pattern);
    return descriptor;
}

// The cache folder comes first, because the temporary folder is often in memory.
ScratchFile *scratch_file_open(uint64_t size) {
    int descriptor = open_unnamed(platform_cache_path("scratch", 0, "XXXXXX"));
    if (descriptor < 0) {
        const char *folder = getenv("TMPDIR");
        descriptor = open_unnamed(text_format("%s/keel-XXXXXX", folder && folder[0] ? folder : "/tmp"));
    }
    bool ok = (descriptor >= 0 && ftruncate(descriptor, (off_t)size) == 0) ||
              FAIL("cannot make a scratch file: %s", strerror(errno));
    ScratchFile *file = ok ? NEW(ScratchFile, 1) : NULL;
    if (file) {
        file->descriptor = descriptor;
    } else if (descriptor >= 0) {
        close(descriptor);
    }
    return file;
}

void scratch_file_close(ScratchFile *file) {
    if (file) {
        close(file->descriptor);
        free(file);
    }
}

bool scratch_file_read(const ScratchFile *file, uint64_t offset, void *data, size_t size) {
    for (size_t done = 0; done < size;) {
        ssize_t count = pread(file->descriptor, (char *)data + done, size - done, (off_t)(offset + done));
        if (count == 0 || (count < 0 && errno != EINTR)) {
            return FAIL("cannot read a scratch file: %s", count ? strerror(errno) : "it is cut short");
        }
        done += count > 0 ? (size_t)count : 0;
    }
    return true;
}

bool scratch_file_write(const ScratchFile *file, uint64_t offset, const void *data, size_t size) {
    for (size_t done = 0; done < size;) {
        ssize_t count = pwrite(file->descriptor, (const char *)data + done, size - done, (off_t)(offset + done));
        if (count < 0 && errno != EINTR) {
            return FAIL("cannot write a scratch file: %s", strerror(errno));
        }
        done += count > 0 ? (size_t)count : 0;
    }
    return true;
}

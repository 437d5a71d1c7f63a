#define _GNU_SOURCE // NOLINT(bugprone-reserved-identifier): dladdr needs it
#include "platform/platform.h"

#include "base/hash.h"
#include "base/memory.h"
#include "base/path.h"

#include <dlfcn.h>
#include <errno.h>
#include <inttypes.h>
#include <link.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/single_threaded.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

double platform_now(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}

void platform_sleep(double seconds) {
    if (seconds > 0) {
        time_t whole = (time_t)seconds;
        nanosleep(&(struct timespec){whole, (long)((seconds - (double)whole) * 1e9)}, NULL);
    }
}

// The mapping is recorded just before the pages that are handed out.
typedef struct Mapping {
    void *start;
    size_t size;
} Mapping;

void *platform_huge_pages(size_t size) {
    const size_t huge = (size_t)2 << 20;
    Mapping mapping = {.size = size + 2 * huge};
    mapping.start = mmap(NULL, mapping.size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (mapping.start == MAP_FAILED) {
        return NULL;
    }
    char *pages = (char *)mapping.start + huge - (uintptr_t)mapping.start % huge;
    memcpy(pages - sizeof mapping, &mapping, sizeof mapping);
#ifdef MADV_HUGEPAGE
    // The end is left in small pages, which cost nothing until they are used.
    madvise(pages, size / huge * huge, MADV_HUGEPAGE);
#endif
    return pages;
}

void platform_free_pages(void *pages) {
    if (pages) {
        Mapping mapping = ((const Mapping *)pages)[-1];
        munmap(mapping.start, mapping.size);
    }
}

void platform_default_variable(const char *name, const char *value) {
    if (__libc_single_threaded) {
        setenv(name, value, 0);
    }
}

// The linker puts the build id in an ELF note, so this hashes the notes of the object that holds this code.
static int hash_own_notes(struct dl_phdr_info *object, size_t size, void *result) {
    (void)size;
    uint64_t hash = HASH_START;
    bool is_own = false;
    for (const ElfW(Phdr) *part = object->dlpi_phdr; part < object->dlpi_phdr + object->dlpi_phnum; part++) {
        uintptr_t start = object->dlpi_addr + part->p_vaddr;
        is_own |= part->p_type == PT_LOAD && (uintptr_t)platform_build_id - start < part->p_memsz;
        // NOLINTNEXTLINE(performance-no-int-to-ptr): the loader gives addresses as numbers
        hash = part->p_type == PT_NOTE ? hash_bytes(hash, (const void *)start, part->p_memsz) : hash;
    }
    *(uint64_t *)result = hash;
    return is_own;
}

uint64_t platform_build_id(void) {
    uint64_t id = 0;
    dl_iterate_phdr(hash_own_notes, &id);
    return id;
}

uint64_t platform_file_stamp(const char *path) {
    struct stat status;
    if (stat(path, &status) != 0) {
        return 0;
    }
    const int64_t facts[] = {status.st_mtim.tv_sec, status.st_mtim.tv_nsec, status.st_size, (int64_t)status.st_ino};
    return HASH_VALUE(HASH_START, facts);
}

uint64_t platform_file_identity(const char *path) {
    struct stat status;
    if (stat(path, &status) != 0 || !S_ISREG(status.st_mode)) {
        return 0;
    }
    const uint64_t facts[] = {status.st_dev, status.st_ino};
    return hash_checksum((const char *)facts, sizeof facts);
}

bool platform_is_file(const char *path) {
    struct stat status;
    return stat(path, &status) == 0 && S_ISREG(status.st_mode);
}

uint64_t platform_file_size(const char *path) {
    struct stat status;
    return stat(path, &status) == 0 && S_ISREG(status.st_mode) ? (uint64_t)status.st_size : 0;
}

bool platform_is_special_file(const char *path) {
    struct stat status;
    return lstat(path, &status) == 0 && !S_ISREG(status.st_mode);
}

char *platform_real_path(const char *path) {
    return realpath(path, NULL);
}

bool platform_make_folder(const char *path) {
    char *partial = text_format("%s/", path);
    bool ok = partial != NULL;
    for (char *slash = partial; ok && (slash = strchr(slash + 1, '/'));) {
        *slash = '\0';
        ok = mkdir(partial, 0777) == 0 || errno == EEXIST ||
             FAIL("%s: cannot make the folder: %s", partial, strerror(errno));
        *slash = '/';
    }
    free(partial);
    return ok;
}

static const char *variable(const char *name) {
    const char *value = getenv(name);
    return value && value[0] ? value : NULL;
}

char *platform_cache_path(const char *kind, uint64_t key, const char *extension) {
    static const char *const roots[][2] = {{"KEEL_CACHE", ""}, {"XDG_CACHE_HOME", "/keel"}, {"HOME", "/.cache/keel"}};
    for (size_t i = 0; i < COUNT_OF(roots); i++) {
        const char *root = variable(roots[i][0]);
        if (root) {
            char *folder = text_format("%s%s/%s", root, roots[i][1], kind);
            bool exists = folder && platform_make_folder(folder);
            char *path = exists ? text_format("%s/%016" PRIx64 ".%s", folder, key, extension) : NULL;
            free(folder);
            return path;
        }
    }
    error_set("there is no cache folder: set KEEL_CACHE or HOME");
    return NULL;
}

static char *asset_near(const char *binary, const char *name) {
    static const char *const folders[] = {"assets", "../share/keel/assets", "../../share/keel/assets"};
    char *real = platform_real_path(binary);
    char *path = NULL;
    for (size_t i = 0; real && !path && i < COUNT_OF(folders); i++) {
        path = text_format("%.*s%s/%s", (int)(path_name(real) - real), real, folders[i], name);
        if (path && !platform_is_file(path)) {
            free(path);
            path = NULL;
        }
    }
    free(real);
    return path;
}

char *platform_asset_path(const char *name) {
    const char *folder = variable("KEEL_ASSETS");
    if (folder) {
        return text_format("%s/%s", folder, name);
    }
    static const char in_this_library = 0;
    Dl_info library;
    char *path = asset_near("/proc/self/exe", name);
    if (!path && dladdr(&in_this_library, &library)) {
        path = asset_near(library.dli_fname, name);
    }
    if (!path) {
        error_set("cannot find the asset %s: set KEEL_ASSETS to Keel's assets folder", name);
    }
    return path;
}

// Some of these folders may be outside the installation, so a helper must have the same owner as the binary.
static char *helper_near(const char *binary, const char *name) {
    static const char *const folders[] = {".", "libexec/keel", "../libexec/keel", "../../libexec/keel"};
    char *real = platform_real_path(binary);
    char *path = NULL;
    struct stat own, found;
    for (size_t i = 0; real && !path && i < COUNT_OF(folders) && stat(real, &own) == 0; i++) {
        path = text_format("%.*s%s/%s", (int)(path_name(real) - real), real, folders[i], name);
        if (path && (lstat(path, &found) != 0 || found.st_uid != own.st_uid || access(path, X_OK) != 0)) {
            free(path);
            path = NULL;
        }
    }
    free(real);
    return path;
}

const char *platform_own_library(void) {
    static const char in_this_binary = 0;
    Dl_info symbol;
    struct link_map *binary = NULL;
    // The loader has a name for each library, and none for the executable.
    bool is_library = dladdr1(&in_this_binary, &symbol, (void **)&binary, RTLD_DL_LINKMAP) && binary->l_name[0];
    return is_library ? binary->l_name : NULL;
}

char *platform_helper_path(const char *name) {
    const char *library = platform_own_library();
    return helper_near(library ? library : "/proc/self/exe", name);
}

bool keel_asset_path(const char *name, char *path, uint32_t room) {
    if (!name || !path) {
        return FAIL("keel_asset_path: the name and the path must not be NULL");
    }
    char *found = platform_asset_path(name);
    bool ok = found && ((size_t)snprintf(path, room, "%s", found) < room ||
                        FAIL("keel_asset_path: %s does not fit in %u bytes", found, room));
    free(found);
    return ok;
}

#define _GNU_SOURCE // NOLINT(bugprone-reserved-identifier): dladdr needs it
#include "platform/platform.h"

#include "base/hash.h"
#include "base/memory.h"
#include "base/path.h"

#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <link.h>
#include <malloc.h>
#include <poll.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/wait.h>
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
    setenv(name, value, 0);
}

// The notes of a program or library hold its build id.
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

char *platform_temporary_name(const char *path) {
    static atomic_uint serial;
    return text_format("%s.%ld-%u.tmp", path, (long)getpid(), atomic_fetch_add(&serial, 1));
}

static const char *variable(const char *name) {
    const char *value = getenv(name);
    return value && value[0] ? value : NULL;
}

char *platform_cache_folder(const char *kind) {
    static const char *const roots[][2] = {{"KEEL_CACHE", ""}, {"XDG_CACHE_HOME", "/keel"}, {"HOME", "/.cache/keel"}};
    for (size_t i = 0; i < COUNT_OF(roots); i++) {
        const char *root = variable(roots[i][0]);
        if (root) {
            char *folder = text_format("%s%s/%s", root, roots[i][1], kind);
            if (folder && platform_make_folder(folder)) {
                return folder;
            }
            free(folder);
            return NULL;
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

// What a child sends ahead of its result, or of its error's text.
typedef struct ChildReply {
    size_t size, succeeded;
} ChildReply;

enum { REPLY_FILE = 3, CHILD_MEMORY_GIB = 4 };

static void child_limit_memory(void) {
    FILE *usage = fopen("/proc/self/statm", "r");
    unsigned long pages;
    struct rlimit limit;
    if (usage && fscanf(usage, "%lu", &pages) == 1 && getrlimit(RLIMIT_AS, &limit) == 0) {
        rlim_t inherited = pages * (rlim_t)sysconf(_SC_PAGESIZE);
        limit.rlim_cur = MIN(limit.rlim_cur, inherited + ((rlim_t)CHILD_MEMORY_GIB << 30));
        setrlimit(RLIMIT_AS, &limit);
    }
    if (usage) {
        fclose(usage);
    }
}

// The caller's crash handlers, files and terminal are not the child's to use.
static void child_detach(int reply_file, unsigned seconds) {
    for (int number = 1; number < NSIG; number++) {
        signal(number, SIG_DFL);
    }
    sigset_t none;
    sigemptyset(&none);
    sigprocmask(SIG_SETMASK, &none, NULL);
    alarm(seconds + 1); // in case the parent dies first
    setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
    dup2(reply_file, REPLY_FILE);
    int nowhere = open("/dev/null", O_RDWR);
    for (int file = 0; file < REPLY_FILE; file++) {
        dup2(nowhere, file);
    }
    close_range(REPLY_FILE + 1, ~0U, 0);
    child_limit_memory();
}

static void child_send(const void *data, size_t size) {
    for (size_t sent = 0; sent < size;) {
        ssize_t count = write(REPLY_FILE, (const char *)data + sent, size - sent);
        if (count < 0 && errno != EINTR) {
            _exit(EXIT_FAILURE);
        }
        sent += (size_t)MAX(count, 0);
    }
}

static _Noreturn void child_run(IsolatedJob *job, void *user) {
    size_t size = 0;
    const char *result = job(user, &size);
    ChildReply reply = {result ? size : strlen(keel_last_error()), result != NULL};
    child_send(&reply, sizeof reply);
    child_send(result ? result : keel_last_error(), reply.size);
    _exit(EXIT_SUCCESS);
}

static bool child_receive(int file, void *data, size_t size, double deadline) {
    for (size_t received = 0; received < size;) {
        if (platform_now() >= deadline) {
            return false;
        }
        if (poll(&(struct pollfd){.fd = file, .events = POLLIN}, 1, 100) <= 0) {
            continue;
        }
        ssize_t count = read(file, (char *)data + received, size - received);
        if (count == 0 || (count < 0 && errno != EINTR)) {
            return false;
        }
        received += (size_t)MAX(count, 0);
    }
    return true;
}

// Judges by the reply, since a caller that ignores SIGCHLD or reaps every child leaves no status to wait for.
static char *child_collect(const char *name, pid_t child, int file, unsigned seconds, size_t *size) {
    double deadline = platform_now() + seconds;
    ChildReply reply = {0};
    char *bytes = child_receive(file, &reply, sizeof reply, deadline) ? allocate(reply.size + 1, 1) : NULL;
    bool whole = bytes && child_receive(file, bytes, reply.size, deadline);
    bool late = !whole && platform_now() >= deadline;
    close(file);
    if (late) {
        kill(child, SIGKILL);
    }
    int status = 0;
    while (waitpid(child, &status, 0) < 0 && errno == EINTR) {
    }
    if (whole && reply.succeeded) {
        *size = reply.size;
        return bytes;
    }
    if (whole) {
        error_set("%s", bytes);
    } else if (late) {
        error_set("%s did not finish within %u s", name, seconds);
    } else {
        error_set("%s crashed (%s)", name, WIFSIGNALED(status) ? strsignal(WTERMSIG(status)) : "it gave no result");
    }
    free(bytes);
    return NULL;
}

char *platform_run_isolated(const char *name, IsolatedJob *job, void *user, unsigned seconds, size_t *size) {
    int ends[2];
    if (pipe2(ends, O_CLOEXEC) != 0) {
        error_set("cannot start %s: %s", name, strerror(errno));
        return NULL;
    }
    pid_t child = fork();
    if (child == 0) {
        child_detach(ends[1], seconds);
        child_run(job, user);
    }
    if (child < 0) {
        error_set("cannot start %s: %s", name, strerror(errno));
        close(ends[0]);
    }
    close(ends[1]);
    return child < 0 ? NULL : child_collect(name, child, ends[0], seconds, size);
}

#define _GNU_SOURCE // NOLINT(bugprone-reserved-identifier): nftw needs it
#include "platform/leftovers.h"

#include "base/ascii.h"
#include "base/hash.h"
#include "base/path.h"
#include "base/text_list.h"
#include "platform/platform.h"

#include <dirent.h>
#include <errno.h>
#include <ftw.h>
#include <inttypes.h>
#include <limits.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdio.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

#define HIDDEN_PREFIX ".keel-"

// A process id means something only on one machine, and in one container on it.
static uint32_t machine_id(void) {
    char name[256] = "";
    struct stat space = {0};
    gethostname(name, sizeof name - 1);
    stat("/proc/self/ns/pid", &space);
    return (uint32_t)HASH_VALUE(hash_text(HASH_START, name), space.st_ino);
}

// The time tells this process from a killed one that had its id.
char *hidden_name(const char *beside, const char *extension) {
    static atomic_uint serial;
    return text_format("%.*s" HIDDEN_PREFIX "%08" PRIx32 "-%ld-%llx-%u.%s", (int)(path_name(beside) - beside), beside,
                       machine_id(), (long)getpid(), (unsigned long long)time(NULL), atomic_fetch_add(&serial, 1),
                       extension);
}

static bool is_abandoned(const char *name) {
    char *end = NULL;
    if (!starts_with(name, HIDDEN_PREFIX) || strtoul(name + strlen(HIDDEN_PREFIX), &end, 16) != machine_id() ||
        *end != '-') {
        return false;
    }
    long owner = strtol(end + 1, NULL, 10);
    return owner > 0 && owner <= INT_MAX && kill((pid_t)owner, 0) != 0 && errno == ESRCH;
}

char *link_text(const char *path) {
    char text[PATH_MAX];
    ssize_t length = readlink(path, text, sizeof text);
    return length > 0 ? text_format("%.*s", (int)length, text) : NULL;
}

const char *switch_in(const char *text) {
    const char *name = text ? strstr(text, ".switch/now/") : NULL;
    while (name && name > text && name[-1] != '/') {
        name--;
    }
    return name && starts_with(name, HIDDEN_PREFIX) ? name : NULL;
}

// A link that leads nowhere stands for a file that did not exist.
static bool settle(const char *path) {
    char *real = realpath(path, NULL);
    bool ok = real ? starts_with(path_name(real), HIDDEN_PREFIX) && rename(real, path) == 0
                   : errno == ENOENT && unlink(path) == 0;
    free(real);
    return ok;
}

bool leftover_recover(const char *path) {
    char *text = link_text(path);
    const char *name = switch_in(text);
    bool ok = !name || !is_abandoned(name) || settle(path);
    free(text);
    return ok;
}

static int is_child(const struct dirent *entry) {
    return strcmp(entry->d_name, ".") != 0 && strcmp(entry->d_name, "..") != 0;
}

static void list_folder(const char *path, TextList *paths) {
    struct dirent **entries = NULL;
    for (int i = 0, count = scandir(path, &entries, is_child, NULL); i < count; i++) {
        text_list_take(paths, text_format("%s/%s", path, entries[i]->d_name));
        free(entries[i]);
    }
    free(entries);
}

static int remove_entry(const char *path, const struct stat *status, int type, struct FTW *place) {
    (void)status, (void)type, (void)place;
    remove(path);
    return 0;
}

void remove_tree(const char *path) {
    enum { OPEN_FOLDERS = 4 };
    nftw(path, remove_entry, OPEN_FOLDERS, FTW_DEPTH | FTW_PHYS);
}

// Whether it is a switch that still leads to a file, which a link in another folder may need.
static bool is_switch_in_use(const char *path) {
    char *now = text_format("%s/now", path);
    TextList links = {0};
    bool is_used = !now;
    if (now) {
        list_folder(now, &links);
    }
    for (uint32_t i = 0; !is_used && i < links.count; i++) {
        is_used = platform_is_file(links.items[i]);
    }
    text_list_free(&links);
    free(now);
    return is_used;
}

void leftovers_sweep(const char *folder) {
    TextList paths = {0};
    list_folder(folder, &paths);
    // The owners are judged first, since one that dies later may have links that were passed over.
    TextList abandoned = {0};
    for (uint32_t i = 0; i < paths.count; i++) {
        if (is_abandoned(path_name(paths.items[i]))) {
            text_list_take(&abandoned, text_copy(paths.items[i]));
        }
    }
    bool is_settled = true;
    for (uint32_t i = 0; abandoned.count && i < paths.count; i++) {
        is_settled &= starts_with(path_name(paths.items[i]), HIDDEN_PREFIX) || leftover_recover(paths.items[i]);
    }
    for (uint32_t i = 0; is_settled && i < abandoned.count; i++) {
        unlink(abandoned.items[i]);
    }
    for (uint32_t i = 0; is_settled && i < abandoned.count; i++) {
        if (ends_with(abandoned.items[i], ".switch") && !is_switch_in_use(abandoned.items[i])) {
            remove_tree(abandoned.items[i]);
        }
    }
    text_list_free(&abandoned);
    text_list_free(&paths);
}

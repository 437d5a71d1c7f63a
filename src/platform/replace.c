// One file is replaced by a rename. Several cannot be renamed at once, so they change together through a switch:
//
//     walk.png -> .keel-OWNER-7.switch/now/3       each target becomes a link, still to its old contents
//     .keel-OWNER-7.switch/now -> old, then new    this one rename commits the whole set
//     .keel-OWNER-7.switch/new/3 -> a draft        and old/3 -> a hard link of the old file
//
// Each link is then settled: the file that it leads to is renamed over it. That never changes what a reader sees, so a
// later process can finish the job for one that was killed.
#define _GNU_SOURCE // NOLINT(bugprone-reserved-identifier): syncfs needs it
#include "platform/replace.h"

#include "base/path.h"
#include "base/text_list.h"
#include "platform/folder.h"
#include "platform/leftovers.h"
#include "platform/platform.h"

#include <errno.h>
#include <fcntl.h>
#include <linux/magic.h>
#include <sys/stat.h>
#include <sys/vfs.h>
#include <unistd.h>

enum { MAX_LINKS = 40 };

static bool cannot_write(const char *path) {
    return FAIL("%s: cannot write it: %s", path, strerror(errno));
}

// Those in /proc stand for open files, as /dev/stdout does, and a rename would leave their owners with the old file.
static bool is_in_proc(const char *path) {
    char *folder = path_beside(path, ".");
    struct statfs system;
    bool is_in = folder && statfs(folder, &system) == 0 && system.f_type == PROC_SUPER_MAGIC;
    free(folder);
    return is_in;
}

// Unlike realpath, this also follows a link to a file that is yet to be made.
static char *follow_links(const char *path) {
    char *at = text_copy(path);
    for (int i = 0; at && i < MAX_LINKS && !is_in_proc(at); i++) {
        char *text = link_text(at);
        if (!text || switch_in(text)) {
            free(text);
            break;
        }
        char *next = path_beside(at, text);
        free(text);
        free(at);
        at = next;
    }
    return at;
}

bool draft_find_target(const char *path, char **target) {
    *target = NULL;
    struct stat status;
    bool exists = stat(path, &status) == 0;
    if (exists ? S_ISDIR(status.st_mode) : errno != ENOENT || !*path) {
        errno = exists ? EISDIR : errno;
        return cannot_write(path);
    }
    if (exists && !S_ISREG(status.st_mode)) {
        return true;
    }
    char *end = follow_links(path);
    bool ok = end && (is_in_proc(end) || (*target = path_relative(NULL, end)) || cannot_write(path));
    free(end);
    return ok;
}

// A rename would replace a file that its owner has made read-only.
static bool check_writable(const char *path) {
    return faccessat(AT_FDCWD, path, W_OK, AT_EACCESS) == 0 || errno == ENOENT || cannot_write(path);
}

bool draft_check(const char *path) {
    char *target = NULL;
    bool ok = draft_find_target(path, &target) && check_writable(path);
    char *probe = ok && target ? hidden_name(target, "new") : NULL;
    if (probe) {
        int file = open(probe, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600);
        ok = (file >= 0 && close(file) == 0 && unlink(probe) == 0) || cannot_write(path);
    }
    free(probe);
    free(target);
    return ok;
}

// Opening standard output again would give a second position in it, and each writer would overwrite the other.
static int open_stream(const char *path) {
    struct stat named, out;
    bool is_stdout = stat(path, &named) == 0 && fstat(STDOUT_FILENO, &out) == 0 && named.st_dev == out.st_dev &&
                     named.st_ino == out.st_ino;
    return is_stdout ? fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, 0) : open(path, O_WRONLY | O_APPEND | O_CLOEXEC);
}

// It takes the old file's owner and permissions, as far as this user and this file system allow.
static int open_hidden(const Draft *draft) {
    struct stat old;
    bool exists = stat(draft->target, &old) == 0;
    int file = open(draft->hidden, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, exists ? 0600 : 0666);
    if (file >= 0 && exists) {
        (void)!(fchown(file, old.st_uid, old.st_gid) == 0 || fchown(file, (uid_t)-1, old.st_gid) == 0);
        (void)fchmod(file, old.st_mode & 0777);
    }
    return file;
}

bool draft_open(Draft *draft, const char *path) {
    *draft = (Draft){.path = text_copy(path)};
    if (!draft->path || !draft_find_target(path, &draft->target) || !check_writable(path) ||
        (draft->target && !(draft->hidden = hidden_name(draft->target, "new")))) {
        return false;
    }
    int file = draft->target ? open_hidden(draft) : open_stream(path);
    draft->file = file >= 0 ? fdopen(file, "wb") : NULL;
    bool ok = draft->file || cannot_write(path);
    if (!ok && file >= 0) {
        close(file);
    }
    return ok;
}

// Some file systems cannot sync, and say so with EINVAL.
static bool sync_file(int file) {
    return fsync(file) == 0 || errno == EINVAL;
}

bool draft_close(Draft *draft, bool syncs) {
    FILE *file = draft->file;
    draft->file = NULL;
    bool ok = (fflush(file) == 0 && !ferror(file) && (!syncs || !draft->target || sync_file(fileno(file)))) ||
              cannot_write(draft->path);
    return (fclose(file) == 0 || (ok && cannot_write(draft->path))) && ok;
}

bool drafts_sync(const Draft *drafts, size_t count) {
    struct stat status;
    dev_t synced = 0;
    bool ok = true;
    for (const Draft *draft = drafts; ok && draft < drafts + count; draft++) {
        if (draft->hidden && stat(draft->hidden, &status) == 0 && status.st_dev != synced) {
            int file = open(draft->hidden, O_WRONLY | O_CLOEXEC);
            ok = (file >= 0 && syncfs(file) == 0) || cannot_write(draft->path);
            if (file >= 0) {
                close(file);
            }
            synced = status.st_dev;
        }
    }
    return ok;
}

void draft_free(Draft *draft) {
    if (draft->file) {
        fclose(draft->file);
    }
    if (draft->hidden) {
        unlink(draft->hidden);
    }
    free(draft->path);
    free(draft->target);
    free(draft->hidden);
    *draft = (Draft){0};
}

// ---- Committing ----

typedef struct Member {
    Draft *draft;
    char *old;      // a hard link of the old file, or NULL
    bool is_linked; // the target leads through the switch
} Member;

typedef struct Commit {
    Member *members;
    size_t count;
    bool syncs;
    TextList folders; // those of the targets
    char *folder;     // the switch, or NULL
} Commit;

// A folder that may be written but not read cannot be opened, and so cannot be synced.
static bool sync_folder(const Commit *commit, const char *path) {
    int folder = commit->syncs ? open(path, O_RDONLY | O_DIRECTORY | O_CLOEXEC) : -1;
    bool ok = folder < 0 || sync_file(folder);
    if (folder >= 0) {
        close(folder);
    }
    return ok;
}

static bool sync_folders(const Commit *commit) {
    bool ok = true;
    for (uint32_t i = 0; ok && i < commit->folders.count; i++) {
        ok = sync_folder(commit, commit->folders.items[i]);
    }
    return ok;
}

// Puts a link in a path's place in one step.
static bool replace_with_link(const char *path, const char *text) {
    char *link = hidden_name(path, "link");
    bool is_made = link && symlink(text, link) == 0, ok = is_made && rename(link, path) == 0;
    int error = errno;
    if (is_made && !ok) {
        unlink(link);
    }
    free(link);
    errno = error;
    return ok;
}

// Links are relative, so that they survive if the folder is moved before they are settled.
static bool make_side(const Commit *commit, bool is_new) {
    char *side = text_format("%s/%s", commit->folder, is_new ? "new" : "old");
    bool ok = side && mkdir(side, 0777) == 0;
    for (size_t i = 0; ok && i < commit->count; i++) {
        const char *file = is_new ? commit->members[i].draft->hidden : commit->members[i].old;
        char *link = text_format("%s/%zu", side, i), *text = link && file ? path_relative(link, file) : NULL;
        ok = !file || (text && symlink(text, link) == 0);
        free(text);
        free(link);
    }
    ok = ok && sync_folder(commit, side);
    free(side);
    return ok;
}

static bool keep_old(Member *member) {
    const char *target = member->draft->target;
    return !platform_is_file(target) || ((member->old = hidden_name(target, "old")) &&
                                         linkat(AT_FDCWD, target, AT_FDCWD, member->old, AT_SYMLINK_FOLLOW) == 0);
}

static bool link_target(const Commit *commit, size_t index) {
    Member *member = &commit->members[index];
    char *way = path_relative(member->draft->target, commit->folder);
    char *text = way ? text_format("%s/now/%zu", way, index) : NULL;
    member->is_linked = text && replace_with_link(member->draft->target, text);
    free(text);
    free(way);
    return member->is_linked;
}

// Returns whether readers now see the new files, with errno set if not.
static bool switch_to_new(Commit *commit) {
    commit->folder = hidden_name(commit->members[0].draft->target, "switch");
    char *now = commit->folder ? text_format("%s/now", commit->folder) : NULL;
    bool ok = now && mkdir(commit->folder, 0777) == 0;
    for (size_t i = 0; ok && i < commit->count; i++) {
        ok = keep_old(&commit->members[i]);
    }
    ok = ok && make_side(commit, false) && make_side(commit, true) && symlink("old", now) == 0 &&
         sync_folder(commit, commit->folder) && sync_folders(commit);
    for (size_t i = 0; ok && i < commit->count; i++) {
        ok = link_target(commit, i);
    }
    ok = ok && sync_folders(commit) && replace_with_link(now, "new");
    free(now);
    return ok;
}

static void forget(char **path) {
    free(*path);
    *path = NULL;
}

// Leaves plain files, old or new. A link that cannot be settled still gives the right contents, so what it leads
// through is kept for a later sweep.
static bool take_down_switch(Commit *commit, bool is_new) {
    bool is_settled = !is_new || sync_folder(commit, commit->folder);
    for (Member *member = commit->members; member < commit->members + commit->count; member++) {
        Draft *draft = member->draft;
        const char *file = is_new ? draft->hidden : member->old;
        if (member->is_linked) {
            is_settled = is_settled && (file ? rename(file, draft->target) : unlink(draft->target)) == 0;
            forget(is_new || !is_settled ? &draft->hidden : &member->old);
        }
    }
    is_settled = is_settled && sync_folders(commit);
    for (Member *member = commit->members; member < commit->members + commit->count; member++) {
        if (is_settled && member->old) {
            unlink(member->old);
        }
        forget(&member->old);
    }
    if (is_settled && commit->folder) {
        remove_tree(commit->folder);
    }
    return is_settled;
}

static bool rename_each(const Commit *commit) {
    for (size_t i = 0; i < commit->count; i++) {
        Draft *draft = commit->members[i].draft;
        if (rename(draft->hidden, draft->target) != 0) {
            return cannot_write(draft->path);
        }
        forget(&draft->hidden);
    }
    return sync_folders(commit) ||
           FAIL("%s: it was written, but may not be on the disk: %s", commit->members[0].draft->path, strerror(errno));
}

static bool replace_together(Commit *commit) {
    const char *path = commit->members[0].draft->path;
    bool is_new = switch_to_new(commit);
    int error = errno;
    bool is_settled = take_down_switch(commit, is_new);
    if (is_new) {
        return is_settled || FAIL("%s: it was written, but may not be on the disk: %s", path, strerror(errno));
    }
    // FAT and some network file systems have no links. The drafts are whole, so only a kill can now split the set.
    bool has_no_links = error == EPERM || error == EOPNOTSUPP || error == ENOSYS;
    errno = error;
    return is_settled && has_no_links ? rename_each(commit) : cannot_write(path);
}

bool drafts_commit(Draft *drafts, size_t count, bool syncs) {
    Commit commit = {NEW(Member, count), .syncs = syncs};
    bool ok = commit.members != NULL;
    for (Draft *draft = drafts; ok && draft < drafts + count; draft++) {
        if (draft->target) {
            commit.members[commit.count++].draft = draft;
            char *folder = path_beside(draft->target, ".");
            ok = folder && text_list_add(&commit.folders, folder);
            free(folder);
        }
    }
    // A switch is in its set's first folder, and can go only after the links in the others.
    for (uint32_t i = commit.folders.count; ok && i-- > 0;) {
        leftovers_sweep(commit.folders.items[i]);
    }
    ok = ok && (commit.count == 0 || (commit.count == 1 ? rename_each(&commit) : replace_together(&commit)));
    text_list_free(&commit.folders);
    free(commit.members);
    free(commit.folder);
    return ok;
}

#include "io/output.h"

#include "base/ascii.h"
#include "base/text_list.h"
#include "io/file.h"
#include "io/inputs.h"
#include "io/png_seal.h"
#include "platform/folder.h"
#include "platform/interrupts.h"
#include "platform/platform.h"
#include "platform/replace.h"

#include <stdatomic.h>

// Syncing a file takes milliseconds, so the rest of a larger set are synced together.
enum { SYNCED_SINGLY = 32 };

typedef struct OutputSet {
    bool is_open;
    ARRAY(Draft) drafts;
    TextList folders; // those that were made for it, parents first
} OutputSet;

static _Thread_local OutputSet set;
static atomic_bool forced;

// How each kind of output starts, and what any other file is.
static const struct {
    const char *start, *otherwise;
} KINDS[] = {[OUTPUT_SAVE] = {"KEELSAVE", "is not a save"},
             [OUTPUT_RECORDING] = {"KEELPLAY", "is not a recording"},
             [OUTPUT_TRACE] = {"{\"tick\":", "is not a trace"},
             [OUTPUT_PICTURE] = {"\x89PNG\r\n", "is not a screenshot"}};

static bool is_of_kind(const char *path, OutputKind kind) {
    char start[16] = "";
    return kind != OUTPUT_CHECKED && file_peek_start(path, start, sizeof start - 1) &&
           starts_with(start, KINDS[kind].start);
}

void output_set_forced(bool is_forced) {
    forced = is_forced;
}

bool output_allow_edited(const char *path, const char *reason) {
    return forced || FAIL("%s: it %s, so it is not written over; remove it, choose another name, or give keel --force",
                          path, reason);
}

bool output_check_kind(const char *path, OutputKind kind) {
    bool is_same_kind = is_of_kind(path, kind);
    // A game restores from a slot and then saves to it, or shows its last recording and then makes the next.
    bool is_renewed = is_same_kind && (kind == OUTPUT_SAVE || kind == OUTPUT_RECORDING);
    if (!is_renewed && inputs_have(path)) {
        return FAIL("%s: it is an input, so it is not written over", path);
    }
    if (kind == OUTPUT_CHECKED || platform_file_size(path) == 0 || (is_same_kind && kind != OUTPUT_PICTURE)) {
        return true;
    }
    if (is_same_kind) {
        return png_file_is_sealed(path, SCREENSHOT_NOTE) ||
               output_allow_edited(path, "is a picture that was edited, or that has no seal of a screenshot");
    }
    // With no target it is an open stream, such as /dev/stdout, and the shell has chosen its file.
    char *target = NULL;
    bool ok = draft_find_target(path, &target) && (!target || output_allow_edited(path, KINDS[kind].otherwise));
    free(target);
    return ok;
}

static bool check_differ(const char *a, const char *b) {
    char *first = NULL, *second = NULL;
    bool ok = draft_find_target(a, &first) && draft_find_target(b, &second) &&
              (!first || !second || (strcmp(first, second) != 0 && !path_is_same(first, second)) ||
               FAIL("%s: two outputs would be written to it; give each a file of its own", b));
    free(first);
    free(second);
    return ok;
}

bool output_check(const Output *outputs, size_t count) {
    bool ok = true;
    for (const Output *output = outputs; ok && output < outputs + count; output++) {
        ok = !output->path || (output_check_kind(output->path, output->kind) && draft_check(output->path));
        for (const Output *other = outputs; ok && output->path && other < output; other++) {
            ok = !other->path || check_differ(other->path, output->path);
        }
    }
    return ok;
}

void output_begin(void) {
    set.is_open = true;
}

static bool commit(void) {
    bool ok = true;
    for (Draft *draft = set.drafts.items; ok && draft < set.drafts.items + set.drafts.count; draft++) {
        ok = !draft->file || draft_close(draft, true);
    }
    ok = ok && (set.drafts.count <= SYNCED_SINGLY || drafts_sync(set.drafts.items, set.drafts.count));
    for (uint32_t i = 0; ok && i < set.folders.count; i++) {
        folder_sync_parent(set.folders.items[i]);
    }
    // A signal would leave the set whole too, but as links.
    bool defers = set.drafts.count > 1;
    if (defers) {
        interrupts_defer();
    }
    ok = ok && drafts_commit(set.drafts.items, set.drafts.count, true);
    if (defers) {
        interrupts_resume();
    }
    return ok;
}

bool output_end(bool keeps) {
    bool ok = keeps && (set.drafts.count == 0 || commit());
    for (uint32_t i = 0; i < set.drafts.count; i++) {
        draft_free(&set.drafts.items[i]);
    }
    for (uint32_t i = set.folders.count; !ok && i-- > 0;) {
        remove(set.folders.items[i]);
    }
    free(set.drafts.items);
    text_list_free(&set.folders);
    set = (OutputSet){0};
    return ok;
}

FILE *output_open(const char *path, OutputKind kind) {
    Draft draft = {0};
    bool ok = output_check_kind(path, kind) && draft_open(&draft, path);
    for (uint32_t i = 0; ok && draft.target && i < set.drafts.count; i++) {
        const Draft *other = &set.drafts.items[i];
        ok = !other->target || strcmp(other->target, draft.target) != 0 || check_differ(other->path, path);
    }
    if (!ok || !ARRAY_PUSH(set.drafts, draft)) {
        draft_free(&draft);
        return NULL;
    }
    return draft.file;
}

bool output_write(const char *path, OutputKind kind, const void *data, size_t size) {
    FILE *file = output_open(path, kind);
    if (file) {
        fwrite(data, 1, size, file);
    }
    bool ok = file && draft_close(&set.drafts.items[set.drafts.count - 1], set.drafts.count <= SYNCED_SINGLY);
    if (file && !ok) {
        draft_free(&set.drafts.items[--set.drafts.count]);
    }
    return set.is_open ? ok : output_end(ok);
}

bool output_make_folders(const char *path) {
    bool ok = true;
    for (const char *slash = path; ok && *slash && (slash = strchr(slash + 1, '/'));) {
        char *folder = text_format("%.*s", (int)(slash - path), path);
        ok = folder &&
             (folder_exists(folder) || (platform_make_folder(folder) && (!set.is_open || !folder_exists(folder) ||
                                                                         text_list_add(&set.folders, folder))));
        free(folder);
    }
    return ok;
}

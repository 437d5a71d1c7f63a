// The clock, memory pages, the environment, files and child processes. Returned paths are the caller's to free.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

// Seconds on a clock that never goes back.
double platform_now(void);
void platform_sleep(double seconds);

// Zeroed memory straight from the system, in huge pages if it has them. NULL if there is none; that sets no error.
void *platform_huge_pages(size_t size);
void platform_free_pages(void *pages);
// Sets an environment variable unless it is set, or the process has started a thread, which might be reading them.
void platform_default_variable(const char *name, const char *value);

// A hash of the id that the linker gave the running code.
uint64_t platform_build_id(void);

bool platform_is_file(const char *path);
// 0 for anything but a plain file.
uint64_t platform_file_size(const char *path);
// Whether the path exists as something other than a plain file: a link, a device, a pipe or a folder.
bool platform_is_special_file(const char *path);
// A number that changes when the file is saved, replaced, removed or made.
uint64_t platform_file_stamp(const char *path);
// A number that is the same for every path, link and hard link of a plain file, and 0 for anything else.
uint64_t platform_file_identity(const char *path);
// The absolute path with links resolved. NULL, with errno set but not the last error, if nothing is there.
char *platform_real_path(const char *path);
// Makes the folder and its parents.
bool platform_make_folder(const char *path);

// A cache entry in the folder `kind`, which is made under KEEL_CACHE or the user's cache folder. NULL with neither.
char *platform_cache_path(const char *kind, uint64_t key, const char *extension);
// The path of a shipped asset such as "scenes/demo.json": under KEEL_ASSETS, else found from the running code.
char *platform_asset_path(const char *name);

// A helper is a program of Keel's that does one job. Unlike a fork, it inherits no lock that another thread held.
typedef struct HelperCall {
    const char *program; // NULL starts the library or executable that holds this code, whose main must serve
    const char *argument;
    const char *input;
    size_t input_size;
} HelperCall;

// The path of the shared library that holds this code, or NULL in an executable.
const char *platform_own_library(void);
// Finds a helper from the running code, beside it or in libexec/keel. NULL if there is none; that sets no error.
char *platform_helper_path(const char *name);
// Runs the job in a silent child process, so that a crash, a hang or a runaway allocation is only an error, which calls
// it `name`. Returns the result's bytes, or NULL.
char *platform_run_helper(const char *name, const HelperCall *call, unsigned seconds, size_t *size);
// For a job that finds more work than its input showed. Outside a helper it does nothing.
void platform_helper_add_time(double seconds);
// A zero byte follows the input, which the job may change.
typedef char *HelperJob(const char *argument, char *input, size_t input_size, size_t *size);
// For a helper's main: runs the job, replies and exits. It returns only if platform_run_helper was not the caller.
void platform_serve(int argc, char **argv, HelperJob *job);

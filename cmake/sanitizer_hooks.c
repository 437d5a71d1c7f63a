// Linked into every sanitized program, so that the drivers' own habits are not reported as Keel's faults.
#include <dlfcn.h>

#define EXPORTED __attribute__((visibility("default")))

// NOLINTBEGIN(bugprone-reserved-identifier)
EXPORTED const char *__lsan_default_suppressions(void);
EXPORTED const char *__tsan_default_options(void);

// PoCL's compiler keeps what it allocates. Keel is C, so nothing from C++'s allocator is its own.
const char *__lsan_default_suppressions(void) {
    return "leak:libstdc++\nleak:libLLVM\nleak:libclang-cpp\n";
}

// The drivers' threads synchronise in ways that the sanitizer cannot see.
const char *__tsan_default_options(void) {
    return "ignore_noninstrumented_modules=1:halt_on_error=1";
}
// NOLINTEND(bugprone-reserved-identifier)

// What an unloaded driver's globals pointed to would look leaked.
EXPORTED int dlclose(void *handle) {
    (void)handle;
    return 0;
}

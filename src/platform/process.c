// Runs a job in a child process.
#define _GNU_SOURCE // NOLINT(bugprone-reserved-identifier): close_range, dladdr, memfd_create and pipe2 need it
#include "base/memory.h"
#include "platform/platform.h"

#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <link.h>
#include <poll.h>
#include <signal.h>
#include <spawn.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

// What a child sends ahead of its result, or of its error's text. One that asks for more time is followed by another.
typedef struct ChildReply {
    size_t size, succeeded;
    double more_seconds;
} ChildReply;

enum { REPLY_FILE = 3, CHILD_MEMORY_GIB = 4 };

// A helper's first argument. Change it whenever the arguments or the reply change.
static const char SERVE[] = "--serve-2";

// Whether this executable's main calls platform_serve, so that it is safe to start it again.
static bool main_serves;
// In a helper, when its time is up. Elsewhere 0.
static double child_deadline;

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

// In case the parent dies first.
static void child_set_deadline(double deadline) {
    child_deadline = deadline;
    alarm((unsigned)MAX(deadline - platform_now(), 0) + 2);
}

void platform_helper_add_time(double seconds) {
    const ChildReply request = {.more_seconds = seconds};
    if (child_deadline > 0 && seconds > 0 && write(REPLY_FILE, &request, sizeof request) == sizeof request) {
        child_set_deadline(child_deadline + seconds);
    }
}

// The caller's crash handlers, files and terminal are not the child's to use.
static void child_detach(unsigned seconds) {
    for (int number = 1; number < NSIG; number++) {
        signal(number, SIG_DFL);
    }
    sigset_t none;
    sigemptyset(&none);
    sigprocmask(SIG_SETMASK, &none, NULL);
    child_set_deadline(platform_now() + seconds);
    setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
    int nowhere = open("/dev/null", O_RDWR);
    for (int file = 0; file < REPLY_FILE; file++) {
        dup2(nowhere, file);
    }
    close_range(REPLY_FILE + 1, ~0U, 0);
    child_limit_memory();
}

static _Noreturn void child_reply(const char *result, size_t size) {
    ChildReply reply = {result ? size : strlen(keel_last_error()), .succeeded = result != NULL};
    FILE *out = fdopen(REPLY_FILE, "wb");
    bool sent = out && fwrite(&reply, sizeof reply, 1, out) == 1 &&
                fwrite(result ? result : keel_last_error(), 1, reply.size, out) == reply.size && fclose(out) == 0;
    _exit(sent ? EXIT_SUCCESS : EXIT_FAILURE);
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
    double start = platform_now(), deadline = start + seconds;
    ChildReply reply = {0};
    bool has_reply;
    while ((has_reply = child_receive(file, &reply, sizeof reply, deadline)) && reply.more_seconds > 0) {
        deadline += reply.more_seconds;
    }
    char *bytes = has_reply ? allocate(reply.size + 1, 1) : NULL;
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
        error_set("%s did not finish within %.0f s", name, deadline - start);
    } else {
        error_set("%s crashed (%s)", name, WIFSIGNALED(status) ? strsignal(WTERMSIG(status)) : "it gave no result");
    }
    free(bytes);
    return NULL;
}

// A file in memory, which unlike a pipe can be filled before its reader starts. It ends with a zero byte.
static int input_file(const HelperCall *call) {
    int file = memfd_create("keel", MFD_CLOEXEC);
    bool ok = file >= 0 && ftruncate(file, (off_t)call->input_size + 1) == 0;
    for (size_t written = 0; ok && written < call->input_size;) {
        ssize_t count = write(file, call->input + written, call->input_size - written);
        ok = count > 0;
        written += (size_t)MAX(count, 0);
    }
    if (!ok && file >= 0) {
        close(file);
    }
    return ok ? file : -1;
}

// A library has an entry point too, and the dynamic loader runs it as it would a program.
static const char *own_program(void) {
    Dl_info loader;
    if (platform_own_library()) {
        // NOLINTNEXTLINE(performance-no-int-to-ptr): the loader gives addresses as numbers
        return dladdr((const void *)_r_debug.r_ldbase, &loader) ? loader.dli_fname : NULL;
    }
    return main_serves ? "/proc/self/exe" : NULL;
}

// Returns 0 or an error number.
static int spawn_helper(const HelperCall *call, unsigned seconds, int reply_file, pid_t *child) {
    const char *program = call->program ? call->program : own_program();
    const char *library = call->program ? NULL : platform_own_library();
    if (!program) {
        return ENOENT;
    }
    int input = input_file(call);
    if (input < 0) {
        return errno ? errno : EIO;
    }
    char limit[16];
    snprintf(limit, sizeof limit, "%u", seconds);
    char *const arguments[] = {
        (char *)program, (char *)(library ? library : program), (char *)SERVE, limit, (char *)call->argument, NULL};
    posix_spawn_file_actions_t actions;
    int error = posix_spawn_file_actions_init(&actions);
    if (!error) {
        // In a caller that has closed its standard files, the input may have the reply's number, but not the reverse.
        error = posix_spawn_file_actions_adddup2(&actions, input, STDIN_FILENO);
        error = error ? error : posix_spawn_file_actions_adddup2(&actions, reply_file, REPLY_FILE);
        error = error ? error : posix_spawn(child, program, &actions, NULL, arguments + !library, environ);
        posix_spawn_file_actions_destroy(&actions);
    }
    close(input);
    return error;
}

char *platform_run_helper(const char *name, const HelperCall *call, unsigned seconds, size_t *size) {
    const char *program = call->program ? call->program : "a helper process";
    int ends[2];
    if (pipe2(ends, O_CLOEXEC) != 0) {
        error_set("cannot start %s: %s", program, strerror(errno));
        return NULL;
    }
    pid_t child = 0;
    int error = spawn_helper(call, seconds, ends[1], &child);
    close(ends[1]);
    if (error) {
        error_set("cannot start %s: %s", program, strerror(error));
        close(ends[0]);
        return NULL;
    }
    return child_collect(name, child, ends[0], seconds, size);
}

void platform_serve(int argc, char **argv, HelperJob *job) {
    main_serves = true;
    struct stat input;
    if (argc != 4 || strcmp(argv[1], SERVE) != 0 || fstat(STDIN_FILENO, &input) != 0) {
        return;
    }
    char *bytes = mmap(NULL, (size_t)input.st_size, PROT_READ | PROT_WRITE, MAP_PRIVATE, STDIN_FILENO, 0);
    if (bytes != MAP_FAILED) {
        child_detach((unsigned)strtoul(argv[2], NULL, 10));
        size_t size = 0;
        const char *result = job(argv[3], bytes, (size_t)input.st_size - 1, &size);
        child_reply(result, size);
    }
}

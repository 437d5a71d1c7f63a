// Puts off SIGINT, SIGTERM and SIGHUP until files have been written. A signal that the program handles or ignores is
// left to it. Defer and resume on the main thread, in pairs, which may nest.
#pragma once

#include <stdbool.h>

// A second signal, a second or more after the first, still ends the process at once.
void interrupts_defer(void);
bool interrupt_is_pending(void);
// The outermost call lets a pending signal end the process.
void interrupts_resume(void);

// Makes a write past `ulimit -f` fail as on a full disk, instead of ending the process.
void interrupts_ignore_file_size_limit(void);

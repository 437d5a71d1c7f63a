// The program's peak resident memory. getrusage would also count what the process held before exec.
#pragma once

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

// 0 if the system does not say.
static inline double peak_megabytes(void) {
    FILE *status = fopen("/proc/self/status", "r");
    double kilobytes = 0;
    for (char line[256]; status && fgets(line, sizeof line, status);) {
        kilobytes = strncmp(line, "VmHWM:", 6) == 0 ? strtod(line + 6, NULL) : kilobytes;
    }
    if (status) {
        fclose(status);
    }
    return kilobytes / 1024;
}

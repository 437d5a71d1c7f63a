// Stands between the library and the OpenCL driver, by way of the linker's --wrap. It counts calls and objects, fails
// the test on a zero size or a refused argument, and can make one call fail.
#pragma once

#include <stdbool.h>
#include <stdint.h>

enum { MAX_CALL_SITES = 128 };

typedef struct CallSite {
    const void *address;
    const char *name;
} CallSite;

typedef struct Spy {
    uint32_t calls; // of functions that can fail
    uint32_t blocking_reads, source_builds, arguments_set;
    uint64_t bytes_written;
    int32_t live_objects;
    CallSite sites[MAX_CALL_SITES]; // each place that has called
    uint32_t site_count;

    // Set a kernel's name to count its launches, and the work-items of all of them.
    const char *watched;
    uint64_t watched_launches, watched_items;

    // These imitate other drivers.
    uint64_t max_buffer_size; // 0 keeps the device's
    bool withholds_parameters;

    // Set either: the call with this number fails, counting from 1, or the first one from this place.
    uint32_t doomed_call;
    const void *doomed_site;
    const char *failed; // the function that then did
} Spy;

extern Spy spy;

// One OpenCL device with one in-order queue.
//
// Errors are sticky: after one, every call on the device does nothing, and the next device_ok or blocking read reports
// it. So a run of launches and copies needs one check, at its end.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct Device Device;

typedef struct DeviceInfo {
    void *id; // a cl_device_id
    char name[256];
    char platform[128];
    char driver[128];
    const char *kind; // "GPU", "CPU" or "accelerator"
    uint32_t compute_units;
    uint64_t memory; // bytes
} DeviceInfo;

enum { MAX_DEVICES = 32 };

// Lists the devices and finds the one that `choice` picks (see DeviceOptions). If none, the error says what to install.
bool device_list(const char *choice, DeviceInfo infos[MAX_DEVICES], uint32_t *count, uint32_t *chosen);

// A field left at zero takes the named environment variable, or else the device's default.
typedef struct DeviceOptions {
    const char *choice;  // KEEL_DEVICE: an index, "gpu", "cpu" or part of a name
    uint32_t lanes;      // KEEL_LANES: 1 or 8
    uint32_t group_size; // KEEL_GROUP_SIZE: a power of two up to 256
    bool reuses_context; // takes over a closed device's context and built programs, and leaves its own
} DeviceOptions;

// The options may be NULL.
Device *device_open(const DeviceOptions *options);
void device_close(Device *device);
// Releases what closed devices have left for reuse.
void device_release_spares(void);

// Devices that this thread opens from now on use `owner`'s context, if they are the same hardware. NULL ends that.
void gl_interop_share_context(const Device *owner);
bool device_shares_gl_context(const Device *device);

const DeviceInfo *device_info(const Device *device);
// The SIMD width that kernels are built for.
uint32_t device_lanes(const Device *device);
// The SIMD width for programs that gain from 16-float registers (AVX-512). KEEL_WIDE_LANES overrides it.
uint32_t device_wide_lanes(const Device *device);
// Whether kernels are built with ON_CPU: for eight lanes on a CPU device.
bool device_is_cpu_shaped(const Device *device);
// Waits for everything queued, even after a failure: for profiling, and before freeing what a write still reads.
void device_finish(Device *device);
// False, with the last error set, if anything has failed.
bool device_ok(const Device *device);

typedef struct DeviceCounters {
    uint64_t blocking_reads, launches, allocations, bytes_sent, bytes_read;
    uint64_t programs; // compiled, or loaded from the cache
} DeviceCounters;

DeviceCounters device_counters(const Device *device);

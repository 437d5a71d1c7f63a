// One OpenCL device with one in-order queue.
//
// A failure sticks: after it, every call on the device does nothing, and the next device_ok or blocking read reports
// it. So a run of launches and copies needs one check, at its end.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct Device Device;

typedef struct DeviceInfo {
    char name[256];
    char platform[128];
    char driver[128];
    const char *kind; // "GPU", "CPU" or "accelerator"
    uint32_t compute_units;
    uint64_t memory; // bytes
} DeviceInfo;

enum { MAX_DEVICES = 32 };

// Lists the devices and finds the one that `choice` picks (see DeviceOptions). Fails, saying what to install, on none.
bool device_list(const char *choice, DeviceInfo infos[MAX_DEVICES], uint32_t *count, uint32_t *chosen);

// A zero takes the environment variable that is named, else the device's default.
typedef struct DeviceOptions {
    const char *choice;  // KEEL_DEVICE: an index, "gpu", "cpu" or part of a name
    uint32_t lanes;      // KEEL_LANES: 1 or 8
    uint32_t group_size; // KEEL_GROUP_SIZE: a power of two up to 256
} DeviceOptions;

// The options may be NULL.
Device *device_open(const DeviceOptions *options);
void device_close(Device *device);

const DeviceInfo *device_info(const Device *device);
uint32_t device_lanes(const Device *device);
// For a program that gains from registers of sixteen floats, where a CPU has them. KEEL_WIDE_LANES overrides it.
uint32_t device_wide_lanes(const Device *device);
// Whether kernels are built with ON_CPU: for eight lanes on a CPU device.
bool device_is_cpu_shaped(const Device *device);
// Waits for everything queued, even after a failure: for profiling, and before freeing what a write still reads.
void device_finish(Device *device);
// False, with the last error set, if anything has failed.
bool device_ok(const Device *device);

typedef struct DeviceCounters {
    uint64_t blocking_reads, launches, allocations, bytes_sent, bytes_read;
} DeviceCounters;

DeviceCounters device_counters(const Device *device);

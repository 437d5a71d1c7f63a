#include "compute/device_internal.h"
#include "compute/spare_context.h"

#include <stdio.h>
#include <string.h>

enum { MAX_GROUP_SIZE = 256, CPU_GROUP_SIZE = 16, GPU_GROUP_SIZE = 64 };
// PoCL compiles a kernel again once its grid reaches 65,535 items.
enum { CPU_MAX_GRID = 32768, GPU_MAX_GRID = 1 << 22 };
// Enough to share out uneven work. Each work-group and work-item costs a CPU some time of its own.
enum { GROUPS_PER_CORE = 32 };

static const char *status_meaning(cl_int status) {
    switch (status) {
    case CL_MEM_OBJECT_ALLOCATION_FAILURE:
    case CL_INVALID_BUFFER_SIZE:
        return "the device is out of memory";
    case CL_OUT_OF_HOST_MEMORY:
        return "the host is out of memory";
    case CL_OUT_OF_RESOURCES:
        return "the device is out of resources";
    case CL_DEVICE_NOT_AVAILABLE:
        return "the device is not available";
    default:
        return "try another device or a newer driver";
    }
}

void device_fail(Device *device) {
    if (!device->failed) {
        device->failed = true;
        snprintf(device->failure, sizeof device->failure, "%s", keel_last_error());
    }
}

bool device_check(Device *device, cl_int status, const char *call) {
    if (status != CL_SUCCESS) {
        error_set("OpenCL error %d from %s on %s: %s", status, call, device->info.name, status_meaning(status));
        device_fail(device);
    }
    return status == CL_SUCCESS;
}

bool device_ok(const Device *device) {
    return !device->failed || FAIL("%s", device->failure);
}

static uint32_t setting(uint32_t given, const char *variable, uint32_t fallback) {
    const char *text = getenv(variable);
    if (given || !text || !text[0]) {
        return given ? given : fallback;
    }
    char *end;
    unsigned long value = strtoul(text, &end, 10);
    return *end || value > UINT32_MAX ? 0 : (uint32_t)value;
}

bool device_is_cpu(const Device *device) {
    return strcmp(device->info.kind, "CPU") == 0;
}

static bool choose_wide_lanes(Device *device) {
    cl_uint native = 0;
    cl_int status = clGetDeviceInfo(device->id, CL_DEVICE_NATIVE_VECTOR_WIDTH_FLOAT, sizeof native, &native, NULL);
    uint32_t wide = setting(0, "KEEL_WIDE_LANES", native >= 16 ? 16 : 8);
    device->wide_lanes = device_is_cpu_shaped(device) ? wide : device->lanes;
    return device_check(device, status, "clGetDeviceInfo") &&
           (wide == 8 || wide == 16 || FAIL("KEEL_WIDE_LANES must be 8 or 16"));
}

static bool choose_work_sizes(Device *device, const DeviceOptions *options) {
    bool is_cpu = device_is_cpu(device);
    device->max_grid = is_cpu ? CPU_MAX_GRID : GPU_MAX_GRID;
    device->lanes = setting(options->lanes, "KEEL_LANES", is_cpu ? 8 : 1);
    if (device->lanes != 1 && device->lanes != 8) {
        return FAIL("KEEL_LANES must be 1 or 8");
    }
    uint32_t size = setting(options->group_size, "KEEL_GROUP_SIZE", is_cpu ? CPU_GROUP_SIZE : GPU_GROUP_SIZE);
    if (size == 0 || size > MAX_GROUP_SIZE || (size & (size - 1))) {
        return FAIL("KEEL_GROUP_SIZE must be a power of two from 1 to %d", MAX_GROUP_SIZE);
    }
    size_t limit = 1;
    cl_int status = clGetDeviceInfo(device->id, CL_DEVICE_MAX_WORK_GROUP_SIZE, sizeof limit, &limit, NULL);
    while (size > MAX(limit, 1)) {
        size /= 2;
    }
    device->group_size = size;
    if (device_is_cpu_shaped(device)) {
        device->max_grid = MIN(device->max_grid, GROUPS_PER_CORE * MAX(device->info.compute_units, 1) * size);
    }
    return device_check(device, status, "clGetDeviceInfo") && choose_wide_lanes(device);
}

static bool read_max_buffer_size(Device *device) {
    cl_int status = clGetDeviceInfo(device->id, CL_DEVICE_MAX_MEM_ALLOC_SIZE, sizeof device->max_buffer_size,
                                    &device->max_buffer_size, NULL);
    return device_check(device, status, "clGetDeviceInfo");
}

static _Thread_local const Device *context_owner;

void gl_interop_share_context(const Device *owner) {
    context_owner = owner;
}

bool device_shares_gl_context(const Device *device) {
    return device->shares_context;
}

static bool open_queue(Device *device, bool reuses_context) {
    cl_int status = CL_SUCCESS;
    const Device *owner = context_owner;
    device->shares_context = owner && owner->id == device->id && clRetainContext(owner->context) == CL_SUCCESS;
    device->reuses_context = reuses_context && !device->shares_context;
    if (device->shares_context) {
        device->context = owner->context;
    } else if (!device->reuses_context || !spare_context_take(device->id, &device->context, &device->built)) {
        device->context = clCreateContext(NULL, 1, &device->id, NULL, NULL, &status);
    }
    if (!device_check(device, status, "clCreateContext")) {
        return false;
    }
    device->queue = clCreateCommandQueue(device->context, device->id, 0, &status);
    return device_check(device, status, "clCreateCommandQueue");
}

Device *device_open(const DeviceOptions *options) {
    const DeviceOptions given = options ? *options : (DeviceOptions){0};
    Device *device = NEW(Device, 1);
    if (device && device_choose(given.choice, &device->id, &device->info) && choose_work_sizes(device, &given) &&
        read_max_buffer_size(device) && open_queue(device, given.reuses_context)) {
        return device;
    }
    device_close(device);
    return NULL;
}

void device_finish(Device *device) {
    device_check(device, clFinish(device->queue), "clFinish");
}

void device_close(Device *device) {
    if (!device) {
        return;
    }
    if (device->queue) {
        clFinish(device->queue);
        clReleaseCommandQueue(device->queue);
    }
    for (uint32_t i = 0; i < device->programs.count; i++) {
        device->free_program(device->programs.items[i]);
    }
    if (device->context) {
        spare_context_leave(device->id, device->context, device->built, device->reuses_context && !device->failed);
    }
    free(device->programs.items);
    free(device);
}

void device_release_spares(void) {
    spare_context_take(NULL, &(cl_context){NULL}, &(BuiltPrograms){0});
}

const DeviceInfo *device_info(const Device *device) {
    return &device->info;
}

uint32_t device_lanes(const Device *device) {
    return device->lanes;
}

uint32_t device_wide_lanes(const Device *device) {
    return device->wide_lanes;
}

bool device_is_cpu_shaped(const Device *device) {
    return device->lanes == 8 && device_is_cpu(device);
}

DeviceCounters device_counters(const Device *device) {
    return device->counters;
}

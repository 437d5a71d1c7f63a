// Lists the machine's OpenCL devices and picks one.
#define _GNU_SOURCE // NOLINT(bugprone-reserved-identifier): strcasestr needs it
#include "compute/device_internal.h"
#include "platform/platform.h"
#include "platform/thread.h"

#include <ctype.h>
#include <string.h>
#include <strings.h>

enum { MAX_PLATFORMS = 16 };

// By default PoCL compiles each kernel twice, for the cached binary and at its first launch, for no gain in speed.
// This runs at load time because setenv is only safe before there are threads.
__attribute__((constructor)) static void halve_pocl_compile_time(void) {
    platform_default_variable("POCL_WORK_GROUP_SPECIALIZATION", "0");
}

static void describe(cl_platform_id platform, cl_device_id id, DeviceInfo *info) {
    cl_device_type type = 0;
    *info = (DeviceInfo){.id = id};
    clGetPlatformInfo(platform, CL_PLATFORM_NAME, sizeof info->platform - 1, info->platform, NULL);
    clGetDeviceInfo(id, CL_DEVICE_NAME, sizeof info->name - 1, info->name, NULL);
    clGetDeviceInfo(id, CL_DRIVER_VERSION, sizeof info->driver - 1, info->driver, NULL);
    clGetDeviceInfo(id, CL_DEVICE_MAX_COMPUTE_UNITS, sizeof info->compute_units, &info->compute_units, NULL);
    clGetDeviceInfo(id, CL_DEVICE_GLOBAL_MEM_SIZE, sizeof info->memory, &info->memory, NULL);
    clGetDeviceInfo(id, CL_DEVICE_TYPE, sizeof type, &type, NULL);
    info->kind = type & CL_DEVICE_TYPE_GPU ? "GPU" : type & CL_DEVICE_TYPE_CPU ? "CPU" : "accelerator";
}

static uint32_t enumerate(DeviceInfo infos[MAX_DEVICES]) {
    cl_device_id ids[MAX_DEVICES];
    cl_platform_id platforms[MAX_PLATFORMS];
    cl_uint platform_count = 0;
    if (clGetPlatformIDs(MAX_PLATFORMS, platforms, &platform_count) != CL_SUCCESS) {
        return 0;
    }
    uint32_t count = 0;
    for (cl_uint p = 0; p < MIN(platform_count, MAX_PLATFORMS) && count < MAX_DEVICES; p++) {
        cl_uint found = 0;
        if (clGetDeviceIDs(platforms[p], CL_DEVICE_TYPE_ALL, MAX_DEVICES - count, ids + count, &found) != CL_SUCCESS) {
            continue;
        }
        for (; found > 0 && count < MAX_DEVICES; found--, count++) {
            describe(platforms[p], ids[count], &infos[count]);
        }
    }
    return count;
}

static bool matches(const char *choice, uint32_t index, const DeviceInfo *info) {
    char *end;
    unsigned long number = strtoul(choice, &end, 10);
    if (isdigit((unsigned char)choice[0]) && !*end && number < MAX_DEVICES) {
        return number == index;
    }
    return strcasecmp(choice, info->kind) == 0 || strcasestr(info->name, choice) || strcasestr(info->platform, choice);
}

// A discrete GPU beats an integrated one whatever their compute units, which vendors count differently.
static uint64_t score_of(const DeviceInfo *info) {
    cl_bool shares_memory = CL_TRUE;
    clGetDeviceInfo(info->id, CL_DEVICE_HOST_UNIFIED_MEMORY, sizeof shares_memory, &shares_memory, NULL);
    uint64_t rank = strcmp(info->kind, "GPU") == 0 ? (shares_memory ? 3 : 4) : strcmp(info->kind, "CPU") == 0 ? 2 : 1;
    return rank << 32 | info->compute_units;
}

bool device_list(const char *choice, DeviceInfo infos[MAX_DEVICES], uint32_t *count, uint32_t *chosen) {
    // Drivers set themselves up at the first query, and PoCL crashes or finds no device if two threads make it at once.
    static Mutex enumeration = MUTEX_START;
    mutex_lock(&enumeration);
    *count = enumerate(infos);
    mutex_unlock(&enumeration);
    if (*count == 0) {
        return FAIL("no OpenCL device was found. Install your GPU's OpenCL driver, or PoCL to run on the CPU: "
                    "sudo apt install pocl-opencl-icd");
    }
    choice = choice ? choice : getenv("KEEL_DEVICE");
    uint64_t best = 0;
    for (uint32_t i = 0; i < *count; i++) {
        uint64_t score = !choice || !choice[0] || matches(choice, i, &infos[i]) ? score_of(&infos[i]) : 0;
        if (score > best) {
            best = score;
            *chosen = i;
        }
    }
    if (best == 0) {
        error_set("no OpenCL device matches \"%s\". Give an index or part of a name from this list:", choice);
        for (uint32_t i = 0; i < *count; i++) {
            error_set("%s\n  %u: %s (%s)", keel_last_error(), i, infos[i].name, infos[i].kind);
        }
    }
    return best > 0;
}

bool device_choose(const char *choice, cl_device_id *id, DeviceInfo *info) {
    DeviceInfo infos[MAX_DEVICES];
    uint32_t count, chosen = 0;
    if (!device_list(choice, infos, &count, &chosen)) {
        return false;
    }
    *id = infos[chosen].id;
    *info = infos[chosen];
    return true;
}

#include "compute/program.h"
#include "base/hash.h"
#include "compute/cache.h"
#include "compute/device_internal.h"
#include "compute/signature.h"
#include "compute/source.h"

#include <stdio.h>

enum { MAX_KERNELS = 96, WARM_UP_BYTES = 1 << 16 };

typedef struct Kernel {
    cl_kernel handle;
    Signature signature;
    uint32_t group_size;
    // What the driver holds for each parameter. A new buffer may get the handle of a freed one, so a value counts only
    // until the next allocation.
    struct {
        uint64_t value, allocations;
        bool is_set;
    } held[MAX_PARAMETERS];
} Kernel;

struct Program {
    Device *device;
    uint64_t identity; // of the definition, to find it again
    cl_program handle;
    uint32_t group_size, kernel_count;
    Kernel kernels[MAX_KERNELS];
};

static void release_handles(Program *program) {
    for (; program->kernel_count > 0; program->kernel_count--) {
        clReleaseKernel(program->kernels[program->kernel_count - 1].handle);
    }
    if (program->handle) {
        clReleaseProgram(program->handle);
    }
    program->handle = NULL;
}

static void program_free(Program *program) {
    if (program) {
        release_handles(program);
        free(program);
    }
}

uint32_t program_group_size(const Program *program) {
    return program->group_size;
}

static void enqueue(Program *program, const Kernel *kernel, uint32_t items) {
    Device *device = program->device;
    size_t group = kernel->group_size;
    size_t grid = round_up(MIN(MAX(items, 1), device->max_grid), kernel->group_size);
    device->counters.launches++;
    device_check(device, clEnqueueNDRangeKernel(device->queue, kernel->handle, 1, NULL, &grid, &group, 0, NULL, NULL),
                 kernel->signature.name);
}

// A kernel keeps its arguments between launches, and few of them change.
static void set_argument(Device *device, Kernel *kernel, uint32_t index, const KernelArgument *argument) {
    uint64_t value = argument->buffer ? (uintptr_t)argument->buffer->memory : argument->bits;
    if (kernel->held[index].is_set && kernel->held[index].value == value &&
        kernel->held[index].allocations == device->counters.allocations) {
        return;
    }
    cl_int status = argument->buffer ? clSetKernelArg(kernel->handle, index, sizeof(cl_mem), &argument->buffer->memory)
                                     : clSetKernelArg(kernel->handle, index, sizeof argument->bits, &argument->bits);
    kernel->held[index].is_set = device_check(device, status, kernel->signature.name);
    kernel->held[index].value = value;
    kernel->held[index].allocations = device->counters.allocations;
}

void program_launch(Program *program, const char *name, uint32_t items, const KernelArgument *arguments,
                    uint32_t argument_count) {
    Device *device = program->device;
    Kernel *kernel = program->kernels;
    while (kernel < program->kernels + program->kernel_count && strcmp(kernel->signature.name, name) != 0) {
        kernel++;
    }
    if (kernel == program->kernels + program->kernel_count) {
        device_check(device, CL_INVALID_KERNEL_NAME, name);
    } else if (!signature_check(&kernel->signature, arguments, argument_count)) {
        device_fail(device);
    }
    for (uint32_t i = 0; i < argument_count && !device->failed; i++) {
        set_argument(device, kernel, i, &arguments[i]);
    }
    if (!device->failed) {
        enqueue(program, kernel, items);
    }
}

static bool compile(Program *program, const char *title, const char *source, const char *options) {
    Device *device = program->device;
    cl_int status;
    program->handle = clCreateProgramWithSource(device->context, 1, &source, NULL, &status);
    if (!device_check(device, status, "clCreateProgramWithSource")) {
        return false;
    }
    status = clBuildProgram(program->handle, 1, &device->id, options, NULL, NULL);
    if (status != CL_BUILD_PROGRAM_FAILURE) {
        return device_check(device, status, "clBuildProgram");
    }
    size_t size = 0;
    clGetProgramBuildInfo(program->handle, device->id, CL_PROGRAM_BUILD_LOG, 0, NULL, &size);
    char *log = allocate(size + 1, 1);
    if (log) {
        if (size > 0) {
            clGetProgramBuildInfo(program->handle, device->id, CL_PROGRAM_BUILD_LOG, size, log, NULL);
        }
        error_set("%s cannot compile the %s kernels:\n%s", device->info.name, title, log);
    }
    free(log);
    return false;
}

// Also finds whether the device allows each kernel its work-group size.
static bool create_kernels(Program *program, bool *groups_fit) {
    Device *device = program->device;
    cl_kernel handles[MAX_KERNELS];
    cl_uint count = 0;
    if (!device_check(device, clCreateKernelsInProgram(program->handle, MAX_KERNELS, handles, &count),
                      "clCreateKernelsInProgram")) {
        return false;
    }
    program->kernel_count = count;
    *groups_fit = true;
    for (cl_uint i = 0; i < count; i++) {
        Kernel *kernel = &program->kernels[i];
        *kernel = (Kernel){.handle = handles[i]};
        size_t limit = 1, required[3] = {0};
        signature_read(device, handles[i], &kernel->signature);
        device_check(
            device,
            clGetKernelWorkGroupInfo(handles[i], device->id, CL_KERNEL_WORK_GROUP_SIZE, sizeof limit, &limit, NULL),
            "clGetKernelWorkGroupInfo");
        device_check(device,
                     clGetKernelWorkGroupInfo(handles[i], device->id, CL_KERNEL_COMPILE_WORK_GROUP_SIZE,
                                              sizeof required, required, NULL),
                     "clGetKernelWorkGroupInfo");
        kernel->group_size = required[0] ? (uint32_t)required[0] : program->group_size;
        *groups_fit &= kernel->group_size <= limit;
    }
    return device_ok(device);
}

static void launch_on_zeros(Program *program, Kernel *kernel, const Buffer *zeros) {
    Device *device = program->device;
    for (uint32_t i = 0; i < kernel->signature.count; i++) {
        bool is_buffer = kernel->signature.parameters[i].type == ARGUMENT_BUFFER;
        set_argument(device, kernel, i, &(KernelArgument){.buffer = is_buffer ? zeros : NULL});
    }
    buffer_fill(device, zeros, 0, 0, zeros->size);
    if (!device->failed) {
        enqueue(program, kernel, 1);
    }
}

static bool warm_up(Program *program, const char *title, bool show_progress) {
    Device *device = program->device;
    // Oclgrind interprets, so there is nothing to compile, and it would report the shared buffer as a race.
    if (strcmp(device->info.platform, "Oclgrind") == 0) {
        return true;
    }
    Buffer zeros = {0};
    buffer_reserve(device, &zeros, WARM_UP_BYTES);
    for (uint32_t i = 0; i < program->kernel_count && !device->failed; i++) {
        if (show_progress && i % 8 == 0) {
            log_progress("Compiling the %s kernels: %u of %u", title, i + 1, program->kernel_count);
        }
        // Without its parameters' types, a kernel waits for its first real launch. Guessing them could crash a driver.
        if (program->kernels[i].signature.has_details) {
            launch_on_zeros(program, &program->kernels[i], &zeros);
            device_finish(device);
        }
    }
    buffer_free(&zeros);
    return device_ok(device);
}

// Returns a new reference, or NULL.
static cl_program find_built(const Device *device, uint64_t key) {
    for (uint32_t i = 0; i < device->built.count; i++) {
        if (device->built.items[i].key == key && clRetainProgram(device->built.items[i].handle) == CL_SUCCESS) {
            return device->built.items[i].handle;
        }
    }
    return NULL;
}

static bool keep_built(Device *device, uint64_t key, cl_program handle) {
    if (!device_check(device, clRetainProgram(handle), "clRetainProgram")) {
        return false;
    }
    bool ok = ARRAY_PUSH(device->built, (BuiltProgram){key, handle});
    if (!ok) {
        clReleaseProgram(handle);
    }
    return ok;
}

static bool build(Program *program, const ProgramDef *def, const char *source) {
    Device *device = program->device;
    char options[512];
    snprintf(options, sizeof options,
             "-cl-std=CL1.2 -cl-kernel-arg-info -cl-denorms-are-zero -w -DLANES=%u -DGROUP_SIZE=%u -DCPU_DEVICE=%d %s",
             device->lanes, program->group_size, device_is_cpu(device), def->options ? def->options : "");
    uint64_t key = hash_text(hash_text(HASH_START, source), options);
    key = hash_text(hash_text(hash_text(key, device->info.name), device->info.platform), device->info.driver);

    cl_program built = find_built(device, key);
    program->handle = built ? built : cache_load(device, key, options);
    bool cold = !program->handle;
    if (cold) {
        log_progress("Compiling the %s kernels for %s. Later starts reuse them", def->title, device->info.name);
    }
    bool groups_fit;
    if ((cold && !compile(program, def->title, source, options)) || !create_kernels(program, &groups_fit)) {
        return false;
    }
    if (!groups_fit && program->group_size > 1) {
        release_handles(program);
        program->group_size /= 2;
        return build(program, def, source);
    }
    if (!warm_up(program, def->title, cold)) {
        return false;
    }
    if (cold) {
        cache_store(program->handle, key);
    }
    return built || !device->reuses_context || keep_built(device, key, program->handle);
}

Program *program_load(Device *device, const ProgramDef *def) {
    uint64_t identity = hash_text(hash_text(HASH_START, def->main), def->options ? def->options : "");
    for (uint32_t i = 0; i < device->programs.count; i++) {
        if (device->programs.items[i]->identity == identity) {
            return device->programs.items[i];
        }
    }
    char *source = device_ok(device) ? source_flatten(def->files, def->main) : NULL;
    Program *program = source ? NEW(Program, 1) : NULL;
    if (program) {
        device->free_program = program_free;
        device->counters.programs++;
        *program = (Program){.device = device, .identity = identity, .group_size = device->group_size};
        if (!build(program, def, source) || !ARRAY_PUSH(device->programs, program)) {
            program_free(program);
            program = NULL;
        }
    }
    free(source);
    return program;
}

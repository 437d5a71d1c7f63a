#include "tests/compute/spy.h"

#include "tests/support/testing.h"

#include <CL/cl.h>
#include <string.h>

Spy spy;

static bool is_doomed(const char *name, const void *address) {
    uint32_t site = 0;
    while (site < spy.site_count && spy.sites[site].address != address) {
        site++;
    }
    if (site == spy.site_count && site < MAX_CALL_SITES) {
        spy.sites[spy.site_count++] = (CallSite){address, name};
    }
    bool doomed = (++spy.calls == spy.doomed_call || address == spy.doomed_site) && !spy.failed;
    spy.failed = doomed ? name : spy.failed;
    return doomed;
}

// The build wraps each function that these macros name at the start of a line.
// NOLINTBEGIN(bugprone-reserved-identifier, bugprone-macro-parentheses): the linker chooses the names.
#define WRAP(Result, name, parameters)                                                                                 \
    Result __real_##name parameters;                                                                                   \
    Result __wrap_##name parameters;                                                                                   \
    Result __wrap_##name parameters

#define SPY_CALL(name, parameters, arguments, ...)                                                                     \
    WRAP(cl_int, name, parameters) {                                                                                   \
        if (is_doomed(#name, __builtin_return_address(0))) {                                                           \
            return CL_OUT_OF_RESOURCES;                                                                                \
        }                                                                                                              \
        cl_int result = __real_##name arguments;                                                                       \
        if (result == CL_SUCCESS) {                                                                                    \
            __VA_ARGS__;                                                                                               \
        } else {                                                                                                       \
            assert_true(result == CL_BUILD_PROGRAM_FAILURE || result == CL_DEVICE_NOT_FOUND);                          \
        }                                                                                                              \
        return result;                                                                                                 \
    }

#define SPY_CREATE(name, Type, parameters, arguments, ...)                                                             \
    WRAP(Type, name, parameters) {                                                                                     \
        __VA_ARGS__;                                                                                                   \
        if (is_doomed(#name, __builtin_return_address(0))) {                                                           \
            *(status ? status : &(cl_int){0}) = CL_OUT_OF_HOST_MEMORY;                                                 \
            return NULL;                                                                                               \
        }                                                                                                              \
        Type object = __real_##name arguments;                                                                         \
        spy.live_objects += object != NULL;                                                                            \
        return object;                                                                                                 \
    }

#define SPY_RELEASE(name, Type)                                                                                        \
    WRAP(cl_int, name, (Type object)) {                                                                                \
        assert_int_equal(__real_##name(object), CL_SUCCESS);                                                           \
        spy.live_objects--;                                                                                            \
        return CL_SUCCESS;                                                                                             \
    }

#define ANSWER size_t size, void *value, size_t *needed
#define EVENTS cl_uint count, const cl_event *waits, cl_event *event
#define NOTHING (void)0
#define NOT_EMPTY assert_true(size > 0)

static void watch_launch(cl_kernel kernel, size_t grid);

// clang-format off
SPY_CALL(clGetPlatformIDs, (cl_uint room, cl_platform_id *ids, cl_uint *count), (room, ids, count), NOTHING)
SPY_CALL(clGetDeviceIDs, (cl_platform_id of, cl_device_type type, cl_uint room, cl_device_id *ids, cl_uint *count),
         (of, type, room, ids, count), NOTHING)
SPY_CALL(clGetPlatformInfo, (cl_platform_id of, cl_uint what, ANSWER), (of, what, size, value, needed), NOTHING)
SPY_CALL(clGetDeviceInfo, (cl_device_id of, cl_uint what, ANSWER), (of, what, size, value, needed),
         if (what == CL_DEVICE_MAX_MEM_ALLOC_SIZE && spy.max_buffer_size) *(cl_ulong *)value = spy.max_buffer_size)
SPY_CALL(clGetProgramInfo, (cl_program of, cl_uint what, ANSWER), (of, what, size, value, needed), NOTHING)
SPY_CALL(clGetKernelInfo, (cl_kernel of, cl_uint what, ANSWER), (of, what, size, value, needed), NOTHING)
SPY_CALL(clGetProgramBuildInfo, (cl_program of, cl_device_id on, cl_uint what, ANSWER),
         (of, on, what, size, value, needed), NOTHING)
SPY_CALL(clGetKernelWorkGroupInfo, (cl_kernel of, cl_device_id on, cl_uint what, ANSWER),
         (of, on, what, size, value, needed), NOTHING)
SPY_CALL(clBuildProgram, (cl_program program, cl_uint count, const cl_device_id *devices, const char *options,
                          void (*notify)(cl_program, void *), void *user),
         (program, count, devices, options, notify, user), NOTHING)
SPY_CALL(clCreateKernelsInProgram, (cl_program program, cl_uint room, cl_kernel *kernels, cl_uint *count),
         (program, room, kernels, count), spy.live_objects += (int32_t)*count)
SPY_CALL(clSetKernelArg, (cl_kernel kernel, cl_uint index, size_t size, const void *value),
         (kernel, index, size, value), NOT_EMPTY; spy.arguments_set++)
SPY_CALL(clEnqueueNDRangeKernel, (cl_command_queue queue, cl_kernel kernel, cl_uint axes, const size_t *offset,
                                  const size_t *grid, const size_t *group, EVENTS),
         (queue, kernel, axes, offset, grid, group, count, waits, event),
         assert_true(*grid > 0 && *grid % *group == 0); watch_launch(kernel, *grid))
SPY_CALL(clEnqueueReadBuffer, (cl_command_queue queue, cl_mem from, cl_bool wait, size_t offset, size_t size,
                               void *data, EVENTS),
         (queue, from, wait, offset, size, data, count, waits, event),
         NOT_EMPTY; spy.blocking_reads += wait; spy.live_objects += event != NULL)
SPY_CALL(clEnqueueWriteBuffer, (cl_command_queue queue, cl_mem to, cl_bool wait, size_t offset, size_t size,
                                const void *data, EVENTS),
         (queue, to, wait, offset, size, data, count, waits, event), NOT_EMPTY; spy.bytes_written += size)
SPY_CALL(clEnqueueFillBuffer, (cl_command_queue queue, cl_mem to, const void *pattern, size_t pattern_size,
                               size_t offset, size_t size, EVENTS),
         (queue, to, pattern, pattern_size, offset, size, count, waits, event), NOT_EMPTY)
SPY_CALL(clEnqueueCopyBuffer, (cl_command_queue queue, cl_mem from, cl_mem to, size_t from_offset, size_t to_offset,
                               size_t size, EVENTS),
         (queue, from, to, from_offset, to_offset, size, count, waits, event), NOT_EMPTY)
SPY_CALL(clSetMemObjectDestructorCallback, (cl_mem memory, void (*notify)(cl_mem, void *), void *user),
         (memory, notify, user), NOTHING)
SPY_CALL(clRetainProgram, (cl_program program), (program), spy.live_objects++)
SPY_CALL(clFlush, (cl_command_queue queue), (queue), NOTHING)

SPY_CREATE(clCreateContext, cl_context, (const cl_context_properties *properties, cl_uint count,
           const cl_device_id *devices, void (*notify)(const char *, const void *, size_t, void *), void *user,
           cl_int *status), (properties, count, devices, notify, user, status), NOTHING)
SPY_CREATE(clCreateCommandQueue, cl_command_queue, (cl_context context, cl_device_id on,
           cl_command_queue_properties properties, cl_int *status), (context, on, properties, status), NOTHING)
SPY_CREATE(clCreateBuffer, cl_mem, (cl_context context, cl_mem_flags flags, size_t size, void *data, cl_int *status),
           (context, flags, size, data, status), NOT_EMPTY)
SPY_CREATE(clCreateProgramWithSource, cl_program, (cl_context context, cl_uint count, const char **texts,
           const size_t *lengths, cl_int *status), (context, count, texts, lengths, status), spy.source_builds++)
SPY_CREATE(clCreateProgramWithBinary, cl_program, (cl_context context, cl_uint count, const cl_device_id *devices,
           const size_t *sizes, const unsigned char **binaries, cl_int *statuses, cl_int *status),
           (context, count, devices, sizes, binaries, statuses, status), assert_true(*sizes > 0))

SPY_RELEASE(clReleaseContext, cl_context)
SPY_RELEASE(clReleaseCommandQueue, cl_command_queue)
SPY_RELEASE(clReleaseMemObject, cl_mem)
SPY_RELEASE(clReleaseProgram, cl_program)
SPY_RELEASE(clReleaseKernel, cl_kernel)
SPY_RELEASE(clReleaseEvent, cl_event)

WRAP(cl_int, clGetKernelArgInfo, (cl_kernel of, cl_uint index, cl_uint what, ANSWER)) {
    return spy.withholds_parameters ? CL_KERNEL_ARG_INFO_NOT_AVAILABLE
                                    : __real_clGetKernelArgInfo(of, index, what, size, value, needed);
}

// The queue really drains, even when this reports that it did not: a failed driver has stopped touching memory.
WRAP(cl_int, clFinish, (cl_command_queue queue)) {
    cl_int result = __real_clFinish(queue);
    return is_doomed("clFinish", __builtin_return_address(0)) ? CL_OUT_OF_RESOURCES : result;
}
// clang-format on

static void watch_launch(cl_kernel kernel, size_t grid) {
    char name[64] = "";
    if (spy.watched && __real_clGetKernelInfo(kernel, CL_KERNEL_FUNCTION_NAME, sizeof name, name, NULL) == CL_SUCCESS &&
        strcmp(name, spy.watched) == 0) {
        spy.watched_launches++;
        spy.watched_items += grid;
    }
}
// NOLINTEND(bugprone-reserved-identifier, bugprone-macro-parentheses)

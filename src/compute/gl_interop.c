#include "compute/gl_interop.h"

#include "compute/device_internal.h"

#include <CL/cl_gl.h>

#include <string.h>

static bool offers_sharing(cl_device_id id) {
    size_t size = 0;
    char *names = clGetDeviceInfo(id, CL_DEVICE_EXTENSIONS, 0, NULL, &size) == CL_SUCCESS ? NEW(char, size + 1) : NULL;
    bool offers = names && clGetDeviceInfo(id, CL_DEVICE_EXTENSIONS, size, names, NULL) == CL_SUCCESS &&
                  strstr(names, "cl_khr_gl_sharing");
    free(names);
    return offers;
}

// A driver refuses this when another device draws the window.
static cl_context create_context(cl_device_id id, GlContext gl) {
    cl_platform_id platform = NULL;
    if (clGetDeviceInfo(id, CL_DEVICE_PLATFORM, sizeof(cl_platform_id), &platform, NULL) != CL_SUCCESS) {
        return NULL;
    }
    const cl_context_properties properties[] = {CL_CONTEXT_PLATFORM,
                                                (cl_context_properties)platform,
                                                CL_GL_CONTEXT_KHR,
                                                (cl_context_properties)gl.context,
                                                gl.is_egl ? CL_EGL_DISPLAY_KHR : CL_GLX_DISPLAY_KHR,
                                                (cl_context_properties)gl.display,
                                                0};
    return clCreateContext(properties, 1, &id, NULL, NULL, NULL);
}

Device *gl_interop_open(const char *choice, GlContext gl) {
    const char *asked = getenv("KEEL_SHARING");
    cl_device_id id;
    DeviceInfo info;
    if ((asked && strcmp(asked, "0") == 0) || !gl.display || !gl.context || !device_choose(choice, &id, &info) ||
        !offers_sharing(id)) {
        return NULL;
    }
    const Device shared = {.id = id, .context = create_context(id, gl)};
    if (!shared.context) {
        return NULL;
    }
    gl_interop_share_context(&shared);
    Device *device = device_open(&(DeviceOptions){.choice = choice});
    gl_interop_share_context(NULL);
    clReleaseContext(shared.context);
    return device;
}

void gl_interop_wrap(Device *device, Buffer *buffer, uint32_t gl_buffer, size_t size) {
    if (!device->failed) {
        cl_int status;
        device->counters.allocations++;
        cl_mem memory = clCreateFromGLBuffer(device->context, CL_MEM_WRITE_ONLY, gl_buffer, &status);
        *buffer = device_check(device, status, "clCreateFromGLBuffer") ? (Buffer){memory, size} : (Buffer){0};
    }
}

void gl_interop_acquire(Device *device, const Buffer *buffer) {
    cl_mem memory = buffer->memory;
    if (!device->failed) {
        cl_int status = clEnqueueAcquireGLObjects(device->queue, 1, &memory, 0, NULL, NULL);
        device->holds_gl_buffer = device_check(device, status, "clEnqueueAcquireGLObjects");
    }
}

// The buffer is released even if a kernel has failed.
bool gl_interop_release(Device *device, const Buffer *buffer) {
    cl_mem memory = buffer->memory;
    if (device->holds_gl_buffer) {
        device->holds_gl_buffer = false;
        device_check(device, clEnqueueReleaseGLObjects(device->queue, 1, &memory, 0, NULL, NULL),
                     "clEnqueueReleaseGLObjects");
    }
    device_finish(device);
    return device_ok(device);
}

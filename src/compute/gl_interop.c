#include "compute/gl_interop.h"

#include "compute/internal.h"

#include <CL/cl_gl.h>

static _Thread_local const Device *inviter;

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
    Device *sharer = device_open(&(DeviceOptions){.choice = choice});
    gl_interop_share_context(NULL);
    clReleaseContext(shared.context);
    return sharer;
}

void gl_interop_share_context(const Device *sharer) {
    inviter = sharer;
}

bool device_join_sharer(Device *device) {
    device->has_joined = inviter && inviter->id == device->id && clRetainContext(inviter->context) == CL_SUCCESS;
    device->context = device->has_joined ? inviter->context : NULL;
    return device->has_joined;
}

bool device_shares_gl_context(const Device *device) {
    return device->has_joined;
}

void gl_interop_wrap(Device *sharer, Buffer *buffer, uint32_t gl_buffer, size_t size) {
    if (!sharer->failed) {
        cl_int status;
        cl_mem memory = clCreateFromGLBuffer(sharer->context, CL_MEM_WRITE_ONLY, gl_buffer, &status);
        *buffer = device_check(sharer, status, "clCreateFromGLBuffer") ? (Buffer){memory, size} : (Buffer){0};
    }
}

void gl_interop_acquire(Device *sharer, const Buffer *buffer) {
    cl_mem memory = buffer->memory;
    if (!sharer->failed) {
        cl_int status = clEnqueueAcquireGLObjects(sharer->queue, 1, &memory, 0, NULL, NULL);
        sharer->has_acquired = device_check(sharer, status, "clEnqueueAcquireGLObjects");
    }
}

// It is given back even if a kernel has failed.
bool gl_interop_release(Device *sharer, const Buffer *buffer) {
    cl_mem memory = buffer->memory;
    if (sharer->has_acquired) {
        sharer->has_acquired = false;
        device_check(sharer, clEnqueueReleaseGLObjects(sharer->queue, 1, &memory, 0, NULL, NULL),
                     "clEnqueueReleaseGLObjects");
    }
    device_finish(sharer);
    return device_ok(sharer);
}

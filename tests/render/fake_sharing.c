#include "tests/render/fake_sharing.h"

#include "base/memory.h"
#include "tests/support/testing.h"

#include <glad/gl.h>

#include <CL/cl_gl.h>
#include <stdio.h>
#include <string.h>

FakeSharing fake_sharing;

static cl_context shared_context;
static cl_mem wrapped;
static GLuint wrapped_gl;
static GLint wrapped_size;
static bool is_acquired;

// NOLINTBEGIN(bugprone-reserved-identifier): the linker chooses these names.
__typeof__(clGetDeviceInfo) __real_clGetDeviceInfo, __wrap_clGetDeviceInfo;
__typeof__(clCreateContext) __real_clCreateContext, __wrap_clCreateContext;
__typeof__(clCreateFromGLBuffer) __wrap_clCreateFromGLBuffer;
__typeof__(clEnqueueAcquireGLObjects) __wrap_clEnqueueAcquireGLObjects, __wrap_clEnqueueReleaseGLObjects;

cl_int __wrap_clGetDeviceInfo(cl_device_id id, cl_device_info name, size_t room, void *value, size_t *size) {
    if (name != CL_DEVICE_EXTENSIONS) {
        return __real_clGetDeviceInfo(id, name, room, value, size);
    }
    const char *names = fake_sharing.flaw == FLAW_NO_EXTENSION ? "cl_khr_fp64" : "cl_khr_fp64 cl_khr_gl_sharing";
    if (size) {
        *size = strlen(names) + 1;
    }
    if (value) {
        snprintf(value, room, "%s", names);
    }
    return CL_SUCCESS;
}

cl_context __wrap_clCreateContext(const cl_context_properties *properties, cl_uint count, const cl_device_id *ids,
                                  void(CL_CALLBACK *notify)(const char *, const void *, size_t, void *), void *user,
                                  cl_int *status) {
    if (!properties) {
        return __real_clCreateContext(NULL, count, ids, notify, user, status);
    }
    bool has_context = false, has_display = false;
    for (; *properties; properties += 2) {
        assert_int_not_equal(properties[1], 0);
        has_context |= *properties == CL_GL_CONTEXT_KHR;
        if (*properties == CL_EGL_DISPLAY_KHR || *properties == CL_GLX_DISPLAY_KHR) {
            has_display = true;
            fake_sharing.is_egl = *properties == CL_EGL_DISPLAY_KHR;
        }
    }
    assert_true(has_context && has_display && fake_sharing.flaw != FLAW_NO_EXTENSION);
    assert_non_null(glGetString(GL_VERSION)); // the context is current on this thread
    shared_context =
        fake_sharing.flaw == FLAW_CONTEXT ? NULL : __real_clCreateContext(NULL, count, ids, notify, user, status);
    return shared_context;
}

static GLint size_of_gl_buffer(void) {
    GLint size = 0;
    glBindBuffer(GL_COPY_WRITE_BUFFER, wrapped_gl);
    glGetBufferParameteriv(GL_COPY_WRITE_BUFFER, GL_BUFFER_SIZE, &size);
    return size;
}

cl_mem __wrap_clCreateFromGLBuffer(cl_context context, cl_mem_flags flags, cl_GLuint buffer, cl_int *status) {
    assert_true(context == shared_context && glIsBuffer(buffer) && flags == CL_MEM_WRITE_ONLY && !is_acquired);
    if (fake_sharing.flaw == FLAW_WRAP) {
        *status = CL_INVALID_GL_OBJECT;
        return NULL;
    }
    fake_sharing.wraps++;
    wrapped_gl = buffer;
    wrapped_size = size_of_gl_buffer();
    wrapped = clCreateBuffer(context, flags, (size_t)wrapped_size, NULL, status);
    return wrapped;
}

// What was written before the buffer was acquired is lost.
cl_int __wrap_clEnqueueAcquireGLObjects(cl_command_queue queue, cl_uint count, const cl_mem *buffers, cl_uint waits,
                                        const cl_event *events, cl_event *done) {
    assert_true(count == 1 && *buffers == wrapped && !is_acquired && size_of_gl_buffer() == wrapped_size);
    if (fake_sharing.flaw == FLAW_ACQUIRE) {
        return CL_OUT_OF_RESOURCES;
    }
    const float zero = 0;
    is_acquired = true;
    return clEnqueueFillBuffer(queue, wrapped, &zero, sizeof zero, 0, (size_t)wrapped_size, waits, events, done);
}

cl_int __wrap_clEnqueueReleaseGLObjects(cl_command_queue queue, cl_uint count, const cl_mem *buffers, cl_uint waits,
                                        const cl_event *events, cl_event *done) {
    assert_true(count == 1 && *buffers == wrapped && is_acquired && size_of_gl_buffer() == wrapped_size);
    is_acquired = false;
    if (fake_sharing.flaw == FLAW_RELEASE) {
        return CL_OUT_OF_RESOURCES;
    }
    fake_sharing.releases++;
    void *bytes = allocate((size_t)wrapped_size, 1);
    cl_int status =
        fake_sharing.flaw == FLAW_LOST_WRITES
            ? CL_SUCCESS
            : clEnqueueReadBuffer(queue, wrapped, CL_TRUE, 0, (size_t)wrapped_size, bytes, waits, events, done);
    glBufferSubData(GL_COPY_WRITE_BUFFER, 0, wrapped_size, bytes);
    free(bytes);
    return status;
}
// NOLINTEND(bugprone-reserved-identifier)

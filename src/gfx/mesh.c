// Buffers, vertex layouts and draw calls.
#include "gfx/gfx_internal.h"

static void bind_buffer(GfxBuffer buffer) {
    if (buffer.id != gfx_context.bound_buffer) {
        glBindBuffer(GL_ARRAY_BUFFER, gfx_context.bound_buffer = buffer.id);
    }
}

void gfx_buffer_upload(GfxBuffer *buffer, GfxUsage usage, const void *data, size_t size) {
    static const GLenum usages[] = {
        [GFX_STATIC] = GL_STATIC_DRAW, [GFX_STREAM] = GL_STREAM_DRAW, [GFX_KERNEL_WRITTEN] = GL_DYNAMIC_COPY};
    if (!buffer->id) {
        glGenBuffers(1, &buffer->id);
    }
    bind_buffer(*buffer);
    glBufferData(GL_ARRAY_BUFFER, (GLsizeiptr)size, data, usages[usage]);
    gfx_context.counts.uploaded_bytes += data ? size : 0;
}

void gfx_buffer_write(GfxBuffer buffer, size_t offset, const void *data, size_t size) {
    bind_buffer(buffer);
    glBufferSubData(GL_ARRAY_BUFFER, (GLintptr)offset, (GLsizeiptr)size, data);
    gfx_context.counts.uploaded_bytes += size;
}

void gfx_buffer_grow(GfxBuffer *buffer, size_t kept, size_t size) {
    GfxBuffer grown = {0};
    gfx_buffer_upload(&grown, GFX_STATIC, NULL, size);
    if (kept) {
        glBindBuffer(GL_COPY_READ_BUFFER, buffer->id);
        glCopyBufferSubData(GL_COPY_READ_BUFFER, GL_ARRAY_BUFFER, 0, 0, (GLsizeiptr)kept);
    }
    gfx_buffer_destroy(*buffer);
    *buffer = grown;
}

void gfx_buffer_read(GfxBuffer buffer, void *data, size_t size) {
    bind_buffer(buffer);
    glGetBufferSubData(GL_ARRAY_BUFFER, 0, (GLsizeiptr)size, data);
}

void gfx_buffer_destroy(GfxBuffer buffer) {
    bind_buffer((GfxBuffer){0}); // the driver may reuse the id
    glDeleteBuffers(1, &buffer.id);
}

void gfx_bind_uniform_buffer(int binding, GfxBuffer buffer) {
    glBindBufferBase(GL_UNIFORM_BUFFER, (GLuint)binding, buffer.id);
}

static const void *as_pointer(size_t offset) {
    return (const void *)offset; // NOLINT(performance-no-int-to-ptr): OpenGL takes buffer offsets as pointers
}

// Points the bound vertex array at the buffer, from item `first` on. Returns the number of attributes.
static GLuint apply_layout(const GfxLayout *layout, GfxBuffer buffer, uint32_t first, GLuint divisor) {
    static const GLenum types[] = {
        [GFX_FLOAT] = GL_FLOAT, [GFX_UNORM8] = GL_UNSIGNED_BYTE, [GFX_UINT16] = GL_UNSIGNED_SHORT};
    bind_buffer(buffer);
    GLuint count = 0;
    for (; count < COUNT_OF(layout->attributes) && layout->attributes[count].components; count++) {
        const GfxAttribute *attribute = &layout->attributes[count];
        GLuint location = layout->first_location + count;
        glEnableVertexAttribArray(location);
        glVertexAttribPointer(location, attribute->components, types[attribute->scalar],
                              attribute->scalar == GFX_UNORM8, (GLsizei)layout->stride,
                              as_pointer(first * layout->stride + attribute->offset));
        glVertexAttribDivisor(location, divisor);
    }
    return count;
}

GfxMesh gfx_mesh_create(const GfxLayout *layout, const void *vertices, size_t vertex_count, const uint32_t *indices,
                        size_t index_count) {
    GfxMesh mesh = {0};
    gfx_buffer_upload(&mesh.vertices, GFX_STATIC, vertices, vertex_count * layout->stride);
    gfx_buffer_upload(&mesh.indices, GFX_STATIC, indices, index_count * sizeof *indices);
    glGenVertexArrays(1, &mesh.vertex_array);
    gfx_bind_mesh(mesh);
    glBindBuffer(GL_ELEMENT_ARRAY_BUFFER, mesh.indices.id);
    apply_layout(layout, mesh.vertices, 0, 0);
    return mesh;
}

void gfx_mesh_destroy(GfxMesh mesh) {
    glDeleteVertexArrays(1, &mesh.vertex_array);
    gfx_buffer_destroy(mesh.vertices);
    gfx_buffer_destroy(mesh.indices);
}

void gfx_bind_mesh(GfxMesh mesh) {
    glBindVertexArray(mesh.vertex_array);
}

void gfx_bind_instances(const GfxLayout *layout, GfxBuffer buffer, uint32_t first) {
    apply_layout(layout, buffer, first, 1);
}

void gfx_draw_mesh(size_t first_index, uint32_t index_count, uint32_t base_vertex, uint32_t instance_count) {
    glDrawElementsInstancedBaseVertex(GL_TRIANGLES, (GLsizei)index_count, GL_UNSIGNED_INT,
                                      as_pointer(first_index * sizeof(uint32_t)), (GLsizei)instance_count,
                                      (GLint)base_vertex);
    gfx_context.counts.mesh_draws++;
    gfx_context.counts.triangles += (uint64_t)(index_count / 3) * instance_count;
}

static void draw_without_mesh(GLenum primitive, GLsizei corners, uint32_t count, GLuint attribute_count) {
    for (GLuint stale = attribute_count; stale < gfx_context.shared_attribute_count; stale++) {
        glDisableVertexAttribArray(stale);
    }
    gfx_context.shared_attribute_count = attribute_count;
    glDrawArraysInstanced(primitive, 0, corners, (GLsizei)count);
}

void gfx_draw_quads(const GfxLayout *layout, GfxBuffer buffer, uint32_t first, uint32_t count) {
    glBindVertexArray(gfx_context.shared_array);
    draw_without_mesh(GL_TRIANGLE_STRIP, 4, count, apply_layout(layout, buffer, first, 1));
}

void gfx_draw_triangle(void) {
    glBindVertexArray(gfx_context.shared_array);
    draw_without_mesh(GL_TRIANGLES, 3, 1, 0);
}

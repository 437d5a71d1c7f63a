// A thin layer over OpenGL 3.3 core, which no other folder calls. It draws with the open canvas's context.
//
// Handles start zeroed, and destroying a zeroed one does nothing. A draw uses the target, state, program and textures
// that were last set. Calls that return nothing leave their failures for gfx_check_error.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

// Loads OpenGL's functions. A canvas calls it once its context is current.
typedef void (*GfxFunction)(void);
bool gfx_load(GfxFunction (*find)(const char *name));
// False if any call has failed since the last check.
bool gfx_check_error(void);
// Waits until the driver has run every command.
void gfx_finish(void);

typedef struct GfxLimits {
    int texture_side, buffer_texels;
} GfxLimits;

GfxLimits gfx_limits(void);

// Totals since the canvas was opened.
typedef struct GfxCounts {
    uint64_t uploaded_bytes;        // to buffers and textures
    uint64_t mesh_draws, triangles; // of gfx_draw_mesh
} GfxCounts;

GfxCounts gfx_counts(void);

typedef struct GfxColor {
    uint8_t r, g, b, a;
} GfxColor;

// Unpacks 0xRRGGBBAA.
static inline GfxColor gfx_color(uint32_t rgba) {
    return (GfxColor){(uint8_t)(rgba >> 24), (uint8_t)(rgba >> 16), (uint8_t)(rgba >> 8), (uint8_t)rgba};
}

// Buffers

typedef struct GfxBuffer {
    uint32_t id;
} GfxBuffer;

// Written once, by the host every frame, or by an OpenCL kernel.
typedef enum GfxUsage { GFX_STATIC, GFX_STREAM, GFX_KERNEL_WRITTEN } GfxUsage;

// Replaces the buffer's storage, and creates the buffer if it is zeroed. NULL data leaves the contents undefined.
void gfx_buffer_upload(GfxBuffer *buffer, GfxUsage usage, const void *data, size_t size);
void gfx_buffer_write(GfxBuffer buffer, size_t offset, const void *data, size_t size);
// Gives the buffer `size` bytes, and a new id. Its first `kept` bytes are copied on the device.
void gfx_buffer_grow(GfxBuffer *buffer, size_t kept, size_t size);
void gfx_buffer_read(GfxBuffer buffer, void *data, size_t size);
void gfx_buffer_destroy(GfxBuffer buffer);
void gfx_bind_uniform_buffer(int binding, GfxBuffer buffer);

// Textures

typedef struct GfxTexture {
    uint32_t id;
} GfxTexture;

typedef enum GfxFormat {
    GFX_RGBA8,
    GFX_SRGB8_ALPHA8,
    GFX_R8,
    GFX_DEPTH24,
    GFX_DEPTH32F,
    GFX_RGBA16, // this and the rest are written as floats
    GFX_RGBA16F,
    GFX_RGB16F,
    GFX_RG32F,
} GfxFormat;
typedef enum GfxFilter { GFX_NEAREST, GFX_LINEAR, GFX_LINEAR_NEAREST_MIPMAP, GFX_TRILINEAR } GfxFilter;

typedef struct GfxTextureDef {
    int width, height;
    GfxFormat format;
    GfxFilter filter;
    int mipmaps;        // how many smaller levels to generate
    bool repeats;       // or else it clamps to its edge
    bool is_shadow_map; // sampling compares depths
    const void *pixels; // optional; rows have no padding, and the first is at v = 0
} GfxTextureDef;

typedef enum GfxWrap { GFX_REPEAT, GFX_CLAMP, GFX_MIRROR } GfxWrap;

// A filter and wrapping in more detail than a definition gives.
typedef struct GfxSampling {
    GfxWrap wrap_u, wrap_v;
    bool magnifies_nearest, minifies_nearest, blends_mipmaps;
} GfxSampling;

// These five change what is bound to texture unit 0.
GfxTexture gfx_texture_create(GfxTextureDef def);
void gfx_texture_write(GfxTexture texture, GfxFormat format, int x, int y, int width, int height, const void *pixels);
void gfx_texture_write_level(GfxTexture texture, GfxFormat format, int level, int width, int height,
                             const void *pixels);
void gfx_texture_set_filter(GfxTexture texture, GfxFilter filter);
void gfx_texture_set_sampling(GfxTexture texture, GfxSampling sampling);
void gfx_texture_destroy(GfxTexture texture);
// A zeroed texture unbinds.
void gfx_bind_texture(int unit, GfxTexture texture);
// Binds a buffer of vec4s as a samplerBuffer, through `texture`, which is created if it is zeroed.
void gfx_bind_buffer_texture(int unit, GfxTexture *texture, GfxBuffer buffer);
// The same for a buffer of uint32s, as a usamplerBuffer.
void gfx_bind_word_texture(int unit, GfxTexture *texture, GfxBuffer buffer);

// Programs

typedef struct GfxProgram {
    uint32_t id;
} GfxProgram;

typedef enum GfxStage { GFX_VERTEX_STAGE, GFX_FRAGMENT_STAGE } GfxStage;

// Compiles GLSL into the program, which is created if it is zeroed. Add both stages, then link.
bool gfx_program_add_stage(GfxProgram *program, GfxStage stage, const char *source);
bool gfx_program_link(GfxProgram program);
void gfx_program_destroy(GfxProgram program);
// Does nothing if the program has no such uniform block.
void gfx_program_bind_block(GfxProgram program, const char *name, int binding);
void gfx_use_program(GfxProgram program);

// A uniform's location. Setting one that the program lacks does nothing.
int gfx_uniform(GfxProgram program, const char *name);
// These two set a uniform of the program in use. `count` is 1 to 4 for a float or a vector, and 16 for a mat4.
void gfx_set_int(int uniform, int value);
void gfx_set_floats(int uniform, const float *values, int count);
// Sets the first `count` items of an array of vec4s.
void gfx_set_vectors(int uniform, const float *values, int count);

// Render targets

typedef struct GfxTarget {
    int width, height;
    uint32_t framebuffer;  // 0 is the window
    uint32_t color, depth; // renderbuffers, where used
    GfxTexture texture;
    uint32_t resolved_framebuffer, resolved_color; // with one sample a pixel, if the target has more
    GfxFormat format;
} GfxTarget;

typedef enum GfxAspect { GFX_COLOR, GFX_DEPTH } GfxAspect;

// In place of a number of samples, for a colour texture alone.
enum { GFX_NO_DEPTH = -1 };

// Binds the target, after recreating it if its size or format is not the definition's. A depth format gives only a
// depth texture. A colour format gives a depth buffer too, and a texture only if it is not multisampled.
bool gfx_target_begin(GfxTarget *target, GfxTextureDef def, int samples);
void gfx_target_destroy(GfxTarget *target);
// The viewport covers it.
void gfx_bind_target(const GfxTarget *target);
// In pixels from the bottom left, as in gfx_clear_rect.
void gfx_set_viewport(int x, int y, int width, int height);

// The rest act on the bound target.
void gfx_clear_depth(void);
void gfx_clear_depth_rect(int x, int y, int width, int height);
void gfx_clear_color(GfxColor color);
void gfx_clear_rect(int x, int y, int width, int height, GfxColor color);
// To the same place, from a target of the same format.
void gfx_copy_depth_rect(const GfxTarget *source, int x, int y, int width, int height);
// Copies the source's colour or its depth, stretched to this size, and resolves multisampling.
void gfx_blit(const GfxTarget *source, GfxAspect aspect, int width, int height);

// Render state

typedef enum GfxDepthTest { GFX_DEPTH_OFF, GFX_DEPTH_LESS_EQUAL, GFX_DEPTH_GREATER } GfxDepthTest;
typedef enum GfxCull { GFX_CULL_NONE, GFX_CULL_BACK, GFX_CULL_FRONT } GfxCull;

typedef enum GfxBlend {
    GFX_BLEND_OFF,
    GFX_BLEND_ALPHA, // keeps the target's alpha
    GFX_BLEND_PREMULTIPLIED,
    GFX_BLEND_CONSTANT_ALPHA, // the opacity is the alpha of `blend_color`
    GFX_BLEND_CONSTANT_TINT,  // overwrites the target with the colour times `blend_color`
    GFX_BLEND_SCREEN,         // lightens, and keeps the target's alpha
} GfxBlend;

// Zeroed, everything is off.
typedef struct GfxState {
    GfxDepthTest depth_test;
    bool writes_depth;            // only if depth is tested
    bool clamps_depth;            // instead of clipping at the near and far planes
    float slope_bias, depth_bias; // polygon offset
    GfxCull cull;
    GfxBlend blend;
    struct {
        float r, g, b, a;
    } blend_color;
    bool is_mirrored; // front faces are wound clockwise
} GfxState;

// Replaces the whole state. Only what has changed reaches the driver.
void gfx_set_state(GfxState state);

// Meshes and draws

// A shader sees each as floats: GFX_UNORM8 from 0 to 1, and GFX_UINT16 as whole numbers.
typedef enum GfxScalar { GFX_FLOAT, GFX_UNORM8, GFX_UINT16 } GfxScalar;

typedef struct GfxAttribute {
    int components;
    GfxScalar scalar;
    size_t offset;
} GfxAttribute;

// The struct of one vertex or instance. Its attributes take consecutive shader locations.
typedef struct GfxLayout {
    size_t stride;
    GfxAttribute attributes[8]; // up to the first with no components
    uint32_t first_location;    // 0, but for instances that follow a mesh's attributes
} GfxLayout;

// Triangles, with 32-bit indices.
typedef struct GfxMesh {
    uint32_t vertex_array;
    GfxBuffer vertices, indices;
} GfxMesh;

// With NULL data, fill its buffers with gfx_buffer_write.
GfxMesh gfx_mesh_create(const GfxLayout *layout, const void *vertices, size_t vertex_count, const uint32_t *indices,
                        size_t index_count);
void gfx_mesh_destroy(GfxMesh mesh);
void gfx_bind_mesh(GfxMesh mesh);
// Gives the bound mesh its per-instance attributes, from instance `first` of the buffer on.
void gfx_bind_instances(const GfxLayout *layout, GfxBuffer buffer, uint32_t first);
void gfx_draw_mesh(size_t first_index, uint32_t index_count, uint32_t base_vertex, uint32_t instance_count);
// These two need no mesh: the vertex shader places each corner by gl_VertexID. A quad is an instance of a strip of 4.
void gfx_draw_quads(const GfxLayout *layout, GfxBuffer buffer, uint32_t first, uint32_t count);
void gfx_draw_triangle(void);

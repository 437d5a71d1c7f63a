#include "render/skin/skin_interop.h"

#include "compute/gl_interop.h"

extern const EmbeddedFile render_kernels[];

_Static_assert(sizeof(SkinSource) == sizeof(ModelBinding) &&
                   offsetof(SkinSource, offset) == offsetof(ModelBinding, offset),
               "the kernel reads a model's bindings as they are");

void skin_interop_init(SkinInterop *interop, Device *device) {
    const ProgramDef def = {.title = "drawing", .files = render_kernels, .main = "kernels/render/skinning.cl"};
    *interop = (SkinInterop){.device = device, .program = device ? program_load(device, &def) : NULL};
    if (device && !interop->program) {
        skin_interop_disable(interop);
    }
}

void skin_interop_free(SkinInterop *interop) {
    buffer_free(&interop->matrices);
    buffer_free(&interop->jobs);
    buffer_free(&interop->sources);
    gfx_buffer_destroy(interop->gfx_buffer);
    free(interop->host_jobs.items);
    *interop = (SkinInterop){0};
}

void skin_interop_disable(SkinInterop *interop) {
    log_warning("sharing between OpenCL and OpenGL failed, so poses are copied instead: %s", keel_last_error());
    skin_interop_free(interop);
}

uint32_t skin_interop_add_model(SkinInterop *interop, const Model *model) {
    uint32_t first = interop->source_count;
    if (interop->device) {
        buffer_upload(interop->device, &interop->sources, first * sizeof(SkinSource), model->bindings,
                      model->binding_count * sizeof(SkinSource));
        interop->source_count += model->binding_count;
    }
    return first;
}

bool skin_interop_run(SkinInterop *interop, const InterpolatedSnapshot *interpolated, uint32_t count, bool *is_new) {
    *is_new = count * sizeof(Affine) > interop->matrices.size;
    if (*is_new) {
        size_t size = 2 * sizeof(Affine) * count;
        buffer_free(&interop->matrices);
        gfx_buffer_upload(&interop->gfx_buffer, GFX_KERNEL_WRITTEN, NULL, size);
        gfx_finish();
        gl_interop_wrap(interop->device, &interop->matrices, interop->gfx_buffer.id, size);
    }
    uint32_t max_count = 0;
    for (uint32_t i = 0; i < interop->host_jobs.count; i++) {
        max_count = MAX(max_count, interop->host_jobs.items[i].count);
    }
    size_t job_bytes = interop->host_jobs.count * sizeof(SkinJob);
    buffer_reserve(interop->device, &interop->jobs, job_bytes);
    buffer_write(interop->device, &interop->jobs, 0, interop->host_jobs.items, job_bytes);
    // Finishing both queues is the only synchronisation that every driver with cl_khr_gl_sharing must honour.
    gfx_finish();
    gl_interop_acquire(interop->device, &interop->matrices);
    LAUNCH(interop->program, "compute_skinning_matrices", interop->host_jobs.count * max_count, &interop->matrices,
           &interop->jobs, NAMED(job_count, interop->host_jobs.count), max_count, &interop->sources,
           NAMED(bones, interpolated->current->shared_bones),
           NAMED(previous_bones, interpolated->previous->shared_bones), glm_clamp_zo(interpolated->blend));
    return gl_interop_release(interop->device, &interop->matrices);
}

bool skin_interop_verify(const SkinInterop *interop, const Affine *expected, uint32_t count) {
    Affine *seen = NEW(Affine, count);
    if (!seen) {
        return false;
    }
    gfx_buffer_read(interop->gfx_buffer, seen, count * sizeof(Affine));
    bool agrees = true;
    for (uint32_t i = 0; i < 12 * count; i++) {
        float wanted = expected[i / 12].rows[i / 4 % 3][i % 4], found = seen[i / 12].rows[i / 4 % 3][i % 4];
        agrees &= !isfinite(wanted) || fabsf(found - wanted) <= 1e-3f * (1 + fabsf(wanted));
    }
    free(seen);
    return agrees || FAIL("OpenGL does not see what the kernel wrote");
}

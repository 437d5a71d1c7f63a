#include "render/skin/shared_skins.h"

#include "compute/gl_interop.h"

extern const EmbeddedFile render_kernels[];

_Static_assert(sizeof(SkinSource) == sizeof(ModelBinding) &&
                   offsetof(SkinSource, offset) == offsetof(ModelBinding, offset),
               "the kernel reads a model's bindings as they are");

void shared_skins_start(SharedSkins *skins, Device *sharer) {
    const ProgramDef def = {.title = "drawing", .files = render_kernels, .main = "kernels/render/skins.cl"};
    *skins = (SharedSkins){.sharer = sharer, .program = sharer ? program_load(sharer, &def) : NULL};
    if (sharer && !skins->program) {
        shared_skins_give_up(skins);
    }
}

void shared_skins_end(SharedSkins *skins) {
    buffer_free(&skins->wrapped);
    buffer_free(&skins->jobs_on_device);
    buffer_free(&skins->sources);
    glDeleteBuffers(1, &skins->gl_buffer);
    free(skins->jobs.items);
    *skins = (SharedSkins){0};
}

void shared_skins_give_up(SharedSkins *skins) {
    log_warning("sharing between OpenCL and OpenGL failed, so poses are copied instead: %s", keel_last_error());
    shared_skins_end(skins);
}

uint32_t shared_skins_add_model(SharedSkins *skins, const Model *model) {
    uint32_t first = skins->source_count;
    if (skins->sharer) {
        buffer_upload(skins->sharer, &skins->sources, first * sizeof(SkinSource), model->bindings,
                      model->binding_count * sizeof(SkinSource));
        skins->source_count += model->binding_count;
    }
    return first;
}

bool shared_skins_begin(SharedSkins *skins, const InterpolatedSnapshot *interpolated) {
    skins->jobs.count = skins->most = 0;
    return skins->sharer && interpolated->current->shared_joints && interpolated->previous->shared_joints;
}

bool shared_skins_add(SharedSkins *skins, const InterpolatedSnapshot *interpolated, uint32_t character,
                      uint32_t first_source, uint32_t first_binding) {
    const SnapshotCharacter *now = &interpolated->current->characters[character];
    skins->most = MAX(skins->most, now->model->binding_count);
    return ARRAY_PUSH(skins->jobs, (SkinJob){first_source, now->model->binding_count, first_binding, now->first_joint,
                                             interpolated_earlier_joints(interpolated, character)});
}

static void make_room(SharedSkins *skins, size_t size) {
    buffer_free(&skins->wrapped);
    if (!skins->gl_buffer) {
        glGenBuffers(1, &skins->gl_buffer);
    }
    glBindBuffer(GL_TEXTURE_BUFFER, skins->gl_buffer);
    glBufferData(GL_TEXTURE_BUFFER, (GLsizeiptr)size, NULL, GL_DYNAMIC_COPY);
    glFinish();
    gl_interop_wrap(skins->sharer, &skins->wrapped, skins->gl_buffer, size);
}

bool shared_skins_pose(SharedSkins *skins, const InterpolatedSnapshot *interpolated, uint32_t count, bool *is_new) {
    *is_new = count * sizeof(Affine) > skins->wrapped.size;
    if (*is_new) {
        make_room(skins, 2 * sizeof(Affine) * count);
    }
    size_t job_bytes = skins->jobs.count * sizeof(SkinJob);
    buffer_reserve(skins->sharer, &skins->jobs_on_device, job_bytes);
    buffer_write(skins->sharer, &skins->jobs_on_device, 0, skins->jobs.items, job_bytes);
    // Waiting on both sides is the only hand-over that every driver with the extension must honour.
    glFinish();
    gl_interop_acquire(skins->sharer, &skins->wrapped);
    LAUNCH(skins->program, "pose_skins", skins->jobs.count * skins->most, &skins->wrapped, &skins->jobs_on_device,
           skins->jobs.count, skins->most, &skins->sources, interpolated->current->shared_joints,
           interpolated->previous->shared_joints, glm_clamp_zo(interpolated->blend));
    return gl_interop_release(skins->sharer, &skins->wrapped);
}

bool shared_skins_check(const SharedSkins *skins, const Affine *expected, uint32_t count) {
    Affine *seen = NEW(Affine, count);
    if (!seen) {
        return false;
    }
    glBindBuffer(GL_TEXTURE_BUFFER, skins->gl_buffer);
    glGetBufferSubData(GL_TEXTURE_BUFFER, 0, count * (GLsizeiptr)sizeof(Affine), seen);
    bool agrees = true;
    for (uint32_t i = 0; i < 12 * count; i++) {
        float wanted = expected[i / 12].rows[i / 4 % 3][i % 4], found = seen[i / 12].rows[i / 4 % 3][i % 4];
        agrees &= !isfinite(wanted) || fabsf(found - wanted) <= 1e-3f * (1 + fabsf(wanted));
    }
    free(seen);
    return agrees || FAIL("OpenGL does not see what the kernel wrote");
}

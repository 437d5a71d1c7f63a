#include "animation/morphs.h"

#include "animation/animator_internal.h"
#include "base/vector.h"

#include <string.h>

// The node that carries most of what the morph moves. So a face on a skinned body is masked with the head, and not with
// the node of its mesh, which is usually outside the skeleton. `sums` has room for each node.
static uint32_t carrying_node(const Model *model, uint32_t morph, float *sums) {
    memset(sums, 0, model->node_count * sizeof *sums);
    for (uint32_t m = 0; m < model->mesh_count; m++) {
        const ModelMesh *mesh = &model->meshes[m];
        uint32_t own = morph - mesh->first_morph;
        for (uint32_t i = 0; mesh->is_skinned && own < mesh->morph_count && i < mesh->vertex_count; i++) {
            const ModelVertex *vertex = &mesh->vertices[i];
            float moved = glms_vec3_norm(vec3_load(mesh->deltas[(size_t)own * mesh->vertex_count + i].position));
            for (size_t k = 0; moved > 0 && k < COUNT_OF(vertex->weights); k++) {
                sums[model->bindings[vertex->bindings[k]].node] += moved * vertex->weights[k];
            }
        }
    }
    uint32_t best = model->morphs[morph].node;
    for (uint32_t node = 0; node < model->node_count; node++) {
        best = sums[node] > sums[best] ? node : best;
    }
    return best;
}

bool skeleton_describe_morphs(HostSkeleton *skeleton, const SkeletonDef *def) {
    const Model *model = def->model;
    skeleton->morph_count = model->morph_count;
    skeleton->morphs = NEW(Morph, model->morph_count);
    float *sums = NEW(float, model->node_count);
    bool ok = skeleton->morphs && sums;
    for (uint32_t i = 0; ok && i < model->morph_count; i++) {
        uint32_t node = carrying_node(model, i, sums);
        skeleton->morphs[i] = (Morph){.index = i,
                                      .count = model->morph_count,
                                      .rest = model->morphs[i].default_weight,
                                      .affinity = def->affinity ? def->affinity[node] : LAYER_COUNT - 1,
                                      .bone_weight = def->weight ? glm_clamp_zo(def->weight[node]) : 1};
    }
    free(sums);
    return ok;
}

void morphs_renew(Animator *animator, uint32_t instance) {
    HostInstance *host = &animator->instances.items[instance];
    const HostSkeleton *skeleton = animator->skeletons.items[host->shared.skeleton];
    Table *table = &animator->morphs;
    buffer_fill(animator->device, &table->buffer, host->first_morph * sizeof(Morph), 0,
                host->morph_count * sizeof(Morph));
    range_pool_give(&table->spare, host->first_morph, host->morph_count);
    host->first_morph = host->morph_count = 0;
    for (uint32_t i = 0; i < skeleton->morph_count; i++) {
        skeleton->morphs[i].instance = instance;
    }
    if (skeleton->morph_count && table_append(animator->device, table, skeleton->morphs, skeleton->morph_count,
                                              sizeof(Morph), &host->first_morph)) {
        host->morph_count = skeleton->morph_count;
        buffer_reserve(animator->device, &animator->morph_holds, table->count * sizeof(HeldMorph));
        buffer_reserve(animator->device, &animator->morph_weights, table->count * sizeof(float));
    }
}

void morphs_enqueue(Animator *animator, const Buffer *halt, float dt) {
    uint32_t count = animator->morphs.count;
    if (count > 0) {
        LAUNCH(animator->program, "blend_morphs", count, halt, count, dt, NAMED(instances, &animator->instance_buffer),
               NAMED(skeletons, &animator->skeleton_buffer), &animator->clips.buffer, &animator->times.buffer,
               &animator->playbacks, NAMED(holds, &animator->morph_holds), &animator->morphs.buffer,
               NAMED(weights, &animator->morph_weights));
    }
}

const Buffer *animator_morph_weights(const Animator *animator) {
    return &animator->morph_weights;
}

uint32_t animator_first_morph(const Animator *animator, uint32_t instance) {
    return animator->instances.items[instance].first_morph;
}

uint32_t animator_morph_end(const Animator *animator) {
    return animator->morphs.count;
}

void animator_write_morph_holds(Animator *animator, const HeldMorph *holds) {
    buffer_write(animator->device, &animator->morph_holds, 0, holds, animator->morphs.count * sizeof *holds);
}

// Converts an FBX file's blend shapes, which Assimp gives as whole meshes, to morph targets and their tracks.
#include "asset/import/assimp/assimp_internal.h"
#include "asset/import/mesh.h"
#include "asset/model/track.h"
#include "base/ascii.h"
#include "base/vector.h"

// Each version of Assimp names a target in its own way: after its channel, its shape, or both.
static int name_score(const FbxShape *shape, const char *name) {
    bool has_channel = starts_with(name, shape->channel_name);
    const char *rest = has_channel ? name + strlen(shape->channel_name) : name;
    if (has_channel && (!rest[0] || (rest[0] == '.' && strcmp(rest + 1, shape->name) == 0))) {
        return 2;
    }
    return strcmp(name, shape->name) == 0;
}

// Shapes of several nodes may share a name.
static const FbxShape *take_shape(const Conversion *conversion, const struct aiNode *node, const char *name) {
    FbxShape *found = NULL;
    int best = 0;
    for (uint32_t i = 0; i < conversion->shapes.count; i++) {
        FbxShape *shape = &conversion->shapes.items[i];
        int score = shape->taker == node ? 0 : name_score(shape, name);
        score += score > 0 && strcmp(shape->node_name, node->mName.data) == 0 ? 2 : 0;
        if (score > best) {
            found = shape;
            best = score;
        }
    }
    if (found) {
        found->taker = node;
    }
    return found;
}

// The meshes of a node are one geometry, split by material, so they have the same targets.
static const struct aiMesh *first_mesh(const Conversion *conversion, const struct aiNode *node) {
    return node->mNumMeshes > 0 ? conversion->scene->mMeshes[node->mMeshes[0]] : NULL;
}

static bool add_morph(Conversion *conversion, uint32_t node, const FbxShape *shape, MorphSource source) {
    Model *model = conversion->model;
    if (!ARRAY_PUSH(conversion->morph_sources, source) ||
        !array_reserve(&model->morphs, &conversion->morph_capacity, (size_t)model->morph_count + 1,
                       sizeof *model->morphs)) {
        return false;
    }
    char *name = text_sanitise(shape->channel_name[shape->prefix_length] ? shape->channel_name + shape->prefix_length
                                                                         : shape->name);
    model->morphs[model->morph_count++] = (ModelMorph){name, node, shape->weight};
    conversion->sources[node].morph_count++;
    return name != NULL;
}

bool convert_node_morphs(Conversion *conversion, uint32_t node) {
    NodeSource *source = &conversion->sources[node];
    const struct aiMesh *mesh = first_mesh(conversion, source->node);
    const FbxShape *previous = NULL;
    uint32_t channel = 0;
    bool ok = true, has_in_betweens = false;
    source->first_morph = conversion->model->morph_count;
    for (unsigned i = 0; ok && mesh && i < mesh->mNumAnimMeshes; i++) {
        const FbxShape *shape = take_shape(conversion, source->node, mesh->mAnimMeshes[i]->mName.data);
        if (shape) {
            bool starts_deformer = !previous || previous->deformer != shape->deformer;
            source->has_several_deformers |= previous && starts_deformer;
            channel = starts_deformer ? 0 : channel + (previous->channel != shape->channel);
            bool starts_channel = starts_deformer || previous->channel != shape->channel;
            previous = shape;
            has_in_betweens |= shape->is_in_between;
            ok = !starts_channel || add_morph(conversion, node, shape, (MorphSource){i, .channel = channel});
            if (ok) {
                conversion->morph_sources.items[conversion->morph_sources.count - 1].target_count++;
            }
        }
    }
    return ok &&
           (!has_in_betweens || IMPORT_WARN(conversion->import, "node \"%s\": its in-between blend shapes are left out",
                                            conversion->model->nodes[node].name));
}

static void add_difference(struct aiVector3D to, struct aiVector3D from, float sum[3]) {
    glm_vec3_add(sum, (vec3){to.x - from.x, to.y - from.y, to.z - from.z}, sum);
}

static void add_target(const struct aiMesh *source, const struct aiAnimMesh *target, ModelMorphDelta *deltas) {
    for (uint32_t i = 0; target->mVertices && i < MIN(source->mNumVertices, target->mNumVertices); i++) {
        add_difference(target->mVertices[i], source->mVertices[i], deltas[i].position);
        if (target->mNormals && source->mNormals) {
            add_difference(target->mNormals[i], source->mNormals[i], deltas[i].normal);
        }
    }
}

bool convert_deltas(const Conversion *conversion, const struct aiMesh *source, ModelMesh *mesh) {
    mesh->first_morph = conversion->sources[mesh->node].first_morph;
    mesh->morph_count = conversion->sources[mesh->node].morph_count;
    size_t count = (size_t)mesh->morph_count * mesh->vertex_count;
    bool ok =
        import_charge(conversion->import, count, sizeof *mesh->deltas) && (mesh->deltas = NEW(ModelMorphDelta, count));
    for (uint32_t morph = 0; ok && morph < mesh->morph_count; morph++) {
        MorphSource targets = conversion->morph_sources.items[mesh->first_morph + morph];
        for (uint32_t i = targets.first_target;
             i < MIN(targets.first_target + targets.target_count, source->mNumAnimMeshes); i++) {
            add_target(source, source->mAnimMeshes[i], &mesh->deltas[(size_t)morph * mesh->vertex_count]);
        }
        mesh_apply_morph(mesh, morph, conversion->model->morphs[mesh->first_morph + morph].default_weight);
    }
    return ok;
}

// Each of Assimp's keys lists only the channels whose curves have a key at that time.
static bool copy_weights(const struct aiMeshMorphAnim *source, uint32_t channel, double ticks_per_second,
                         ModelTrack *track) {
    bool ok = track_allocate(track, TRACK_WEIGHT, source->mNumKeys);
    track->key_count = 0;
    for (const struct aiMeshMorphKey *key = source->mKeys; ok && key < source->mKeys + source->mNumKeys; key++) {
        for (unsigned i = 0; i < key->mNumValuesAndWeights; i++) {
            if (key->mValues[i] == channel) {
                track->times[track->key_count] = (float)(key->mTime / ticks_per_second);
                track->values[track->key_count++] = (float)key->mWeights[i];
                break;
            }
        }
    }
    return ok;
}

// Assimp names a node's morph channel "node*n".
static const struct aiMeshMorphAnim *find_channel(const struct aiAnimation *animation, const struct aiNode *node) {
    for (unsigned i = 0; i < animation->mNumMorphMeshChannels; i++) {
        const char *name = animation->mMorphMeshChannels[i]->mName.data;
        if (starts_with(name, node->mName.data) && (name[node->mName.length] == '*' || !name[node->mName.length])) {
            return animation->mMorphMeshChannels[i];
        }
    }
    return NULL;
}

bool convert_morph_channels(const Conversion *conversion, const struct aiAnimation *animation, double ticks_per_second,
                            ModelClip *clip) {
    const Model *model = conversion->model;
    bool ok = (clip->morph_channels = NEW(ModelMorphChannel, model->morph_count)) != NULL;
    for (uint32_t morph = 0; ok && morph < model->morph_count; morph++) {
        const NodeSource *holder = &conversion->sources[model->morphs[morph].node];
        const struct aiMeshMorphAnim *source = find_channel(animation, holder->node);
        ModelTrack track = {0};
        if (source && holder->has_several_deformers) { // Assimp does not say which of them a key is for
            ok = morph > holder->first_morph ||
                 IMPORT_WARN(
                     conversion->import,
                     "clip \"%s\": node \"%s\" has several blend shape deformers, so its weights are not animated",
                     clip->name, model->nodes[model->morphs[morph].node].name);
        } else if (source) {
            ok = copy_weights(source, conversion->morph_sources.items[morph].channel, ticks_per_second, &track);
        }
        if (track.key_count > 0) {
            clip->morph_channels[clip->morph_channel_count++] = (ModelMorphChannel){morph, track};
        } else {
            free(track.times);
            free(track.values);
        }
    }
    return ok;
}

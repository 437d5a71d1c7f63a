// The "joints" object of traces and poses: each bone's world position.
#pragma once

#include "asset/model/model.h"
#include "cli/json_writer.h"

// `world_matrices` holds one matrix for each node.
static inline void write_bone_positions(JsonWriter *writer, const Model *model, const Affine *world_matrices) {
    writer_begin_object(writer, "joints");
    for (uint32_t i = 0; i < model->node_count; i++) {
        if (model->nodes[i].is_bone) {
            const float position[] = {world_matrices[i].rows[0][3], world_matrices[i].rows[1][3],
                                      world_matrices[i].rows[2][3]};
            writer_floats(writer, model->nodes[i].name, position, 3);
        }
    }
    writer_end_object(writer);
}

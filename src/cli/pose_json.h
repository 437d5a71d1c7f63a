// The members that describe a pose, in traces and in the output of `keel pose` and `keel inspect`.
#pragma once

#include "asset/model/model.h"
#include "cli/json_writer.h"

// Each bone's world position. `world_matrices` holds one matrix for each node.
static inline void write_bone_members(JsonWriter *writer, const Model *model, const Affine *world_matrices) {
    for (uint32_t i = 0; i < model->node_count; i++) {
        if (model->nodes[i].is_bone) {
            const float position[] = {world_matrices[i].rows[0][3], world_matrices[i].rows[1][3],
                                      world_matrices[i].rows[2][3]};
            writer_floats(writer, model->nodes[i].name, position, 3);
        }
    }
}

static inline void write_bone_positions(JsonWriter *writer, const Model *model, const Affine *world_matrices) {
    writer_begin_object(writer, "joints");
    write_bone_members(writer, model, world_matrices);
    writer_end(writer);
}

static inline void write_bounds(JsonWriter *writer, bool has_bounds, const float low[3], const float high[3]) {
    if (!has_bounds) {
        writer_text(writer, "bounds", NULL);
        return;
    }
    writer_begin_list(writer, "bounds");
    writer_floats(writer, NULL, low, 3);
    writer_floats(writer, NULL, high, 3);
    writer_end(writer);
}

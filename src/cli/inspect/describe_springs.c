// Describes a model's spring bones, chain by chain.
#include "asset/model/pose.h"
#include "cli/inspect/describe.h"

// How many bones swing from a node down, or 0 unless it is the first of a chain.
static uint32_t chain_length(const Model *model, uint32_t first) {
    bool is_first = springs_swing(&model->springs, first);
    for (int32_t above = model->nodes[first].parent; is_first && above >= 0; above = model->nodes[above].parent) {
        is_first = !springs_swing(&model->springs, (uint32_t)above);
    }
    uint32_t count = 0;
    for (uint32_t node = first; is_first && node < model->node_count; node++) {
        count += springs_swing(&model->springs, node) && model_in_subtree(model, (int32_t)node, (int32_t)first);
    }
    return count;
}

void describe_springs(const Model *model) {
    uint32_t chains = 0;
    for (uint32_t node = 0; node < model->node_count; node++) {
        uint32_t count = chain_length(model, node);
        if (count > 0) {
            uint32_t colliders = model->springs.bones.items[node].link_count;
            printf("%s  %s: %u bone%s, %u collider%s\n", chains++ ? "" : "Spring bones\n", model->nodes[node].name,
                   count, count == 1 ? "" : "s", colliders, colliders == 1 ? "" : "s");
        }
    }
}

void describe_springs_json(JsonWriter *writer, const Model *model) {
    writer_begin_object(writer, "springs");
    for (uint32_t node = 0; node < model->node_count; node++) {
        uint32_t count = chain_length(model, node);
        if (count > 0) {
            writer_begin_object(writer, model->nodes[node].name);
            writer_integer(writer, "bones", count);
            writer_integer(writer, "colliders", model->springs.bones.items[node].link_count);
            writer_end(writer);
        }
    }
    writer_end(writer);
}

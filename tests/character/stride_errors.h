// Measures how a walking character's feet slip, on its skinned vertices, and how near its shins come to each other.
#pragma once

#include "asset/character/character_file.h"
#include "asset/model/pose.h"
#include "tests/character/bones.h"

#define TOUCHING 0.005F // metres above the floor

typedef struct StrideErrors {
    float slip;     // m/s: the mean while a foot is on the floor
    float planted;  // the share of the time for which a foot is
    float shin_gap; // m: the least
} StrideErrors;

// A rolling foot has one point at rest, so this is the least movement among the vertices that touch the floor.
static inline float foot_slide(const Model *model, const bool *is_of_foot, const Bones *before, const Bones *now) {
    float least = INFINITY;
    for (const ModelMesh *mesh = model->meshes; mesh < model->meshes + model->mesh_count; mesh++) {
        for (const ModelVertex *vertex = mesh->vertices; vertex < mesh->vertices + mesh->vertex_count; vertex++) {
            if (*is_of_foot++) {
                vec3s from, to;
                model_skin_vertex(model, (const Affine *)now->matrices, vertex, to.raw);
                if (to.y < TOUCHING) {
                    model_skin_vertex(model, (const Affine *)before->matrices, vertex, from.raw);
                    least = from.y < TOUCHING ? fminf(least, hypotf(to.x - from.x, to.z - from.z)) : least;
                }
            }
        }
    }
    return least;
}

// For each vertex of each mesh in turn.
static inline bool *mark_foot(const Model *model, int32_t foot) {
    size_t count = 0;
    for (uint32_t i = 0; i < model->mesh_count; i++) {
        count += model->meshes[i].vertex_count;
    }
    bool *marks = NEW(bool, count), *mark = marks;
    for (const ModelMesh *mesh = model->meshes; mesh < model->meshes + model->mesh_count; mesh++) {
        for (uint32_t i = 0; i < mesh->vertex_count; i++) {
            *mark++ = model_in_subtree(model, (int32_t)model_dominant_node(model, &mesh->vertices[i]), foot);
        }
    }
    return marks;
}

static inline float shins_apart(const Rig *rig, const Bones *bones) {
    enum { POINTS = 9 };
    float least = INFINITY;
    for (int i = 0; i < POINTS * POINTS; i++) {
        vec3s points[2];
        for (int side = 0; side < 2; side++) {
            points[side] = glms_vec3_lerp(origin_of(&bones->matrices[rig->legs[side].lower]),
                                          origin_of(&bones->matrices[rig->legs[side].end]),
                                          (float)(side ? i % POINTS : i / POINTS) / (POINTS - 1));
        }
        least = fminf(least, glms_vec3_distance(points[0], points[1]));
    }
    return least;
}

// It starts at the origin facing +z, and travels this many degrees to its left.
static inline StrideErrors measure_stride(const Fixture *fixture, const CharacterFile *character, keel_input input,
                                          float degrees, float seconds) {
    static Bones bones[2];
    keel_figure figure = keel_character_figure(fixture->world, fixture->hero);
    float length = input.move.x;
    input.move = (keel_vec3){length * sinf(degrees * DEGREES), 0, length * cosf(degrees * DEGREES)};
    assert_ok(keel_character_teleport(fixture->world, fixture->hero, (keel_vec3){0}, 0));
    set_input(fixture, input);
    run_for(fixture, 0.8F);
    read_bones(fixture->world, figure, &bones[1]);
    bool *feet[] = {mark_foot(character->model, character->rig.legs[0].end),
                    mark_foot(character->model, character->rig.legs[1].end)};
    StrideErrors errors = {.shin_gap = INFINITY};
    int ticks = (int)(seconds * fixture->rate), planted = 0;
    for (int tick = 0; tick < ticks; tick++) {
        run_for(fixture, 0);
        read_bones(fixture->world, figure, &bones[tick % 2]);
        errors.shin_gap = fminf(errors.shin_gap, shins_apart(&character->rig, &bones[tick % 2]));
        for (int side = 0; side < 2; side++) {
            float slide = foot_slide(character->model, feet[side], &bones[1 - tick % 2], &bones[tick % 2]);
            errors.slip += isfinite(slide) ? slide : 0;
            planted += isfinite(slide) != 0;
        }
    }
    errors.slip *= fixture->rate / (float)MAX(planted, 1);
    errors.planted = (float)planted / (2 * (float)ticks);
    free(feet[0]);
    free(feet[1]);
    return errors;
}

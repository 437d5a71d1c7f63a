// An empty Jolt world, with its default solver settings, on two threads in all.
#pragma once

#include <Jolt/Jolt.h>

#include <Jolt/Core/Factory.h>
#include <Jolt/Core/JobSystemThreadPool.h>
#include <Jolt/Core/TempAllocator.h>
#include <Jolt/Physics/Body/BodyCreationSettings.h>
#include <Jolt/Physics/Collision/BroadPhase/BroadPhaseLayerInterfaceTable.h>
#include <Jolt/Physics/Collision/BroadPhase/ObjectVsBroadPhaseLayerFilterTable.h>
#include <Jolt/Physics/Collision/ObjectLayerPairFilterTable.h>
#include <Jolt/Physics/Collision/Shape/BoxShape.h>
#include <Jolt/Physics/Collision/Shape/CapsuleShape.h>
#include <Jolt/Physics/PhysicsSystem.h>
#include <Jolt/RegisterTypes.h>

#include "keel/base.h"

#include <cstdio>
#include <optional>
#include <vector>

enum Layer : JPH::uint8 { NON_MOVING, MOVING, LAYER_COUNT };

inline JPH::Vec3 to_jolt(keel_vec3 v) {
    return {v.x, v.y, v.z};
}

struct JoltLibrary {
    JoltLibrary() {
        JPH::RegisterDefaultAllocator();
        JPH::Factory::sInstance = new JPH::Factory;
        JPH::RegisterTypes();
    }

    ~JoltLibrary() {
        JPH::UnregisterTypes();
        delete JPH::Factory::sInstance;
        JPH::Factory::sInstance = nullptr;
    }
};

struct JoltWorld : JoltLibrary {
    static constexpr int worker_threads = 1; // the calling thread works too
    // Jolt drops contacts beyond its limits, so these leave room, and a step fails if they are ever reached.
    static constexpr uint32_t pairs_per_body = 12, contacts_per_body = 8;
    static constexpr size_t scratch_per_body = 10 << 10, min_scratch = 16 << 20, max_scratch = 1U << 31;

    JPH::BroadPhaseLayerInterfaceTable trees{LAYER_COUNT, LAYER_COUNT};
    JPH::ObjectLayerPairFilterTable pair_filter{LAYER_COUNT};
    std::optional<JPH::ObjectVsBroadPhaseLayerFilterTable> tree_filter;
    JPH::TempAllocatorImplWithMallocFallback scratch;
    JPH::JobSystemThreadPool jobs{JPH::cMaxPhysicsJobs, JPH::cMaxPhysicsBarriers, worker_threads};
    JPH::PhysicsSystem system;

    // Room for contacts is sized by `body_count`, and `idle_count` more bodies get none.
    JoltWorld(uint32_t body_count, keel_vec3 gravity, uint32_t idle_count = 0)
        : scratch(static_cast<JPH::uint>(std::min(min_scratch + scratch_per_body * body_count, max_scratch))) {
        trees.MapObjectToBroadPhaseLayer(NON_MOVING, JPH::BroadPhaseLayer(NON_MOVING));
        trees.MapObjectToBroadPhaseLayer(MOVING, JPH::BroadPhaseLayer(MOVING));
        pair_filter.EnableCollision(MOVING, NON_MOVING);
        pair_filter.EnableCollision(MOVING, MOVING);
        tree_filter.emplace(trees, LAYER_COUNT, pair_filter, LAYER_COUNT);
        uint32_t max_bodies = body_count + 128;
        system.Init(max_bodies + idle_count, 0, pairs_per_body * max_bodies, contacts_per_body * max_bodies, trees,
                    *tree_filter, pair_filter);
        system.SetGravity(to_jolt(gravity));
    }

    bool step(float seconds) {
        if (system.Update(seconds, 1, &scratch, &jobs) != JPH::EPhysicsUpdateError::None) {
            std::fputs("Jolt ran out of room for contacts: raise the limits in jolt_world.h\n", stderr);
            return false;
        }
        return true;
    }
};

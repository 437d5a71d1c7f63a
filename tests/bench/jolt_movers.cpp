// Jolt's CharacterVirtual, with stairs and sticking to the floor, on two threads in all. They pass through each other.
#include "tests/bench/jolt_world.h"

#include <Jolt/Physics/Character/CharacterVirtual.h>
#include <Jolt/Physics/Collision/Shape/MeshShape.h>

#include "tests/bench/movers.h"

#include <atomic>
#include <chrono>

namespace {

constexpr float radius = 0.3F, height = 1.8F, step_height = 0.35F, gravity = 10, tick_seconds = 1.0F / 60;
constexpr uint32_t batch = 16;

} // namespace

struct Walkers : JoltWorld {
    std::vector<JPH::Ref<JPH::CharacterVirtual>> characters;
    JPH::TempAllocatorImpl thread_scratch[2]{JPH::TempAllocatorImpl(1 << 20), JPH::TempAllocatorImpl(1 << 20)};
    float speed;
    std::chrono::duration<double> moving{};

    explicit Walkers(const Yard &yard) : JoltWorld(4 * yard.crate_count, {0, -gravity, 0}), speed(yard.speed) {
        add_ground(yard);
        JPH::Ref<JPH::BoxShape> box = new JPH::BoxShape(JPH::Vec3::sReplicate(yard.crate_size / 2));
        box->SetDensity(yard.crate_density);
        for (uint32_t i = 0; i < yard.crate_count; i++) {
            JPH::BodyCreationSettings crate(box, to_jolt(yard.crates[i]), JPH::Quat::sIdentity(),
                                            JPH::EMotionType::Dynamic, MOVING);
            crate.mFriction = 0.6F;
            system.GetBodyInterface().CreateAndAddBody(crate, JPH::EActivation::Activate);
        }
        system.OptimizeBroadPhase();

        JPH::CharacterVirtualSettings settings;
        settings.mShape = new JPH::CapsuleShape(height / 2 - radius, radius);
        settings.mShapeOffset = {0, height / 2, 0};
        settings.mSupportingVolume = JPH::Plane(JPH::Vec3::sAxisY(), -radius);
        settings.mMaxSlopeAngle = JPH::DegreesToRadians(46);
        settings.mMass = 80;
        settings.mMaxStrength = 2000; // as Keel's 25 N a kilogram
        for (uint32_t i = 0; i < yard.walker_count; i++) {
            characters.emplace_back(
                new JPH::CharacterVirtual(&settings, to_jolt(yard.walkers[i]), JPH::Quat::sIdentity(), &system));
        }
    }

    void add_ground(const Yard &yard) {
        JPH::TriangleList triangles;
        for (const uint32_t *corner = yard.indices; triangles.size() < yard.triangle_count; corner += 3) {
            triangles.emplace_back(to_jolt(yard.vertices[corner[0]]), to_jolt(yard.vertices[corner[1]]),
                                   to_jolt(yard.vertices[corner[2]]));
        }
        JPH::BodyCreationSettings ground(new JPH::MeshShapeSettings(triangles), JPH::RVec3::sZero(),
                                         JPH::Quat::sIdentity(), JPH::EMotionType::Static, STILL);
        ground.mFriction = 0.6F;
        system.GetBodyInterface().CreateAndAddBody(ground, JPH::EActivation::DontActivate);
    }

    void move(uint32_t walker, uint32_t tick, JPH::TempAllocator &memory) {
        JPH::CharacterVirtual &character = *characters[walker];
        bool stands = character.GetGroundState() == JPH::CharacterBase::EGroundState::OnGround;
        float falling = (stands ? 0 : character.GetLinearVelocity().GetY()) - gravity * tick_seconds;
        character.SetLinearVelocity(to_jolt(yard_steer(walker, tick)) * speed + JPH::Vec3(0, falling, 0));
        JPH::CharacterVirtual::ExtendedUpdateSettings steps;
        steps.mWalkStairsStepUp = {0, step_height, 0};
        steps.mStickToFloorStepDown = {0, -step_height, 0};
        character.ExtendedUpdate(tick_seconds, system.GetGravity(), steps,
                                 system.GetDefaultBroadPhaseLayerFilter(MOVING), system.GetDefaultLayerFilter(MOVING),
                                 {}, {}, memory);
    }

    void move_all(uint32_t tick) {
        std::atomic<uint32_t> next{0};
        JPH::JobSystem::Barrier *barrier = jobs.CreateBarrier();
        for (JPH::TempAllocator &memory : thread_scratch) {
            barrier->AddJob(jobs.CreateJob("characters", JPH::Color::sGreen, [this, tick, &next, &memory] {
                for (uint32_t first; (first = next.fetch_add(batch)) < characters.size();) {
                    for (uint32_t i = first; i < first + batch && i < characters.size(); i++) {
                        move(i, tick, memory);
                    }
                }
            }));
        }
        jobs.WaitForJobs(barrier);
        jobs.DestroyBarrier(barrier);
    }
};

Walkers *walkers_create(const Yard *yard) {
    return new Walkers(*yard);
}

bool walkers_step(Walkers *walkers, uint32_t tick) {
    auto start = std::chrono::steady_clock::now();
    walkers->move_all(tick);
    walkers->moving += std::chrono::steady_clock::now() - start;
    return walkers->step(tick_seconds);
}

double walkers_moving_seconds(const Walkers *walkers) {
    return walkers->moving.count();
}

bool walkers_feet(Walkers *walkers, uint32_t walker, keel_vec3 *feet) {
    JPH::RVec3 at = walkers->characters[walker]->GetPosition();
    *feet = {at.GetX(), at.GetY(), at.GetZ()};
    return walkers->characters[walker]->IsSupported();
}

void walkers_destroy(Walkers *walkers) {
    delete walkers;
}

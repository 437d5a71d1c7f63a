// The character benchmark for Jolt: CharacterVirtual, with stair walking and stick-to-floor, on two threads in all. The
// characters pass through each other.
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

struct Movers : JoltWorld {
    std::vector<JPH::Ref<JPH::CharacterVirtual>> characters;
    JPH::TempAllocatorImpl thread_scratch[2]{JPH::TempAllocatorImpl(1 << 20), JPH::TempAllocatorImpl(1 << 20)};
    float speed;
    std::chrono::duration<double> moving{};

    explicit Movers(const Terrain &terrain)
        : JoltWorld(4 * terrain.crate_count, {0, -gravity, 0}), speed(terrain.speed) {
        add_ground(terrain);
        JPH::Ref<JPH::BoxShape> box = new JPH::BoxShape(JPH::Vec3::sReplicate(terrain.crate_size / 2));
        box->SetDensity(terrain.crate_density);
        for (uint32_t i = 0; i < terrain.crate_count; i++) {
            JPH::BodyCreationSettings crate(box, to_jolt(terrain.crates[i]), JPH::Quat::sIdentity(),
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
        for (uint32_t i = 0; i < terrain.mover_count; i++) {
            characters.emplace_back(
                new JPH::CharacterVirtual(&settings, to_jolt(terrain.movers[i]), JPH::Quat::sIdentity(), &system));
        }
    }

    void add_ground(const Terrain &terrain) {
        JPH::TriangleList triangles;
        for (const uint32_t *corner = terrain.indices; triangles.size() < terrain.triangle_count; corner += 3) {
            triangles.emplace_back(to_jolt(terrain.vertices[corner[0]]), to_jolt(terrain.vertices[corner[1]]),
                                   to_jolt(terrain.vertices[corner[2]]));
        }
        JPH::BodyCreationSettings ground(new JPH::MeshShapeSettings(triangles), JPH::RVec3::sZero(),
                                         JPH::Quat::sIdentity(), JPH::EMotionType::Static, NON_MOVING);
        ground.mFriction = 0.6F;
        system.GetBodyInterface().CreateAndAddBody(ground, JPH::EActivation::DontActivate);
    }

    void move(uint32_t mover, uint32_t tick, JPH::TempAllocator &memory) {
        JPH::CharacterVirtual &character = *characters[mover];
        bool is_grounded = character.GetGroundState() == JPH::CharacterBase::EGroundState::OnGround;
        float falling = (is_grounded ? 0 : character.GetLinearVelocity().GetY()) - gravity * tick_seconds;
        character.SetLinearVelocity(to_jolt(steering_direction(mover, tick)) * speed + JPH::Vec3(0, falling, 0));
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

Movers *movers_create(const Terrain *terrain) {
    return new Movers(*terrain);
}

bool movers_step(Movers *movers, uint32_t tick) {
    auto start = std::chrono::steady_clock::now();
    movers->move_all(tick);
    movers->moving += std::chrono::steady_clock::now() - start;
    return movers->step(tick_seconds);
}

double movers_move_seconds(const Movers *movers) {
    return movers->moving.count();
}

bool movers_feet(Movers *movers, uint32_t mover, keel_vec3 *feet) {
    JPH::RVec3 at = movers->characters[mover]->GetPosition();
    *feet = {at.GetX(), at.GetY(), at.GetZ()};
    return movers->characters[mover]->IsSupported();
}

void movers_destroy(Movers *movers) {
    delete movers;
}

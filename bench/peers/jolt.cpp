// Runs a scene in Jolt: one collision step, default iterations.
// Careful: swept motion, the gyroscopic term, boxes with sharp edges, and later sleep.
#include "adapter.hpp"

#include <Jolt/Jolt.h>  // must come before Jolt's other headers

#include <Jolt/Core/Factory.h>
#include <Jolt/Core/JobSystemThreadPool.h>
#include <Jolt/Core/TempAllocator.h>
#include <Jolt/Physics/Body/BodyCreationSettings.h>
#include <Jolt/Physics/Collision/GroupFilterTable.h>
#include <Jolt/Physics/Collision/Shape/BoxShape.h>
#include <Jolt/Physics/Collision/Shape/CapsuleShape.h>
#include <Jolt/Physics/Collision/Shape/ConvexHullShape.h>
#include <Jolt/Physics/Collision/Shape/CylinderShape.h>
#include <Jolt/Physics/Collision/Shape/PlaneShape.h>
#include <Jolt/Physics/Collision/Shape/SphereShape.h>
#include <Jolt/Physics/Constraints/PointConstraint.h>
#include <Jolt/Physics/PhysicsSystem.h>
#include <Jolt/RegisterTypes.h>

#include <map>
#include <tuple>

namespace {

using namespace adapter;

JPH::Vec3 to_peer(const Vec& v) { return {float(v[0]), float(v[1]), float(v[2])}; }
JPH::Quat to_peer(const Quat& q) { return {float(q[1]), float(q[2]), float(q[3]), float(q[0])}; }
Vec from_peer(JPH::Vec3 v) { return {v.GetX(), v.GetY(), v.GetZ()}; }
Quat from_peer(JPH::Quat q) { return {q.GetW(), q.GetX(), q.GetY(), q.GetZ()}; }

// Static and moving bodies each get a broad-phase tree; a pair counts when either of the two moves.
constexpr JPH::ObjectLayer fixed = 0, moving = 1;

struct Trees final : JPH::BroadPhaseLayerInterface {
    JPH::uint GetNumBroadPhaseLayers() const override { return 2; }
    JPH::BroadPhaseLayer GetBroadPhaseLayer(JPH::ObjectLayer layer) const override {
        return JPH::BroadPhaseLayer(JPH::uint8(layer));
    }
};

struct TreeFilter final : JPH::ObjectVsBroadPhaseLayerFilter {
    bool ShouldCollide(JPH::ObjectLayer layer, JPH::BroadPhaseLayer tree) const override {
        return layer == moving || tree.GetValue() == moving;
    }
};

struct PairFilter final : JPH::ObjectLayerPairFilter {
    bool ShouldCollide(JPH::ObjectLayer a, JPH::ObjectLayer b) const override { return a == moving || b == moving; }
};

class World {
public:
    World(const Scene& scene, const Options& options)
        : careful_(options.careful),
          scratch_((1 << 22) + 1024 * contact_room(scene)),
          jobs_(JPH::cMaxPhysicsJobs, JPH::cMaxPhysicsBarriers, options.threads - 1) {
        const auto count = JPH::uint(scene.bodies.size());
        system_.Init(count + 1, 0, 2 * contact_room(scene), contact_room(scene), trees_, tree_filter_, pair_filter_);
        system_.SetGravity(to_peer(scene.gravity));
        system_.SetCombineRestitution(
            [](const JPH::Body& a, const JPH::SubShapeID&, const JPH::Body& b, const JPH::SubShapeID&) {
                return pair_e(a.GetRestitution(), b.GetRestitution());
            });
        system_.SetCombineFriction([](const JPH::Body& a, const JPH::SubShapeID&, const JPH::Body& b,
                                      const JPH::SubShapeID&) { return pair_mu(a.GetFriction(), b.GetFriction()); });
        JPH::PhysicsSettings settings;
        settings.mMinVelocityForRestitution = float(scene.rest_speed);
        settings.mAllowSleeping = scene.sleep;
        if (careful_) settings.mPointVelocitySleepThreshold = careful_sleep_speed;
        system_.SetPhysicsSettings(settings);
        for (const Body& body : scene.bodies) add(body, scene);
        for (const Joint& joint : scene.joints) add(joint);
        system_.OptimizeBroadPhase();
    }

    void step(double seconds) {
        if (system_.Update(float(seconds), 1, &scratch_, &jobs_) != JPH::EPhysicsUpdateError::None)
            throw std::runtime_error("Jolt ran out of room and dropped contacts: raise contact_room");
    }

    State state(std::size_t i) const {
        const JPH::Body& body = *moving_[i];
        return {from_peer(body.GetPosition()), from_peer(body.GetRotation()), from_peer(body.GetLinearVelocity()),
                from_peer(body.GetAngularVelocity())};
    }

private:
    static JPH::uint contact_room(const Scene& scene) { return JPH::uint(1024 + 8 * scene.bodies.size()); }

    JPH::ShapeRefC shape_of(const Body& body) {
        if (body.shape == Shape::plane) return new JPH::PlaneShape(JPH::Plane(to_peer(body.normal), 0));
        JPH::ShapeRefC& shape = shapes_[{body.shape, body.half, body.points}];
        if (shape) return shape;
        if (body.shape == Shape::sphere) return shape = new JPH::SphereShape(float(body.inner_radius()));
        const float radius = float(body.half[0]), height = float(body.half[1]);
        const float rounding = careful_ ? 0 : JPH::cDefaultConvexRadius;
        if (body.shape == Shape::capsule) return shape = new JPH::CapsuleShape(height - radius, radius);
        if (body.shape == Shape::cylinder) return shape = new JPH::CylinderShape(height, radius, rounding);
        if (body.shape == Shape::box) return shape = new JPH::BoxShape(to_peer(body.half), rounding);
        JPH::Array<JPH::Vec3> points;
        for (const Vec& point : body.points) points.push_back(to_peer(point));
        return shape = JPH::ConvexHullShapeSettings(points, rounding).Create().Get();
    }

    void add(const Body& body, const Scene& scene) {
        using Dofs = JPH::EAllowedDOFs;
        JPH::BodyCreationSettings def(shape_of(body), to_peer(body.start.position), to_peer(body.start.orientation),
                                      body.moves ? JPH::EMotionType::Dynamic : JPH::EMotionType::Static,
                                      body.moves ? moving : fixed);
        def.mLinearVelocity = to_peer(body.start.velocity);
        def.mAngularVelocity = to_peer(body.start.angular_velocity);
        def.mRestitution = body.surface.e;
        def.mFriction = body.surface.mu;
        def.mLinearDamping = def.mAngularDamping = 0;
        def.mMaxLinearVelocity = def.mMaxAngularVelocity = no_speed_limit;
        def.mAllowSleeping = scene.sleep;
        def.mAllowedDOFs = scene.rotation ? Dofs::All : Dofs::TranslationX | Dofs::TranslationY | Dofs::TranslationZ;
        def.mApplyGyroscopicForce = careful_ && scene.rotation;
        def.mMotionQuality = careful_ ? JPH::EMotionQuality::LinearCast : JPH::EMotionQuality::Discrete;
        def.mOverrideMassProperties = JPH::EOverrideMassProperties::CalculateInertia;
        def.mMassPropertiesOverride.mMass = float(body.mass);

        JPH::BodyInterface& bodies = system_.GetBodyInterfaceNoLock();
        JPH::Body* made = bodies.CreateBody(def);
        // Set directly: given as mass properties, a very small inertia would be replaced by that of a 1 m ball.
        if (body.moves && scene.rotation)
            made->GetMotionProperties()->SetInverseInertia(to_peer(body.inertia).Reciprocal(), JPH::Quat::sIdentity());
        bodies.AddBody(made->GetID(), body.moves ? JPH::EActivation::Activate : JPH::EActivation::DontActivate);
        if (body.moves) moving_.push_back(made);
    }

    void add(const Joint& joint) {
        JPH::PointConstraintSettings def;
        def.mPoint1 = def.mPoint2 = to_peer(joint.at);
        system_.AddConstraint(def.Create(joint.b ? *moving_[*joint.b] : JPH::Body::sFixedToWorld, *moving_[joint.a]));
        if (!joint.b) return;
        if (joined_ == nullptr) joined_ = new JPH::GroupFilterTable(JPH::uint(moving_.size()));
        for (const std::size_t i : {joint.a, *joint.b}) moving_[i]->SetCollisionGroup({joined_, 0, JPH::uint32(i)});
        joined_->DisableCollision(JPH::uint32(joint.a), JPH::uint32(*joint.b));
    }

    bool careful_;
    JPH::Ref<JPH::GroupFilterTable> joined_;
    Trees trees_;
    TreeFilter tree_filter_;
    PairFilter pair_filter_;
    JPH::TempAllocatorImpl scratch_;
    JPH::JobSystemThreadPool jobs_;
    JPH::PhysicsSystem system_;
    std::map<std::tuple<Shape, Vec, std::vector<Vec>>, JPH::ShapeRefC> shapes_;
    std::vector<JPH::Body*> moving_;
};

}  // namespace

int main(int argc, char** argv) {
    JPH::RegisterDefaultAllocator();
    JPH::Factory factory;
    JPH::Factory::sInstance = &factory;
    JPH::RegisterTypes();
    return adapter::run<World>(argc, argv);
}

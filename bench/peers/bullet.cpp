// Runs a scene in Bullet: one fixed step of 10 iterations, on one thread. The gyroscopic term is always on.
// Careful: swept motion that bounces, and later sleep.
#include "adapter.hpp"

#include <btBulletDynamicsCommon.h>

#include <map>
#include <memory>
#include <tuple>

namespace {

using namespace adapter;

btVector3 to_peer(const Vec& v) { return {btScalar(v[0]), btScalar(v[1]), btScalar(v[2])}; }
btQuaternion to_peer(const Quat& q) { return {btScalar(q[1]), btScalar(q[2]), btScalar(q[3]), btScalar(q[0])}; }
Vec from_peer(const btVector3& v) { return {v.x(), v.y(), v.z()}; }
Quat from_peer(const btQuaternion& q) { return {q.w(), q.x(), q.y(), q.z()}; }

// m. A hull's margin lies outside its points, and the default of 4 cm would make it a larger body.
constexpr btScalar hull_margin = 0.002f;

class World {
public:
    World(const Scene& scene, const Options& options)
        : careful_(options.careful),
          dispatcher_(&configuration_),
          world_(&dispatcher_, &broad_phase_, &solver_, &configuration_) {
        require(options.threads == 1, "this peer runs on one thread only");
        gCalculateCombinedRestitutionCallback = [](const btCollisionObject* a, const btCollisionObject* b) -> btScalar {
            return pair_e(float(a->getRestitution()), float(b->getRestitution()));
        };
        gCalculateCombinedFrictionCallback = [](const btCollisionObject* a, const btCollisionObject* b) -> btScalar {
            return pair_mu(float(a->getFriction()), float(b->getFriction()));
        };
        configuration_.setPlaneConvexMultipointIterations();  // or a box finds only one corner on a plane per step
        world_.setGravity(to_peer(scene.gravity));
        world_.setForceUpdateAllAabbs(false);
        world_.getSolverInfo().m_restitutionVelocityThreshold = btScalar(scene.rest_speed);
        world_.setApplySpeculativeContactRestitution(careful_);
        for (const Body& body : scene.bodies) add(body, scene);
        for (const Joint& joint : scene.joints) add(joint);
    }

    World(const World&) = delete;
    World& operator=(const World&) = delete;
    ~World() {
        for (const auto& joint : joints_) world_.removeConstraint(joint.get());
    }

    void step(double seconds) { world_.stepSimulation(btScalar(seconds), 0); }

    State state(std::size_t i) const {
        const btRigidBody& body = *moving_[i];
        return {from_peer(body.getCenterOfMassPosition()), from_peer(body.getOrientation()),
                from_peer(body.getLinearVelocity()), from_peer(body.getAngularVelocity())};
    }

private:
    btCollisionShape* shape_of(const Body& body) {
        auto& shape = shapes_[{body.shape, body.shape == Shape::plane ? body.normal : body.half, body.points}];
        if (shape) return shape.get();
        switch (body.shape) {
            case Shape::sphere: shape = std::make_unique<btSphereShape>(btScalar(body.inner_radius())); break;
            case Shape::box: shape = std::make_unique<btBoxShape>(to_peer(body.half)); break;
            case Shape::plane: shape = std::make_unique<btStaticPlaneShape>(to_peer(body.normal), 0); break;
            case Shape::cylinder: shape = std::make_unique<btCylinderShape>(to_peer(body.half)); break;
            case Shape::capsule:
                shape = std::make_unique<btCapsuleShape>(btScalar(body.half[0]),
                                                         btScalar(2 * (body.half[1] - body.half[0])));
                break;
            case Shape::hull: {
                auto hull = std::make_unique<btConvexHullShape>();
                hull->setMargin(hull_margin);
                for (const Vec& point : body.points) hull->addPoint(to_peer(point));
                shape = std::move(hull);
            }
        }
        return shape.get();
    }

    void add(const Body& body, const Scene& scene) {
        btRigidBody::btRigidBodyConstructionInfo def(body.moves ? btScalar(body.mass) : 0, nullptr, shape_of(body),
                                                     to_peer(body.moves ? body.inertia : Vec{}));
        def.m_startWorldTransform = btTransform(to_peer(body.start.orientation), to_peer(body.start.position));
        def.m_restitution = body.surface.e;
        def.m_friction = body.surface.mu;
        def.m_linearDamping = def.m_angularDamping = 0;
        if (careful_) def.m_linearSleepingThreshold = def.m_angularSleepingThreshold = careful_sleep_speed;

        btRigidBody& made = *bodies_.emplace_back(std::make_unique<btRigidBody>(def));
        if (body.moves) {
            made.setLinearVelocity(to_peer(body.start.velocity));
            made.setAngularVelocity(to_peer(body.start.angular_velocity));
            if (!scene.rotation) made.setAngularFactor(0);
            if (!scene.sleep) made.setActivationState(DISABLE_DEACTIVATION);
            if (careful_) {
                made.setCcdMotionThreshold(btScalar(body.inner_radius()));
                made.setCcdSweptSphereRadius(btScalar(0.5 * body.inner_radius()));
            }
            moving_.push_back(&made);
        }
        world_.addRigidBody(&made);
    }

    void add(const Joint& joint) {
        const auto own = [&](std::size_t i) {
            return moving_[i]->getCenterOfMassTransform().invXform(to_peer(joint.at));
        };
        joints_.push_back(joint.b ? std::make_unique<btPoint2PointConstraint>(*moving_[joint.a], *moving_[*joint.b],
                                                                              own(joint.a), own(*joint.b))
                                  : std::make_unique<btPoint2PointConstraint>(*moving_[joint.a], own(joint.a)));
        world_.addConstraint(joints_.back().get(), true);
    }

    bool careful_;
    std::map<std::tuple<Shape, Vec, std::vector<Vec>>, std::unique_ptr<btCollisionShape>> shapes_;
    std::vector<std::unique_ptr<btRigidBody>> bodies_;  // these outlive the world, which reads them as it ends
    std::vector<btRigidBody*> moving_;
    std::vector<std::unique_ptr<btTypedConstraint>> joints_;
    btDefaultCollisionConfiguration configuration_;
    btCollisionDispatcher dispatcher_;
    btDbvtBroadphase broad_phase_;
    btSequentialImpulseConstraintSolver solver_;
    btDiscreteDynamicsWorld world_;
};

}  // namespace

int main(int argc, char** argv) { return adapter::run<World>(argc, argv); }

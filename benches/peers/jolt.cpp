// Jolt's quad tree broad phase, with the calls that its PhysicsSystem makes in a step.
#include <Jolt/Jolt.h>
// Jolt.h must come first.
#include <Jolt/Core/Factory.h>
#include <Jolt/Physics/Body/BodyCreationSettings.h>
#include <Jolt/Physics/Body/BodyManager.h>
#include <Jolt/Physics/Body/BodyPair.h>
#include <Jolt/Physics/Collision/BroadPhase/BroadPhaseQuadTree.h>
#include <Jolt/Physics/Collision/CastResult.h>
#include <Jolt/Physics/Collision/RayCast.h>
#include <Jolt/Physics/Collision/Shape/SphereShape.h>
#include <Jolt/RegisterTypes.h>

#include "contender.hpp"

namespace {

JPH::Vec3 vector_of(const float xyz[3]) { return {xyz[0], xyz[1], xyz[2]}; }
JPH::AABox box_of(const bxb_box &box) { return {vector_of(box.min), vector_of(box.max)}; }

struct OneLayer final : JPH::BroadPhaseLayerInterface {
  JPH::uint GetNumBroadPhaseLayers() const override { return 1; }
  JPH::BroadPhaseLayer GetBroadPhaseLayer(JPH::ObjectLayer) const override {
    return JPH::BroadPhaseLayer(0);
  }
};

struct PairCollector final : JPH::BodyPairCollector {
  void AddHit(const JPH::BodyPair &pair) override {
    pairs.push_back({pair.mBodyA.GetIndex(), pair.mBodyB.GetIndex()});
  }
  std::vector<BodyPair> pairs;
};

struct HitCollector final : JPH::CollideShapeBodyCollector {
  void AddHit(const JPH::BodyID &id) override { note_hit(id.GetIndex()); }
};

struct RayCollector final : JPH::RayCastBodyCollector {
  void AddHit(const JPH::BroadPhaseCastResult &hit) override {
    nearest = clip_ray(hit.mBodyID.GetIndex(), nearest);
    UpdateEarlyOutFraction(nearest);
  }
  float nearest = 1;
};

class Jolt final : public Contender {
 public:
  explicit Jolt(size_t count) {
    manager.Init(JPH::uint(count), 1, layers);
    tree.Init(&manager, layers);
    const JPH::BodyCreationSettings settings(new JPH::SphereShape(1), JPH::RVec3::sZero(),
                                             JPH::Quat::sIdentity(), JPH::EMotionType::Dynamic, 0);
    while (ids.size() < count) {
      JPH::Body *body = manager.AllocateBody(settings);
      manager.AddBody(body);
      ids.push_back(body->GetID());
    }
  }

  void build(const std::vector<bxb_box> &boxes) override {
    for (uint32_t body = 0; body < boxes.size(); ++body) place(body, boxes[body]);
    std::vector<JPH::BodyID> batch = ids;
    add(batch.data(), int(batch.size()));
  }

  void insert(uint32_t body, const bxb_box &box) override {
    place(body, box);
    add(&ids[body], 1);
  }

  void remove(uint32_t body) override { tree.RemoveBodies(&ids[body], 1); }
  void settle_after_inserts() override { tree.Optimize(); }
  void settle_after_removals() override { step(); }

  // Jolt finds the pairs of its active bodies, so exactly the moved ones are made active.
  void prepare(const Changes &escaped) override {
    manager.DeactivateBodies(active.data(), int(active.size()));
    active.clear();
    for (uint32_t body : escaped.bodies) active.push_back(ids[body]);
    manager.ActivateBodies(active.data(), int(active.size()));
    collector.pairs.clear();
    collector.pairs.reserve(pairs_per_body * ids.size());
  }

  void move(const Changes &escaped) override {
    for (size_t at = 0; at < active.size(); ++at) place(escaped.bodies[at], escaped.boxes[at]);
    tree.NotifyBodiesAABBChanged(active.data(), int(active.size()), false);
    step();
  }

  void find_pairs() override {
    tree.FindCollidingPairs(active.data(), int(active.size()), 0, {}, {}, collector);
  }

  std::vector<BodyPair> pairs_found() const override { return collector.pairs; }

  void query(const bxb_box &box) override {
    HitCollector hits;
    tree.CollideAABox(box_of(box), hits, {}, {});
  }

  float cast(const Segment &ray) override {
    RayCollector hits;
    tree.CastRay({vector_of(ray.origin), vector_of(ray.direction)}, hits, {}, {});
    return hits.nearest;
  }

 private:
  // Sets a body's box directly, so that no time goes on its shape.
  void place(uint32_t body, const bxb_box &box) {
    const_cast<JPH::AABox &>(manager.GetBody(ids[body]).GetWorldSpaceBounds()) =
        box_of(with_margin(box));
  }

  void add(JPH::BodyID *bodies, int count) {
    tree.AddBodiesFinalize(bodies, count, tree.AddBodiesPrepare(bodies, count));
  }

  void step() {
    tree.FrameSync();
    tree.LockModifications();
    tree.UpdateFinalize(tree.UpdatePrepare());
    tree.UnlockModifications();
  }

  OneLayer layers;
  JPH::BodyManager manager;
  JPH::BroadPhaseQuadTree tree;
  std::vector<JPH::BodyID> ids, active;
  PairCollector collector;
};

}  // namespace

std::unique_ptr<Contender> make_jolt(size_t bodies) {
  if (!JPH::Factory::sInstance) {
    JPH::RegisterDefaultAllocator();
    JPH::Factory::sInstance = new JPH::Factory;
    JPH::RegisterTypes();
  }
  return std::make_unique<Jolt>(bodies);
}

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

#include "pair_cache.hpp"

namespace {

JPH::Vec3 vector_of(const float xyz[3]) { return {xyz[0], xyz[1], xyz[2]}; }
JPH::AABox box_of(const bxb_box &box) { return {vector_of(box.min), vector_of(box.max)}; }

// Each object layer is a broad phase layer. Static bodies have the second.
struct Layers final : JPH::BroadPhaseLayerInterface {
  explicit Layers(JPH::uint count) : count(count) {}
  JPH::uint GetNumBroadPhaseLayers() const override { return count; }
  JPH::BroadPhaseLayer GetBroadPhaseLayer(JPH::ObjectLayer layer) const override {
    return JPH::BroadPhaseLayer(JPH::BroadPhaseLayer::Type(layer));
  }
  JPH::uint count;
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

template <class Interface>
class QuadTree : public Interface {
 public:
  QuadTree(const std::vector<uint8_t> &is_static, JPH::uint layer_count) : layers(layer_count) {
    manager.Init(JPH::uint(is_static.size()), 1, layers);
    tree.Init(&manager, layers);
    const JPH::RefConst<JPH::Shape> shape = new JPH::SphereShape(1);
    for (bool fixed : is_static) {
      const auto motion = fixed ? JPH::EMotionType::Static : JPH::EMotionType::Dynamic;
      JPH::Body *body = manager.AllocateBody(
          {shape, JPH::RVec3::sZero(), JPH::Quat::sIdentity(), motion, JPH::ObjectLayer(fixed)});
      manager.AddBody(body);
      ids.push_back(body->GetID());
    }
  }

  void query(const bxb_box &box) override {
    HitCollector hits;
    tree.CollideAABox(box_of(box), hits, {}, {});
  }

  float cast(const Segment &ray) override {
    RayCollector hits;
    tree.CastRay({vector_of(ray.origin), vector_of(ray.direction)}, hits, {}, {});
    return hits.nearest;
  }

 protected:
  // Sets a body's box directly, so that no time goes on its shape.
  void place(uint32_t body, const bxb_box &box) {
    const_cast<JPH::AABox &>(manager.GetBody(ids[body]).GetWorldSpaceBounds()) = box_of(box);
  }

  void add(JPH::BodyID *bodies, int count) {
    tree.AddBodiesFinalize(bodies, count, tree.AddBodiesPrepare(bodies, count));
  }

  // Rebuilds the changed part of one layer, taking the changed layers in turn.
  void update() {
    tree.FrameSync();
    tree.LockModifications();
    tree.UpdateFinalize(tree.UpdatePrepare());
    tree.UnlockModifications();
  }

  // Jolt finds the pairs of its active bodies, so exactly the moved ones are made active.
  void activate(const std::vector<uint32_t> &bodies) {
    manager.DeactivateBodies(active.data(), int(active.size()));
    active = ids_of(bodies);
    manager.ActivateBodies(active.data(), int(active.size()));
    collector.pairs.clear();
    collector.pairs.reserve(pairs_per_body * ids.size());
  }

  void find_active_pairs() {
    tree.FindCollidingPairs(active.data(), int(active.size()), 0, {}, {}, collector);
  }

  std::vector<JPH::BodyID> ids_of(const std::vector<uint32_t> &bodies) const {
    std::vector<JPH::BodyID> chosen;
    for (uint32_t body : bodies) chosen.push_back(ids[body]);
    return chosen;
  }

  Layers layers;
  JPH::BodyManager manager;
  JPH::BroadPhaseQuadTree tree;
  std::vector<JPH::BodyID> ids, active;
  PairCollector collector;
};

class Jolt final : public QuadTree<Contender> {
 public:
  explicit Jolt(size_t count) : QuadTree(std::vector<uint8_t>(count), 1) {}

  void build(const std::vector<bxb_box> &boxes) override {
    for (uint32_t body = 0; body < boxes.size(); ++body) place(body, with_margin(boxes[body]));
    std::vector<JPH::BodyID> batch = ids;
    add(batch.data(), int(batch.size()));
  }

  void insert(uint32_t body, const bxb_box &box) override {
    place(body, with_margin(box));
    add(&ids[body], 1);
  }

  void remove(uint32_t body) override { tree.RemoveBodies(&ids[body], 1); }
  void settle_after_inserts() override { tree.Optimize(); }
  void settle_after_removals() override { update(); }

  void prepare(const Changes &escaped) override { activate(escaped.bodies); }

  void move(const Changes &escaped) override {
    for (size_t at = 0; at < active.size(); ++at) {
      place(escaped.bodies[at], with_margin(escaped.boxes[at]));
    }
    tree.NotifyBodiesAABBChanged(active.data(), int(active.size()), false);
    update();
  }

  void find_pairs() override { find_active_pairs(); }
  std::vector<BodyPair> pairs_found() const override { return collector.pairs; }
};

// Always uses batches, as Jolt's manual asks.
class JoltInGame final : public QuadTree<TreeEngine> {
 public:
  explicit JoltInGame(const Game &game) : QuadTree(game.is_static, 2), game(game), cache(game) {
    const std::vector<uint32_t> bodies = game.present_bodies();
    for (uint32_t body : bodies) place(body, game.boxes[body]);
    added = ids_of(bodies);
    add(added.data(), int(added.size()));
    tree.Optimize();
  }

  void prepare() override {
    activate(game.awake_bodies());
    removed = ids_of(game.step.removed);
    added = ids_of(game.step.added);
    moved = ids_of(game.step.moved);
  }

  void step() override {
    if (!removed.empty()) tree.RemoveBodies(removed.data(), int(removed.size()));
    for (uint32_t body : game.step.added) place(body, game.boxes[body]);
    if (!added.empty()) add(added.data(), int(added.size()));
    for (uint32_t body : game.step.moved) place(body, game.boxes[body]);
    if (!moved.empty()) tree.NotifyBodiesAABBChanged(moved.data(), int(moved.size()), false);
    update();
    if (!active.empty()) find_active_pairs();
    cache.update(game, collector.pairs.data(), collector.pairs.size());
  }

  Events events() const override { return cache.events; }

 private:
  const Game &game;
  PairCache cache;
  std::vector<JPH::BodyID> removed, added, moved;
};

void start_jolt() {
  if (!JPH::Factory::sInstance) {
    JPH::RegisterDefaultAllocator();
    JPH::Factory::sInstance = new JPH::Factory;
    JPH::RegisterTypes();
  }
}

}  // namespace

std::unique_ptr<Contender> make_jolt(size_t bodies) {
  start_jolt();
  return std::make_unique<Jolt>(bodies);
}

std::unique_ptr<Engine> make_jolt_engine(const Game &game) {
  start_jolt();
  return std::make_unique<JoltInGame>(game);
}

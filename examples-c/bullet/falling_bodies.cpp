// Drops 5,000 bodies in two Bullet worlds, one on Boxbone and one on btDbvtBroadphase. The worlds
// step in turn, and every step of Boxbone's is checked by brute force.
#include <btBulletDynamicsCommon.h>

#include <algorithm>
#include <memory>
#include <vector>

#include "../common/support.h"
#include "boxbone_broadphase.hpp"
#include "timed_broadphase.hpp"

namespace {

constexpr int BODIES = 5000, GRID_SIDE = 25, REPLACED_EACH_STEP = 4, RAYS_EACH_STEP = 50;
// Two and a half seconds, by which time the top layer has landed on the heap.
constexpr int STEPS = 150;
constexpr float STEP_SECONDS = 1.0f / 60, SPACING = 2, FIELD_SIZE = GRID_SIDE * SPACING;

btVector3 random_point(uint64_t &seed, float low, float high) {
  float x = random_between(&seed, 0, FIELD_SIZE), z = random_between(&seed, 0, FIELD_SIZE);
  return {x, random_between(&seed, low, high), z};
}

struct Shot {
  btVector3 from, to;
};

class Scene {
 public:
  explicit Scene(btBroadphaseInterface &inner) : broadphase(inner) {
    world.addRigidBody(&ground_);
    for (int index = 0; index < BODIES; ++index) {
      btVector3 cell(index % GRID_SIDE, 1 + index / (GRID_SIDE * GRID_SIDE),
                     index / GRID_SIDE % GRID_SIDE);
      btVector3 jitter = random_point(seed_, 0, FIELD_SIZE) * (0.5f / FIELD_SIZE);
      bodies_.push_back(drop(index, cell * SPACING + jitter));
    }
  }

  void replace_some_bodies() {
    for (int replaced = 0; replaced < REPLACED_EACH_STEP; ++replaced) {
      int index = int(random_between(&seed_, 0, BODIES - 1));
      world.removeRigidBody(bodies_[index].get());
      bodies_[index] = drop(index, random_point(seed_, 18, 24));
    }
  }

  void step() {
    add_time(step_seconds, [&] { world.stepSimulation(STEP_SECONDS, 0); });
    pairs_seen += broadphase.getOverlappingPairCache()->getNumOverlappingPairs();
  }

  btCollisionWorld::ClosestRayResultCallback shoot(const Shot &shot) {
    btCollisionWorld::ClosestRayResultCallback closest(shot.from, shot.to);
    world.rayTest(shot.from, shot.to, closest);
    return closest;
  }

 private:
  std::unique_ptr<btRigidBody> drop(int index, const btVector3 &position) {
    btCollisionShape *shape = index % 2 ? static_cast<btCollisionShape *>(&cube_) : &ball_;
    btVector3 inertia;
    shape->calculateLocalInertia(1, inertia);
    auto body = std::make_unique<btRigidBody>(1, nullptr, shape, inertia);
    body->setCenterOfMassTransform(btTransform(btQuaternion::getIdentity(), position));
    world.addRigidBody(body.get());
    return body;
  }

  // These come before the world, which still uses them while it is destroyed.
  uint64_t seed_ = 0xfa111b0d1e5;
  btBoxShape cube_{btVector3(0.5f, 0.5f, 0.5f)};
  btSphereShape ball_{0.5f};
  btStaticPlaneShape plane_{btVector3(0, 1, 0), 0};
  btRigidBody ground_{0, nullptr, &plane_};
  std::vector<std::unique_ptr<btRigidBody>> bodies_;
  btDefaultCollisionConfiguration configuration_;
  btCollisionDispatcher dispatcher_{&configuration_};
  btSequentialImpulseConstraintSolver solver_;

 public:
  TimedBroadphase broadphase;
  btDiscreteDynamicsWorld world{&dispatcher_, &broadphase, &solver_, &configuration_};
  double step_seconds = 0, pairs_seen = 0;
};

// No overlapping pair is missing from the cache, and the cache holds none that has ended.
size_t check_pairs(const std::vector<Placement> &placements, BoxboneBroadphase &adapter) {
  EXPECT(placements.size() == BODIES + 1);
  btOverlappingPairCache &cache = *adapter.getOverlappingPairCache();
  size_t overlapping = 0;
  for (auto a = placements.begin(); a != placements.end(); ++a)
    for (auto b = placements.begin(); b != a; ++b) {
      // One test on x that is nearly always false, since two would be mispredicted half the time.
      if (std::max(a->min.x(), b->min.x()) > std::min(a->max.x(), b->max.x())) continue;
      if (!TestAabbAgainstAabb2(a->min, a->max, b->min, b->max)) continue;
      EXPECT(cache.findPair(a->proxy, b->proxy));
      ++overlapping;
    }
  boxbone::Buffer<boxbone::Pair> current;
  adapter.tree().find_pairs(current).expect_ok();
  EXPECT(current.size() == size_t(cache.getNumOverlappingPairs()));
  return overlapping;
}

// Whether a cube that reaches `reach` to each side meets a body's box along the shot.
bool meets(const Shot &shot, float reach, const Placement &placed) {
  btVector3 grown(reach, reach, reach), normal;
  btScalar fraction = 1;
  return btRayAabb(shot.from, shot.to, placed.min - grown, placed.max + grown, fraction, normal);
}

// The world's closest hit is at least as close as that of testing each body in turn. It can be
// closer, since a body may have left its box during the step and still be within the margin.
void check_ray(const std::vector<Placement> &placements, const Shot &shot, btScalar fraction) {
  btCollisionWorld::ClosestRayResultCallback expected(shot.from, shot.to);
  btTransform from(btQuaternion::getIdentity(), shot.from), to(from.getBasis(), shot.to);
  for (const Placement &placed : placements) {
    if (!meets(shot, 0, placed)) continue;
    auto *body = static_cast<btCollisionObject *>(placed.proxy->m_clientObject);
    btCollisionWorld::rayTestSingle(from, to, body, body->getCollisionShape(),
                                    body->getWorldTransform(), expected);
  }
  EXPECT(fraction <= expected.m_closestHitFraction);
}

void check_sweep_and_box(const std::vector<Placement> &placements, const Shot &shot,
                         BoxboneBroadphase &adapter) {
  const btVector3 reach(2, 2, 2);
  ProxyCollector swept, touched;
  adapter.rayTest(shot.from, shot.to, swept, -reach, reach);
  adapter.aabbTest(shot.to - reach, shot.to + reach, touched);
  for (const Placement &placed : placements) {
    if (meets(shot, reach.x(), placed))
      EXPECT(std::count(swept.proxies.begin(), swept.proxies.end(), placed.proxy) == 1);
    if (TestAabbAgainstAabb2(shot.to - reach, shot.to + reach, placed.min, placed.max))
      EXPECT(std::count(touched.proxies.begin(), touched.proxies.end(), placed.proxy) == 1);
  }
}

void print_row(const char *name, double ours, double theirs) {
  printf("%-26s %8.3f %8.3f %6.2fx\n", name, ours * 1e3 / STEPS, theirs * 1e3 / STEPS,
         theirs / ours);
}

void print_times(const Scene &ours, const Scene &theirs) {
  const TimedBroadphase::Seconds &a = ours.broadphase.seconds, &b = theirs.broadphase.seconds;
  printf("%-26s %8s %8s %7s\n", "ms a step", "Boxbone", "btDbvt", "ratio");
  print_row("moves and pairs", a.pairs, b.pairs);
  print_row("insertions and removals", a.edits, b.edits);
  print_row("rays", a.rays, b.rays);
  print_row("whole broad phase", a.total(), b.total());
  print_row("stepSimulation", ours.step_seconds, theirs.step_seconds);
  printf("%-26s %8.0f %8.0f\n", "cached pairs, mean", ours.pairs_seen / STEPS,
         theirs.pairs_seen / STEPS);
}

}  // namespace

int main() {
  BoxboneBroadphase adapter;
  btDbvtBroadphase dbvt;
  Scene ours(adapter), theirs(dbvt);
  const std::vector<Placement> &placements = ours.broadphase.placements;
  uint64_t seed = 0x5107ba115;
  size_t pairs = 0, hits = 0;

  for (int step = 0; step < STEPS; ++step) {
    Shot shots[RAYS_EACH_STEP];
    btScalar fractions[RAYS_EACH_STEP];
    for (Shot &shot : shots) shot = {random_point(seed, 5, 25), random_point(seed, 0.1f, 1)};

    for (Scene *scene : {&theirs, &ours}) {
      scene->replace_some_bodies();
      scene->step();
      for (int ray = 0; ray < RAYS_EACH_STEP; ++ray)
        fractions[ray] = scene->shoot(shots[ray]).m_closestHitFraction;
    }

    pairs += check_pairs(placements, adapter);
    check_sweep_and_box(placements, shots[0], adapter);
    for (int ray = 0; ray < RAYS_EACH_STEP; ++ray) {
      check_ray(placements, shots[ray], fractions[ray]);
      hits += fractions[ray] < 1;
    }
  }

  printf("%d bodies, %d steps, %zu-bit scalars, SIMD level %s\n", BODIES, STEPS,
         8 * sizeof(btScalar), bxb_simd_name(bxb_simd_best()));
  printf("Brute force found %zu pairs and none was missed; %zu of %d rays hit\n\n", pairs, hits,
         STEPS * RAYS_EACH_STEP);
  print_times(ours, theirs);
}

// Uses of Bullet in which a broad phase can go wrong. Where btDbvtBroadphase has the right answer,
// the same check runs on it too.
#include <BulletCollision/CollisionDispatch/btGhostObject.h>
#include <BulletDynamics/Character/btKinematicCharacterController.h>
#include <btBulletDynamicsCommon.h>

#include <algorithm>
#include <atomic>
#include <cmath>
#include <deque>
#include <functional>
#include <iterator>
#include <memory>
#include <mutex>
#include <optional>
#include <thread>
#include <vector>

// As <windows.h> does. The standard headers come first, because they would remove these.
#define min(a, b) do_not_call_min
#define max(a, b) do_not_call_max
#include "boxbone_broadphase.hpp"
#ifndef min
#error "a header removed the macros, so they test nothing"
#endif
#undef min
#undef max

#include "../common/support.h"
#include "timed_broadphase.hpp"

// Counts the bytes that the adapter's containers ask for.
static std::atomic<size_t> bytes_requested{0};
[[gnu::noinline]] void *operator new(size_t size) {
  bytes_requested.fetch_add(size, std::memory_order_relaxed);
  return allocate_zeroed(size, 1);
}
[[gnu::noinline]] void operator delete(void *block) noexcept { free(block); }
[[gnu::noinline]] void operator delete(void *block, size_t) noexcept { free(block); }

namespace {

const btVector3 UP(0, 1, 0);
constexpr btScalar STEP_SECONDS = btScalar(1) / 60;

btTransform at(const btVector3 &position) {
  return btTransform(btQuaternion::getIdentity(), position);
}

// A world whose floor has its top at `origin`.
template <class Broadphase>
struct Scene {
  explicit Scene(bool has_ghosts = false, const btVector3 &origin = {0, 0, 0}) {
    if (has_ghosts) cache().setInternalGhostPairCallback(&ghost_callback);
    floor = &add(floor_shape, 0, origin - UP);
  }

  btRigidBody &add(btCollisionShape &shape, btScalar mass, const btVector3 &position) {
    btVector3 inertia;
    shape.calculateLocalInertia(mass, inertia);
    btRigidBody &body = bodies.emplace_back(mass, nullptr, &shape, inertia);
    body.setCenterOfMassTransform(at(position));
    world.addRigidBody(&body);
    return body;
  }

  btPairCachingGhostObject &add_ghost(const btVector3 &position) {
    btPairCachingGhostObject &ghost = ghosts.emplace_back();
    ghost.setCollisionShape(&capsule);
    ghost.setCollisionFlags(btCollisionObject::CF_CHARACTER_OBJECT);
    ghost.setWorldTransform(at(position));
    world.addCollisionObject(&ghost, btBroadphaseProxy::CharacterFilter,
                             btBroadphaseProxy::AllFilter);
    return ghost;
  }

  btKinematicCharacterController &add_character(const btVector3 &position) {
    auto &character = characters.emplace_back(&add_ghost(position), &capsule, btScalar(0.35), UP);
    character.setGravity(UP * btScalar(-29.4));
    character.getGhostObject()->setWorldTransform(at(position));
    world.addAction(&character);
    return character;
  }

  void place(btCollisionObject &object, const btVector3 &position) {
    object.setWorldTransform(at(position));
    object.setInterpolationWorldTransform(at(position));
    world.updateSingleAabb(&object);
  }

  const btCollisionObject *shoot(const btVector3 &from, const btVector3 &to) const {
    btCollisionWorld::ClosestRayResultCallback closest(from, to);
    world.rayTest(from, to, closest);
    return closest.m_collisionObject;
  }

  void empty() {
    for (btRigidBody &body : bodies)
      if (body.isInWorld()) world.removeRigidBody(&body);
    bodies.clear();
  }

  void step(int steps = 1) {
    while (steps-- > 0) world.stepSimulation(STEP_SECONDS, 0);
  }

  btOverlappingPairCache &cache() { return *broadphase.getOverlappingPairCache(); }

  btBoxShape floor_shape{btVector3(100, 1, 100)}, crate{btVector3(0.5, 0.5, 0.5)};
  btCapsuleShape capsule{0.5, 1};
  btRigidBody *floor;
  std::deque<btRigidBody> bodies;
  std::deque<btPairCachingGhostObject> ghosts;
  std::deque<btKinematicCharacterController> characters;
  btGhostPairCallback ghost_callback;
  btDefaultCollisionConfiguration configuration;
  btCollisionDispatcher dispatcher{&configuration};
  btSequentialImpulseConstraintSolver solver;
  Broadphase broadphase;
  btDiscreteDynamicsWorld world{&dispatcher, &broadphase, &solver, &configuration};
};

template <class Broadphase>
void a_crate_stays_on_the_floor_when_its_pairs_are_removed() {
  Scene<Broadphase> scene;
  btRigidBody &crate = scene.add(scene.crate, 1, UP * 0.5);
  scene.step(30);
  scene.cache().removeOverlappingPairsContainingProxy(crate.getBroadphaseHandle(),
                                                      &scene.dispatcher);
  EXPECT(scene.cache().getNumOverlappingPairs() == 0);
  scene.step(120);
  EXPECT(std::abs(crate.getWorldTransform().getOrigin().y() - 0.5) < 0.02);
}

void a_removed_pair_comes_back_only_while_it_overlaps_and_passes_the_filter() {
  Scene<BoxboneBroadphase> scene;
  btRigidBody *crates[3];
  for (int index = 0; index < 3; ++index)
    crates[index] = &scene.add(scene.crate, 1, btVector3(5 * index, 0.5, 0));
  scene.step();
  btBroadphaseProxy *floor = scene.floor->getBroadphaseHandle();
  scene.cache().removeOverlappingPairsContainingProxy(floor, &scene.dispatcher);
  crates[0]->getBroadphaseHandle()->m_collisionFilterMask = 0;
  scene.place(*crates[1], UP * 50);
  scene.world.performDiscreteCollisionDetection();
  EXPECT(scene.cache().getNumOverlappingPairs() == 1);
  EXPECT(scene.cache().findPair(floor, crates[2]->getBroadphaseHandle()));
}

void threads_cast_rays_while_moves_are_queued() {
  Scene<BoxboneBroadphase> scene(true);
  for (int index = 0; index < 100; ++index)
    scene.add_character(btVector3(index % 10 * 4, 1, index / 10 * 4))
        .setWalkDirection({0.25, 0, 0});
  btRigidBody &target = scene.add(scene.crate, 0, {-50, 5, 0});
  for (int step = 0; step < 30; ++step) {
    scene.step();
    // A ghost's moves are applied at once, and this one is not.
    const btVector3 place(-50, 5, 2 * step);
    scene.place(target, place);
    auto shoot_all = [&] {
      EXPECT(scene.shoot(place + UP * 9, place) == &target);
      for (const btGhostObject &ghost : scene.ghosts) {
        const btVector3 &position = ghost.getWorldTransform().getOrigin();
        EXPECT(scene.shoot(position + UP * 9, position) == &ghost);
      }
    };
    std::thread first(shoot_all), second(shoot_all);
    first.join();
    second.join();
  }
  scene.broadphase.tree().validate().expect_ok();
}

template <class Broadphase>
void a_ghost_has_its_overlaps_at_once() {
  Scene<Broadphase> scene(true);
  btRigidBody &crate = scene.add(scene.crate, 0, UP * 10);
  btGhostObject &ghost = scene.add_ghost(UP * 0.5);
  EXPECT(ghost.getNumOverlappingObjects() == 1 && ghost.getOverlappingObject(0) == scene.floor);
  scene.place(crate, UP * 20);
  scene.place(ghost, UP * 20);
  EXPECT(ghost.getOverlappingPairs().findLinearSearch(&crate) < ghost.getNumOverlappingObjects());
  int before = ghost.getNumOverlappingObjects();
  scene.add(scene.crate, 0, UP * 21);
  EXPECT(ghost.getNumOverlappingObjects() == before + 1);
}

void overlaps_that_came_and_went_between_steps_end() {
  Scene<BoxboneBroadphase> scene(true);
  btGhostObject &ghost = scene.add_ghost(UP * 30);
  scene.place(ghost, UP * 0.5);
  EXPECT(ghost.getNumOverlappingObjects() == 1);
  scene.place(ghost, UP * 30);
  scene.step();
  EXPECT(ghost.getNumOverlappingObjects() == 0 && scene.cache().getNumOverlappingPairs() == 0);
}

template <class Broadphase>
btScalar depth_of_a_character_that_falls_30_metres() {
  Scene<Broadphase> scene(true);
  btGhostObject &ghost = *scene.add_character(UP * 31).getGhostObject();
  btScalar lowest = 31;
  for (int step = 0; step < 180; ++step) {
    scene.step();
    lowest = std::min(lowest, ghost.getWorldTransform().getOrigin().y());
  }
  return 1 - lowest;
}

void a_falling_character_sinks_no_deeper_than_on_dbvt() {
  btScalar ours = depth_of_a_character_that_falls_30_metres<BoxboneBroadphase>();
  btScalar theirs = depth_of_a_character_that_falls_30_metres<btDbvtBroadphase>();
  printf("A character that falls 30 m sinks %.2f m, and %.2f m on btDbvt\n", ours, theirs);
  EXPECT(theirs > -0.1 && std::abs(ours - theirs) < 0.001);
}

void a_world_that_never_steps_does_not_grow(bool has_ghosts) {
  Scene<BoxboneBroadphase> scene(has_ghosts);
  btGhostObject &visitor = scene.add_ghost(UP * 0.5);
  scene.step();
  size_t requested = 0, held = 0;
  for (int round = 0; round < 500000; ++round) {
    if (round == 1000)
      requested = bytes_requested, held = scene.broadphase.tree().stats().value().bytes;
    scene.world.removeCollisionObject(&visitor);
    scene.world.addCollisionObject(&visitor, btBroadphaseProxy::CharacterFilter,
                                   btBroadphaseProxy::AllFilter);
  }
  EXPECT(bytes_requested == requested && scene.broadphase.tree().stats().value().bytes == held);
  EXPECT(scene.shoot(UP * 9, -UP) == &visitor);
}

struct OnContact : btCollisionWorld::ContactResultCallback {
  btScalar addSingleResult(btManifoldPoint &, const btCollisionObjectWrapper *, int, int,
                           const btCollisionObjectWrapper *, int, int) override {
    if (calls++ == 0) first_time();
    return 0;
  }
  std::function<void()> first_time;
  int calls = 0;
};

template <class Broadphase>
void a_contact_callback_may_move_a_body_and_cast_a_ray() {
  Scene<Broadphase> scene;
  btRigidBody &sunken = scene.add(scene.crate, 1, UP * 0.25),
              &other = scene.add(scene.crate, 1, UP * 9);
  OnContact callback;
  callback.first_time = [&] {
    scene.place(other, {20, 9, 0});
    EXPECT(scene.shoot({20, 20, 0}, {20, 5, 0}) == &other);
  };
  scene.world.contactTest(&sunken, callback);
  EXPECT(callback.calls > 0);
}

void a_search_skips_a_proxy_that_its_callback_destroyed() {
  struct Replacer : btBroadphaseAabbCallback {
    bool process(const btBroadphaseProxy *) override {
      for (btBroadphaseProxy *&proxy : proxies) {
        if (proxy) adapter.destroyProxy(proxy, nullptr);
        proxy = adapter.createProxy(-UP, UP, 0, nullptr, 1, -1, nullptr);
      }
      return ++calls;
    }
    BoxboneBroadphase adapter;
    btBroadphaseProxy *proxies[200] = {};
    int calls = 0;
  } replacer;
  replacer.process(nullptr);
  replacer.adapter.aabbTest(-UP, UP, replacer);
  EXPECT(replacer.calls == 2);
}

void rays_may_be_longer_than_the_tree_is_wide() {
  Scene<BoxboneBroadphase> scene;
  const btBroadphaseProxy *crate = scene.add(scene.crate, 0, UP * 9).getBroadphaseHandle();
  auto found = [&](btScalar from, btScalar to) {
    ProxyCollector collector;
    scene.broadphase.rayTest(btVector3(from, 9, 0), btVector3(to, 9, 0), collector);
    return collector.proxies;
  };
  const std::vector<const btBroadphaseProxy *> only_the_crate = {crate};
  EXPECT(found(-5, 2e18) == only_the_crate && found(5, 2e18).empty());
  EXPECT(found(-1e18, 1e18) == only_the_crate && found(3e38, -3e38) == only_the_crate);
  EXPECT(found(NAN, 0).empty());
  EXPECT(scene.shoot(UP * 15, UP * 2e18) == nullptr);
}

void a_body_is_removed_while_its_move_is_queued() {
  BoxboneBroadphase adapter;
  const btVector3 low(0, 0, 0), high(1, 1, 1), away(9, 9, 9);
  auto create = [&] { return adapter.createProxy(low, high, 0, nullptr, 1, -1, nullptr); };
  auto pairs = [&] { return adapter.getOverlappingPairCache()->getNumOverlappingPairs(); };
  btBroadphaseProxy *stays = create(), *leaves = create();
  adapter.calculateOverlappingPairs(nullptr);
  EXPECT(pairs() == 1);
  adapter.setAabb(leaves, low - away, high - away, nullptr);
  adapter.setAabb(leaves, low + away, high + away, nullptr);
  adapter.destroyProxy(leaves, nullptr);
  EXPECT(pairs() == 0);
  btBroadphaseProxy *arrives = create();
  adapter.calculateOverlappingPairs(nullptr);
  EXPECT(pairs() == 1 && adapter.getOverlappingPairCache()->findPair(stays, arrives));
}

#ifdef BT_USE_DOUBLE_PRECISION
btVector3 random_vector(uint64_t &seed, float reach) {
  float x = random_between(&seed, -reach, reach), y = random_between(&seed, -reach, reach);
  return {x, y, random_between(&seed, -reach, reach)};
}

// Floats are whole numbers out here. Each ray, sweep and box ends inside a box that is 0.3 wide.
void no_hit_is_lost_at_1e7() {
  const btVector3 far(1e7, -1e7, 1e7), half(0.15, 0.15, 0.15), reach(0.01, 0.01, 0.01);
  BoxboneBroadphase adapter(0);
  uint64_t seed = 0xfa2;
  for (int index = 0; index < 20000; ++index) {
    const btVector3 center = far + random_vector(seed, 200),
                    to = center + random_vector(seed, 0.149f);
    const btVector3 from = to + random_vector(seed, 50), start = index % 2 ? center : -center;
    btBroadphaseProxy *proxy =
        adapter.createProxy(start - half, start + half, 0, nullptr, 1, -1, nullptr);
    adapter.setAabb(proxy, center - half, center + half, nullptr);
    ProxyCollector collector;
    adapter.rayTest(from, to, collector);
    adapter.rayTest(from, to, collector, -reach, reach);
    adapter.aabbTest(to, to, collector);
    EXPECT(std::count(collector.proxies.begin(), collector.proxies.end(), proxy) == 3);
  }
}

void a_crate_lands_at_1e7() {
  const btVector3 far(1e7 + 0.4, 1e7 + 0.4, -1e7);
  Scene<BoxboneBroadphase> scene(false, far);
  btRigidBody &crate = scene.add(scene.crate, 1, far + UP * 3);
  scene.step(120);
  EXPECT(crate.getWorldTransform().getOrigin().distance(far + UP * 0.5) < 0.02);
  EXPECT(scene.shoot(far + UP * 9, far) == &crate);
}
#endif

// Drops a pile in which crates come and go, and returns where they end. It leaves the world empty.
template <class Broadphase>
std::vector<btVector3> pile_up(Scene<Broadphase> &scene, int count) {
  uint64_t seed = 0x9113;
  auto drop = [&] {
    float x = random_between(&seed, -2, 2), z = random_between(&seed, -2, 2);
    scene.add(scene.crate, 1, btVector3(x, random_between(&seed, 1, 20), z));
  };
  scene.floor = &scene.add(scene.floor_shape, 0, -UP);
  for (int index = 0; index < count; ++index) drop();
  for (int round = 1; round <= 10; ++round) {
    scene.step(12);
    scene.world.removeRigidBody(&scene.bodies[3 * round]);
    drop();
  }
  std::vector<btVector3> places;
  for (const btRigidBody &body : scene.bodies) places.push_back(body.getCenterOfMassPosition());
  scene.empty();
  return places;
}

template <class Broadphase>
void a_reset_world_replays_the_run_of_a_new_one() {
  Scene<Broadphase> scene;
  scene.empty();
  auto reset_and_run = [&](int count) {
    scene.broadphase.resetPool(&scene.dispatcher);
    scene.solver.reset();
    return pile_up(scene, count);
  };
  const std::vector<btVector3> first = reset_and_run(80);
  EXPECT(reset_and_run(80) == first);
  reset_and_run(200);
  EXPECT(reset_and_run(80) == first);
}

template <class Broadphase>
void a_reset_leaves_a_world_with_bodies_alone() {
  Scene<Broadphase> scene;
  btRigidBody &crate = scene.add(scene.crate, 1, UP * 0.5);
  scene.step();
  scene.broadphase.resetPool(&scene.dispatcher);
  scene.step();
  EXPECT(scene.shoot(UP * 9, -UP) == &crate && scene.cache().getNumOverlappingPairs() == 1);
}

template <class Broadphase>
void a_ray_goes_on_whatever_its_callback_returns() {
  struct Refuser : btBroadphaseRayCallback {
    bool process(const btBroadphaseProxy *) override { return ++calls < 0; }
    int calls = 0;
  } refuser;
  // A ray down the y axis, as a world describes it to btDbvtBroadphase.
  refuser.m_rayDirectionInverse.setValue(BT_LARGE_FLOAT, -1, BT_LARGE_FLOAT);
  refuser.m_signs[0] = refuser.m_signs[2] = 0, refuser.m_signs[1] = 1;
  refuser.m_lambda_max = 20;
  Scene<Broadphase> scene;
  for (int height : {2, 4, 6}) scene.add(scene.crate, 0, UP * height);
  scene.broadphase.rayTest(UP * 10, UP * -10, refuser);
  EXPECT(refuser.calls == 4);
}

template <class Broadphase>
void check_what_both_must_do() {
  a_crate_stays_on_the_floor_when_its_pairs_are_removed<Broadphase>();
  a_ghost_has_its_overlaps_at_once<Broadphase>();
  a_contact_callback_may_move_a_body_and_cast_a_ray<Broadphase>();
  a_reset_world_replays_the_run_of_a_new_one<Broadphase>();
  a_reset_leaves_a_world_with_bodies_alone<Broadphase>();
  a_ray_goes_on_whatever_its_callback_returns<Broadphase>();
}

}  // namespace

int main() {
  check_what_both_must_do<btDbvtBroadphase>();
  check_what_both_must_do<BoxboneBroadphase>();
  a_removed_pair_comes_back_only_while_it_overlaps_and_passes_the_filter();
  threads_cast_rays_while_moves_are_queued();
  overlaps_that_came_and_went_between_steps_end();
  a_falling_character_sinks_no_deeper_than_on_dbvt();
  a_world_that_never_steps_does_not_grow(false);
  a_world_that_never_steps_does_not_grow(true);
  a_search_skips_a_proxy_that_its_callback_destroyed();
  rays_may_be_longer_than_the_tree_is_wide();
  a_body_is_removed_while_its_move_is_queued();
#ifdef BT_USE_DOUBLE_PRECISION
  no_hit_is_lost_at_1e7();
  a_crate_lands_at_1e7();
#endif
  printf("Every case passed with %zu-bit scalars\n", 8 * sizeof(btScalar));
}

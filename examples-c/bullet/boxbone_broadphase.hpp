// Bullet's btBroadphaseInterface on a Boxbone tree. Pass one wherever a btDbvtBroadphase would go.
//
// Bullet's interface cannot report failure, so running out of memory ends in `Status::expect_ok`.
#ifndef BOXBONE_BROADPHASE_HPP
#define BOXBONE_BROADPHASE_HPP

#include <BulletCollision/BroadphaseCollision/btBroadphaseInterface.h>
#include <BulletCollision/BroadphaseCollision/btOverlappingPairCache.h>

#include <algorithm>
#include <boxbone.hpp>
#include <cstdio>
#include <deque>
#include <vector>

static_assert(std::is_same_v<btScalar, float>, "this adapter needs single-precision Bullet");

class BoxboneBroadphase : public btBroadphaseInterface {
 public:
  // The margin of btDbvtBroadphase, so that the narrow phase gets much the same pairs.
  static constexpr float DEFAULT_MARGIN = 0.05f;

  explicit BoxboneBroadphase(float margin = DEFAULT_MARGIN) {
    boxbone::TreeOptions options;
    options.margin = margin;
    tree_ = boxbone::Tree::create(options).value();
  }

  const boxbone::Tree &tree() const { return tree_; }

  // Groups and masks stay out of the tree, because the pair cache's callback may overrule them.
  btBroadphaseProxy *createProxy(const btVector3 &min, const btVector3 &max, int, void *object,
                                 int group, int mask, btDispatcher *) override {
    Proxy &proxy = unused_proxy();
    proxy.m_clientObject = object;
    proxy.m_collisionFilterGroup = group;
    proxy.m_collisionFilterMask = mask;
    proxy.m_aabbMin = min;
    proxy.m_aabbMax = max;
    proxy.id = tree_.insert(to_box(min, max), reinterpret_cast<uintptr_t>(&proxy)).value();
    return &proxy;
  }

  void destroyProxy(btBroadphaseProxy *base, btDispatcher *dispatcher) override {
    Proxy &proxy = *static_cast<Proxy *>(base);
    if (proxy.queue_slot != NOT_QUEUED) apply_moves();
    remove_pairs_of(proxy, dispatcher);
    tree_.remove(std::exchange(proxy.id, 0)).expect_ok();
    // The next update still names this proxy in its end events, so it is not reused before then.
    destroyed_.push_back(&proxy);
  }

  // Bullet moves bodies one by one, and the tree is much faster with a batch.
  void setAabb(btBroadphaseProxy *base, const btVector3 &min, const btVector3 &max,
               btDispatcher *) override {
    Proxy &proxy = *static_cast<Proxy *>(base);
    if (min == proxy.m_aabbMin && max == proxy.m_aabbMax) return;
    proxy.m_aabbMin = min;
    proxy.m_aabbMax = max;
    if (proxy.queue_slot == NOT_QUEUED) {
      proxy.queue_slot = moves_.size();
      moves_.push_back({to_box(min, max), &proxy});
      moved_ids_.push_back(proxy.id);
    } else {
      moves_[proxy.queue_slot].box = to_box(min, max);
    }
  }

  void getAabb(btBroadphaseProxy *proxy, btVector3 &min, btVector3 &max) const override {
    min = proxy->m_aabbMin;
    max = proxy->m_aabbMax;
  }

  void calculateOverlappingPairs(btDispatcher *dispatcher) override {
    apply_moves();
    tree_.update_pairs().status().expect_ok();
    moved_since_update_ = false;

    tree_.ended_pairs(events_).expect_ok();
    for (const boxbone::Pair &pair : events_) {
      Proxy *first = proxy_of(pair.user_data[0]), *second = proxy_of(pair.user_data[1]);
      if (first->id && second->id) cache_.removeOverlappingPair(first, second, dispatcher);
    }
    tree_.began_pairs(events_).expect_ok();
    for (const boxbone::Pair &pair : events_)
      cache_.addOverlappingPair(proxy_of(pair.user_data[0]), proxy_of(pair.user_data[1]));

    unused_.insert(unused_.end(), destroyed_.begin(), destroyed_.end());
    destroyed_.clear();
  }

  // `min` and `max` are zero for a ray, and the box of the moving shape for a sweep.
  void rayTest(const btVector3 &from, const btVector3 &to, btBroadphaseRayCallback &callback,
               const btVector3 &min = btVector3(0, 0, 0),
               const btVector3 &max = btVector3(0, 0, 0)) override {
    apply_moves();
    btVector3 path = to - from;
    auto on_hit = [&](const boxbone::CastHit &hit, float max_t) {
      return callback.process(proxy_of(hit.user_data)) ? max_t : -1.0f;
    };
    if (min.isZero() && max.isZero()) {
      boxbone::Ray ray = {{from.x(), from.y(), from.z()}, {path.x(), path.y(), path.z()}, 1};
      tree_.cast_ray_each(ray, on_hit).expect_ok();
    } else {
      boxbone::Sweep sweep = {to_box(from + min, from + max), {path.x(), path.y(), path.z()}, 1};
      tree_.cast_box_each(sweep, on_hit).expect_ok();
    }
  }

  // Bullet's own broad phases ignore what this callback returns, and callers rely on that.
  void aabbTest(const btVector3 &min, const btVector3 &max,
                btBroadphaseAabbCallback &callback) override {
    apply_moves();
    auto on_hit = [&](const boxbone::Hit &hit) { callback.process(proxy_of(hit.user_data)); };
    tree_.query_box_each(to_box(min, max), on_hit).expect_ok();
  }

  btOverlappingPairCache *getOverlappingPairCache() override { return &cache_; }
  const btOverlappingPairCache *getOverlappingPairCache() const override { return &cache_; }

  void getBroadphaseAabb(btVector3 &min, btVector3 &max) const override {
    boxbone::Box box = tree_.bounds().value();
    min.setValue(box.min[0], box.min[1], box.min[2]);
    max.setValue(box.max[0], box.max[1], box.max[2]);
    for (const Move &move : moves_) {
      min.setMin(move.proxy->m_aabbMin);
      max.setMax(move.proxy->m_aabbMax);
    }
  }

  void printStats() override {
    boxbone::TreeStats stats = tree_.stats().value();
    std::printf("Boxbone: %zu bodies, %zu pairs, height %zu, %zu bytes\n", size_t(stats.bodies),
                size_t(stats.kept_pairs), size_t(stats.height), size_t(stats.bytes));
  }

 private:
  static constexpr size_t NOT_QUEUED = SIZE_MAX;
  // A btStaticPlaneShape reaches the tree's limit or passes it. This leaves room for the margin.
  static constexpr float WORLD_LIMIT = float(BXB_MAX_COORDINATE / 2);

  struct Proxy : btBroadphaseProxy {
    boxbone::Id id = 0;  // Zero once destroyed.
    size_t queue_slot = NOT_QUEUED;
  };

  struct Move {
    boxbone::Box box;
    Proxy *proxy;
  };

  static Proxy *proxy_of(uint64_t user_data) {
    return reinterpret_cast<Proxy *>(static_cast<uintptr_t>(user_data));
  }

  // Always a box that the tree accepts: a NaN becomes the limit, and an inverted box is flattened.
  static boxbone::Box to_box(const btVector3 &min, const btVector3 &max) {
    boxbone::Box box;
    for (int axis = 0; axis < 3; ++axis) {
      box.min[axis] = std::min(WORLD_LIMIT, std::max(-WORLD_LIMIT, min[axis]));
      box.max[axis] = std::max(box.min[axis], std::min(WORLD_LIMIT, max[axis]));
    }
    return box;
  }

  Proxy &unused_proxy() {
    if (unused_.empty()) {
      Proxy &added = proxies_.emplace_back();
      added.m_uniqueId = int(proxies_.size());
      return added;
    }
    Proxy &proxy = *unused_.back();
    unused_.pop_back();
    return proxy;
  }

  void apply_moves() {
    if (moves_.empty()) return;
    tree_.move_batch(moved_ids_, {moves_, &Move::box}).expect_ok();
    for (const Move &move : moves_) move.proxy->queue_slot = NOT_QUEUED;
    moves_.clear();
    moved_ids_.clear();
    moved_since_update_ = true;
  }

  // While the stored boxes are those of the last update, one query finds every cached partner.
  // Otherwise the whole cache has to be scanned.
  void remove_pairs_of(Proxy &proxy, btDispatcher *dispatcher) {
    if (moved_since_update_)
      return cache_.removeOverlappingPairsContainingProxy(&proxy, dispatcher);
    auto on_hit = [&](const boxbone::Hit &hit) {
      cache_.removeOverlappingPair(&proxy, proxy_of(hit.user_data), dispatcher);
    };
    tree_.query_box_each(tree_.body(proxy.id).value().bounds, on_hit).expect_ok();
  }

  boxbone::Tree tree_;
  btHashedOverlappingPairCache cache_;
  std::deque<Proxy> proxies_;  // A deque, because Bullet and the tree hold pointers to them.
  std::vector<Proxy *> unused_, destroyed_;
  std::vector<Move> moves_;
  std::vector<boxbone::Id> moved_ids_;
  boxbone::Buffer<boxbone::Pair> events_;
  bool moved_since_update_ = false;
};

#endif

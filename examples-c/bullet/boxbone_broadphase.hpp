// Bullet's btBroadphaseInterface on a Boxbone tree. Pass one wherever a btDbvtBroadphase would go.
//
// Bullet's interface cannot report failure, so running out of memory ends in `Status::expect_ok`.
#ifndef BOXBONE_BROADPHASE_HPP
#define BOXBONE_BROADPHASE_HPP

#include <BulletCollision/BroadphaseCollision/btBroadphaseInterface.h>
#include <BulletCollision/BroadphaseCollision/btOverlappingPairCache.h>
#include <BulletCollision/CollisionDispatch/btCollisionObject.h>

#include <algorithm>
#include <atomic>
#include <boxbone.hpp>
#include <cmath>
#include <cstdio>
#include <deque>
#include <mutex>
#include <vector>

class BoxboneBroadphase : public btBroadphaseInterface {
 public:
  // The margin of btDbvtBroadphase, so that the narrow phase gets much the same pairs.
  static constexpr float DEFAULT_MARGIN = 0.05f;

  explicit BoxboneBroadphase(float margin = DEFAULT_MARGIN) {
    options_.margin = margin;
    tree_ = boxbone::Tree::create(options_).value();
  }

  const boxbone::Tree &tree() const {
    apply_moves();
    return tree_;
  }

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
    if (cache_.serves_ghosts()) add_pairs_now(proxy);
    return &proxy;
  }

  void destroyProxy(btBroadphaseProxy *base, btDispatcher *dispatcher) override {
    Proxy &proxy = *static_cast<Proxy *>(base);
    if (proxy.queue_slot != NOT_QUEUED) apply_moves();
    boxbone::Id id = std::exchange(proxy.id, 0);
    // While the stored boxes are those of the last update, one query finds every cached partner.
    if (moved_since_update_)
      cache_.removeOverlappingPairsContainingProxy(&proxy, dispatcher);
    else
      for_each_overlap(stored_box(id),
                       [&](Proxy *other) { cache_.end(&proxy, other, dispatcher); });
    tree_.remove(id).expect_ok();
    unused_.push_back(&proxy);
  }

  // Bullet moves bodies one by one, and the tree is much faster with a batch.
  void setAabb(btBroadphaseProxy *base, const btVector3 &min, const btVector3 &max,
               btDispatcher *dispatcher) override {
    Proxy &proxy = *static_cast<Proxy *>(base);
    if (min == proxy.m_aabbMin && max == proxy.m_aabbMax) return;
    proxy.m_aabbMin = min;
    proxy.m_aabbMax = max;
    if (proxy.queue_slot == NOT_QUEUED) {
      proxy.queue_slot = moves_.size();
      moves_.push_back({to_box(min, max), &proxy});
      moved_ids_.push_back(proxy.id);
      has_moves_.store(true, std::memory_order_relaxed);
    } else {
      moves_[proxy.queue_slot].box = to_box(min, max);
    }
    // A character controller moves its ghost and reads the ghost's overlaps straight away.
    if (dispatcher && cache_.serves_ghosts() && is_ghost(proxy)) {
      apply_moves();
      add_pairs_now(proxy);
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
    for (const boxbone::Pair &pair : events_)
      if (is_alive(pair)) cache_.end(member(pair, 0), member(pair, 1), dispatcher);
    tree_.began_pairs(events_).expect_ok();
    for (const boxbone::Pair &pair : events_)
      cache_.addOverlappingPair(member(pair, 0), member(pair, 1));

    for (const boxbone::Pair &pair : std::exchange(cache_.unsettled, {})) {
      if (!is_alive(pair)) continue;
      if (overlap(stored_box(pair.ids[0]), stored_box(pair.ids[1])))
        cache_.addOverlappingPair(member(pair, 0), member(pair, 1));
      else
        cache_.end(member(pair, 0), member(pair, 1), dispatcher);
    }
  }

  // As in btDbvtBroadphase, this acts only on an empty world, which then behaves as a new one does.
  void resetPool(btDispatcher *) override {
    if (unused_.size() < proxies_.size()) return;
    tree_ = boxbone::Tree::create(options_).value();
    // The order of pairs and of their two bodies follows the proxies' numbers.
    std::sort(unused_.begin(), unused_.end(),
              [](const Proxy *a, const Proxy *b) { return a->m_uniqueId > b->m_uniqueId; });
    cache_.unsettled.clear();
    moved_since_update_ = false;
  }

  // `min` and `max` are zero for a ray, and the box of the moving shape for a sweep.
  //
  // Bullet's own broad phases ignore what this callback and that of `aabbTest` return, and callers
  // rely on that.
  void rayTest(const btVector3 &from, const btVector3 &to, btBroadphaseRayCallback &callback,
               const btVector3 &min = btVector3(0, 0, 0),
               const btVector3 &max = btVector3(0, 0, 0)) override {
    boxbone::DoubleSweep path = {{}, {}, 1};
    double longest = 0, furthest = 0;
    for (int axis = 0; axis < 3; ++axis) {
      double low = path.bounds.min[axis] = double(from[axis]) + btMin(min[axis], max[axis]);
      double high = path.bounds.max[axis] = double(from[axis]) + btMax(min[axis], max[axis]);
      double step = path.direction[axis] = double(to[axis]) - from[axis];
      if (!std::isfinite(low) || !std::isfinite(high) || !std::isfinite(step)) return;
      longest = btMax(longest, std::abs(step));
      furthest = btMax(furthest, btMax(-low, high));
    }
    // The tree limits a direction's size, but not how far one is followed.
    if (longest > WORLD_LIMIT) {
      path.max_t = longest;
      for (double &step : path.direction) step /= longest;
    }

    apply_moves();
    Hits hits;
    if (furthest <= WORLD_LIMIT) {
      auto note = [&](const boxbone::CastHit &hit, float max_t) {
        hits.add({hit.id, hit.user_data});
        return max_t;
      };
      tree_.cast_box_each(boxbone::sweep_from_doubles(path).value(), note).expect_ok();
    } else {
      // A cast cannot start out there, so this takes every body in the box around the path.
      btVector3 low = from, high = from;
      low.setMin(to);
      high.setMax(to);
      collect(to_box(low + min, high + max), hits);
    }
    hits.report([&](Proxy *proxy) { callback.process(proxy); });
  }

  void aabbTest(const btVector3 &min, const btVector3 &max,
                btBroadphaseAabbCallback &callback) override {
    apply_moves();
    for_each_overlap(to_box(min, max), [&](Proxy *proxy) { callback.process(proxy); });
  }

  btOverlappingPairCache *getOverlappingPairCache() override { return &cache_; }
  const btOverlappingPairCache *getOverlappingPairCache() const override { return &cache_; }

  void getBroadphaseAabb(btVector3 &min, btVector3 &max) const override {
    boxbone::Box box = tree().bounds().value();
    min.setValue(box.min[0], box.min[1], box.min[2]);
    max.setValue(box.max[0], box.max[1], box.max[2]);
  }

  void printStats() override {
    boxbone::TreeStats stats = tree_.stats().value();
    std::printf("Boxbone: %zu bodies, %zu pairs, height %zu, %zu bytes\n", size_t(stats.bodies),
                size_t(stats.kept_pairs), size_t(stats.height), size_t(stats.bytes));
  }

 private:
  static constexpr size_t NOT_QUEUED = SIZE_MAX;
  // A btStaticPlaneShape reaches the tree's limit or passes it. This leaves room for the margin.
  static constexpr btScalar WORLD_LIMIT = float(BXB_MAX_COORDINATE / 2);

  // A destroyed proxy is reused at once, so whatever names one later also keeps its id.
  struct Proxy : btBroadphaseProxy {
    boxbone::Id id = 0;  // Zero once destroyed.
    size_t queue_slot = NOT_QUEUED;
  };

  struct Move {
    boxbone::Box box;
    Proxy *proxy;
  };

  // The result of a search. Bullet's callbacks run only once the tree has returned, so they are
  // free to move, add and remove objects.
  class Hits {
   public:
    Hits() { hits_.initializeFromBuffer(first_few_, 0, int(std::size(first_few_))); }
    void add(const boxbone::Hit &hit) { hits_.push_back(hit); }
    template <class Function>
    void report(Function visit) const {
      for (int at = 0; at < hits_.size(); ++at) {
        Proxy *proxy = proxy_of(hits_[at].user_data);
        if (proxy->id == hits_[at].id) visit(proxy);
      }
    }

   private:
    boxbone::Hit first_few_[64];
    btAlignedObjectArray<boxbone::Hit> hits_;
  };

  // The tree reports only changes, so it cannot correct a pair that left the cache or entered it
  // without an event. The cache lists those, and the next update looks at each.
  class PairCache : public btHashedOverlappingPairCache {
   public:
    std::vector<boxbone::Pair> unsettled;

    bool serves_ghosts() const { return m_ghostPairCallback != nullptr; }

    void begin_early(Proxy *first, Proxy *second) {
      int before = getNumOverlappingPairs();
      addOverlappingPair(first, second);
      if (getNumOverlappingPairs() > before) unsettle(first, second);
    }

    void end(Proxy *first, Proxy *second, btDispatcher *dispatcher) {
      btHashedOverlappingPairCache::removeOverlappingPair(first, second, dispatcher);
    }

    // Every way that a program has of removing pairs comes here.
    void *removeOverlappingPair(btBroadphaseProxy *first, btBroadphaseProxy *second,
                                btDispatcher *dispatcher) override {
      unsettle(static_cast<Proxy *>(first), static_cast<Proxy *>(second));
      return btHashedOverlappingPairCache::removeOverlappingPair(first, second, dispatcher);
    }

   private:
    void unsettle(Proxy *first, Proxy *second) {
      if (!first->id || !second->id || first == second) return;
      if (unsettled.size() == unsettled.capacity()) drop_stale_entries();
      unsettled.push_back(
          {{first->id, second->id},
           {reinterpret_cast<uintptr_t>(first), reinterpret_cast<uintptr_t>(second)}});
    }

    // A world that never steps would otherwise grow the list for ever.
    void drop_stale_entries() {
      using boxbone::Pair;
      auto key = [](const Pair &pair) { return std::pair(pair.ids[0], pair.ids[1]); };
      auto first = unsettled.begin(), last = std::partition(first, unsettled.end(), is_alive);
      std::sort(first, last, [&](const Pair &a, const Pair &b) { return key(a) < key(b); });
      last =
          std::unique(first, last, [&](const Pair &a, const Pair &b) { return key(a) == key(b); });
      unsettled.erase(last, unsettled.end());
      unsettled.reserve(2 * unsettled.size() + 64);
    }
  };

  static Proxy *proxy_of(uint64_t user_data) {
    return reinterpret_cast<Proxy *>(static_cast<uintptr_t>(user_data));
  }
  static Proxy *member(const boxbone::Pair &pair, int side) {
    return proxy_of(pair.user_data[side]);
  }
  static bool is_alive(const boxbone::Pair &pair) {
    return member(pair, 0)->id == pair.ids[0] && member(pair, 1)->id == pair.ids[1];
  }

  // Like btGhostPairCallback, this takes a proxy's object to be a btCollisionObject.
  static bool is_ghost(const Proxy &proxy) {
    auto *object = static_cast<const btCollisionObject *>(proxy.m_clientObject);
    return object && object->getInternalType() == btCollisionObject::CO_GHOST_OBJECT;
  }

  // Always a box that the tree accepts: a NaN becomes the limit, and an inverted box is flattened.
  static boxbone::Box to_box(const btVector3 &min, const btVector3 &max) {
    std::conditional_t<std::is_same_v<btScalar, float>, boxbone::Box, boxbone::DoubleBox> box;
    for (int axis = 0; axis < 3; ++axis) {
      box.min[axis] = btMin(btMax(min[axis], -WORLD_LIMIT), WORLD_LIMIT);
      box.max[axis] = btMax(btMin(max[axis], WORLD_LIMIT), box.min[axis]);
    }
    return in_floats(box);
  }
  static boxbone::Box in_floats(const boxbone::Box &box) { return box; }
  static boxbone::Box in_floats(const boxbone::DoubleBox &box) {
    return boxbone::box_from_doubles(box).value();
  }

  static bool overlap(const boxbone::Box &a, const boxbone::Box &b) {
    for (int axis = 0; axis < 3; ++axis)
      if (a.min[axis] > b.max[axis] || b.min[axis] > a.max[axis]) return false;
    return true;
  }

  boxbone::Box stored_box(boxbone::Id id) const { return tree_.body(id).value().bounds; }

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

  // Searches may start at once on many threads. The first applies the moves while the rest wait.
  void apply_moves() const {
    if (!has_moves_.load(std::memory_order_acquire)) return;
    std::lock_guard<std::mutex> lock(applying_);
    if (moves_.empty()) return;
    tree_.move_batch(moved_ids_, {moves_, &Move::box}).expect_ok();
    for (const Move &move : moves_) move.proxy->queue_slot = NOT_QUEUED;
    moves_.clear();
    moved_ids_.clear();
    moved_since_update_ = true;
    has_moves_.store(false, std::memory_order_release);
  }

  void collect(const boxbone::Box &box, Hits &hits) const {
    tree_.query_box_each(box, [&](const boxbone::Hit &hit) { hits.add(hit); }).expect_ok();
  }

  template <class Function>
  void for_each_overlap(const boxbone::Box &box, Function visit) const {
    Hits hits;
    collect(box, hits);
    hits.report(visit);
  }

  void add_pairs_now(Proxy &proxy) {
    apply_moves();
    for_each_overlap(stored_box(proxy.id), [&](Proxy *other) {
      if (other != &proxy) cache_.begin_early(&proxy, other);
    });
  }

  boxbone::TreeOptions options_;
  PairCache cache_;
  std::deque<Proxy> proxies_;  // A deque, because Bullet and the tree hold pointers to them.
  std::vector<Proxy *> unused_;
  boxbone::Buffer<boxbone::Pair> events_;

  // Even a const search applies the queued moves first.
  mutable boxbone::Tree tree_;
  mutable std::vector<Move> moves_;
  mutable std::vector<boxbone::Id> moved_ids_;
  mutable bool moved_since_update_ = false;
  mutable std::atomic<bool> has_moves_{false};
  mutable std::mutex applying_;
};

#endif

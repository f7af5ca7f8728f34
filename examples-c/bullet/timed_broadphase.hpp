// Stands between a world and any broad phase, and adds up the time spent in the broad phase alone.
#ifndef TIMED_BROADPHASE_HPP
#define TIMED_BROADPHASE_HPP

#include <BulletCollision/BroadphaseCollision/btBroadphaseInterface.h>

#include <chrono>
#include <vector>

template <class Work>
void add_time(double &seconds, Work work) {
  auto start = std::chrono::steady_clock::now();
  work();
  seconds += std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

// Notes the proxies that a search reports.
struct ProxyCollector : btBroadphaseRayCallback {
  bool process(const btBroadphaseProxy *proxy) override {
    proxies.push_back(proxy);
    return true;
  }
  std::vector<const btBroadphaseProxy *> proxies;
};

// A proxy and the box that the world gave it.
struct Placement {
  btBroadphaseProxy *proxy;
  btVector3 min, max;
};

class TimedBroadphase : public btBroadphaseInterface {
 public:
  struct Seconds {
    double pairs = 0, edits = 0, rays = 0;
    double total() const { return pairs + edits + rays; }
  };

  explicit TimedBroadphase(btBroadphaseInterface &inner) : inner_(inner) {}

  Seconds seconds;
  // What the world asked for before the last search for pairs.
  std::vector<Placement> placements;

  btBroadphaseProxy *createProxy(const btVector3 &min, const btVector3 &max, int shape,
                                 void *object, int group, int mask,
                                 btDispatcher *dispatcher) override {
    btBroadphaseProxy *proxy = nullptr;
    add_time(seconds.edits,
             [&] { proxy = inner_.createProxy(min, max, shape, object, group, mask, dispatcher); });
    return proxy;
  }

  void destroyProxy(btBroadphaseProxy *proxy, btDispatcher *dispatcher) override {
    add_time(seconds.edits, [&] { inner_.destroyProxy(proxy, dispatcher); });
  }

  // Reading the clock costs about as much as one of these calls, so they are timed together. A
  // world's step makes them just before it asks for pairs.
  void setAabb(btBroadphaseProxy *proxy, const btVector3 &min, const btVector3 &max,
               btDispatcher *) override {
    waiting_.push_back({proxy, min, max});
  }

  void calculateOverlappingPairs(btDispatcher *dispatcher) override {
    placements.swap(waiting_);
    waiting_.clear();
    add_time(seconds.pairs, [&] {
      for (const Placement &placed : placements)
        inner_.setAabb(placed.proxy, placed.min, placed.max, dispatcher);
      inner_.calculateOverlappingPairs(dispatcher);
    });
  }

  // The world's callback tests the real shapes, so it runs after the clock has stopped.
  void rayTest(const btVector3 &from, const btVector3 &to, btBroadphaseRayCallback &callback,
               const btVector3 &min, const btVector3 &max) override {
    static_cast<btBroadphaseRayCallback &>(collector_) = callback;
    collector_.proxies.clear();
    add_time(seconds.rays, [&] { inner_.rayTest(from, to, collector_, min, max); });
    for (const btBroadphaseProxy *proxy : collector_.proxies) callback.process(proxy);
  }

  void aabbTest(const btVector3 &min, const btVector3 &max,
                btBroadphaseAabbCallback &callback) override {
    inner_.aabbTest(min, max, callback);
  }
  void getAabb(btBroadphaseProxy *proxy, btVector3 &min, btVector3 &max) const override {
    inner_.getAabb(proxy, min, max);
  }
  btOverlappingPairCache *getOverlappingPairCache() override {
    return inner_.getOverlappingPairCache();
  }
  const btOverlappingPairCache *getOverlappingPairCache() const override {
    return inner_.getOverlappingPairCache();
  }
  void getBroadphaseAabb(btVector3 &min, btVector3 &max) const override {
    inner_.getBroadphaseAabb(min, max);
  }
  void resetPool(btDispatcher *dispatcher) override { inner_.resetPool(dispatcher); }
  void printStats() override { inner_.printStats(); }

 private:
  btBroadphaseInterface &inner_;
  std::vector<Placement> waiting_;
  ProxyCollector collector_;
};

#endif

// PhysX's standalone broad phase, with automatic box pruning (ABP).
#include <PxPhysicsAPI.h>

#include "engine.hpp"

namespace {

using namespace physx;

struct Heap final : PxAllocatorCallback {
  void *allocate(size_t size, const char *, const char *, int) override {
    return std::aligned_alloc(16, (size + 15) / 16 * 16);
  }
  void deallocate(void *memory) override { std::free(memory); }
};

// Uses the lowest interface, which reads the caller's own arrays.
class Abp final : public Engine {
 public:
  explicit Abp(const Game &game)
      : game(game), bodies(game.boxes.size()), phase(PxCreateBroadPhase({PxBroadPhaseType::eABP})) {
    for (uint32_t body = 0; body < bodies; ++body) handles.push_back(body);
    make_room(bodies);
    for (uint32_t body : game.present_bodies()) add(body);
    update();
    // Bodies count as changed until an update passes without them.
    prepare();
    update();
  }

  ~Abp() override { phase->release(); }

  void prepare() override {
    created.clear(), updated.clear(), removed.clear();
    // One update cannot remove and add the same handle, so each body has two that take turns.
    if (!game.step.removed.empty()) make_room(2 * bodies);
    for (uint32_t body : game.step.removed) {
      removed.push_back(handles[body]);
      handles[body] = (handles[body] + bodies) % (2 * bodies);
    }
    for (uint32_t body : game.step.moved) updated.push_back(handles[body]);
  }

  void step() override {
    for (uint32_t body : game.step.added) add(body);
    for (uint32_t body : game.step.moved) place(body);
    update();
  }

  Events events() const override {
    return {list(results.mCreatedPairs, results.mNbCreatedPairs),
            list(results.mDeletedPairs, results.mNbDeletedPairs)};
  }

  Searchable *searchable() override { return nullptr; }

 private:
  void make_room(size_t count) {
    // PhysX reads past the last box.
    bounds.resize(count + 1);
    groups.resize(count);
    distances.resize(count);
  }

  void place(uint32_t body) {
    const auto &[min, max] = game.boxes[body];
    bounds[handles[body]] = {{min[0], min[1], min[2]}, {max[0], max[1], max[2]}};
  }

  void add(uint32_t body) {
    place(body);
    groups[handles[body]] = game.is_static[body] ? PxGetBroadPhaseStaticFilterGroup()
                                                 : PxGetBroadPhaseDynamicFilterGroup(body);
    created.push_back(handles[body]);
  }

  void update() {
    phase->update(results, {created.data(), PxU32(created.size()), updated.data(),
                            PxU32(updated.size()), removed.data(), PxU32(removed.size()),
                            bounds.data(), groups.data(), distances.data(), PxU32(groups.size())});
  }

  std::vector<BodyPair> list(const PxBroadPhasePair *pairs, size_t count) const {
    std::vector<BodyPair> listed;
    for (size_t at = 0; at < count; ++at) {
      listed.push_back({pairs[at].mID0 % bodies, pairs[at].mID1 % bodies});
    }
    return listed;
  }

  const Game &game;
  uint32_t bodies;
  PxBroadPhase *phase;
  std::vector<PxBpIndex> handles, created, updated, removed;
  std::vector<PxBounds3> bounds;
  std::vector<PxBpFilterGroup> groups;
  std::vector<float> distances;
  PxBroadPhaseResults results;
};

}  // namespace

std::unique_ptr<Engine> make_physx_engine(const Game &game) {
  static Heap heap;
  static PxDefaultErrorCallback errors;
  [[maybe_unused]] static PxFoundation *foundation =
      PxCreateFoundation(PX_PHYSICS_VERSION, heap, errors);
  return std::make_unique<Abp>(game);
}

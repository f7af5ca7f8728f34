// Bullet's btDbvt, with the calls that btDbvtBroadphase makes but without its pair cache.
#include <BulletCollision/BroadphaseCollision/btDbvt.h>

#include "pair_cache.hpp"

namespace {

btVector3 vector_of(const float xyz[3]) { return {xyz[0], xyz[1], xyz[2]}; }

btDbvtVolume volume_of(const bxb_box &box) {
  return btDbvtVolume::FromMM(vector_of(box.min), vector_of(box.max));
}

void *data_of(uint32_t body) { return reinterpret_cast<void *>(uintptr_t(body)); }

template <class Visit>
struct Leaves final : btDbvt::ICollide {
  explicit Leaves(Visit visit) : visit(visit) {}
  using btDbvt::ICollide::Process;
  void Process(const btDbvtNode *leaf) override { visit(uint32_t(uintptr_t(leaf->data))); }
  Visit visit;
};

template <class Interface, size_t set_count>
class Sets : public Interface {
 public:
  explicit Sets(size_t bodies) : leaves(bodies), has_moved(bodies) {}

  void query(const bxb_box &box) override {
    Leaves note([](uint32_t body) { note_hit(body); });
    for (const btDbvt &set : sets) {
      set.collideTVNoStackAlloc(set.m_root, volume_of(box), stack, note);
    }
  }

  // btDbvt cannot shorten a ray once it has started.
  float cast(const Segment &ray) override {
    const btVector3 from = vector_of(ray.origin), along = vector_of(ray.direction), point(0, 0, 0);
    const btVector3 inverse(1 / along.x(), 1 / along.y(), 1 / along.z());
    unsigned signs[3] = {inverse.x() < 0, inverse.y() < 0, inverse.z() < 0};
    float nearest = 1;
    Leaves clip([&](uint32_t body) { nearest = clip_ray(body, nearest); });
    for (const btDbvt &set : sets) {
      set.rayTestInternal(set.m_root, from, from + along, inverse, signs, 1, point, point, stack,
                          clip);
    }
    return nearest;
  }

 protected:
  void mark(const std::vector<uint32_t> &bodies) {
    pairs.clear();
    pairs.reserve(pairs_per_body * leaves.size());
    for (uint32_t body : moved) has_moved[body] = 0;
    moved = bodies;
    for (uint32_t body : moved) has_moved[body] = 1;
  }

  void find_moved_pairs() {
    for (uint32_t body : moved) {
      Leaves keep([&](uint32_t other) {
        if (!has_moved[other] || body < other) pairs.push_back({body, other});
      });
      for (const btDbvt &set : sets) {
        set.collideTVNoStackAlloc(set.m_root, leaves[body]->volume, stack, keep);
      }
    }
  }

  btDbvt sets[set_count];
  btNodeStack stack;
  std::vector<btDbvtNode *> leaves;
  std::vector<uint32_t> moved;
  std::vector<uint8_t> has_moved;
  std::vector<BodyPair> pairs;
};

class Bullet final : public Sets<Contender, 1> {
 public:
  explicit Bullet(size_t bodies) : Sets(bodies) {}

  void build(const std::vector<bxb_box> &boxes) override {
    for (uint32_t body = 0; body < boxes.size(); ++body) insert(body, boxes[body]);
    tree.optimizeTopDown();
  }

  void insert(uint32_t body, const bxb_box &box) override {
    leaves[body] = tree.insert(volume_of(with_margin(box)), data_of(body));
  }

  void remove(uint32_t body) override { tree.remove(leaves[body]); }
  void settle_after_inserts() override { tree.optimizeIncremental(1); }
  void settle_after_removals() override { tree.optimizeIncremental(1); }

  void prepare(const Changes &escaped) override { mark(escaped.bodies); }

  void move(const Changes &escaped) override {
    for (size_t at = 0; at < moved.size(); ++at) {
      btDbvtVolume volume = volume_of(with_margin(escaped.boxes[at]));
      tree.update(leaves[moved[at]], volume);
    }
    tree.optimizeIncremental(1);
  }

  void find_pairs() override { find_moved_pairs(); }
  std::vector<BodyPair> pairs_found() const override { return pairs; }

 private:
  btDbvt &tree = sets[0];
};

// As in btDbvtBroadphase, a body that changes joins the dynamic set, and goes to the fixed set
// after a step at rest. Each step then optimises a hundredth of the fixed set, until all is done.
class BulletInGame final : public Sets<TreeEngine, 2> {
 public:
  explicit BulletInGame(const Game &game)
      : Sets(game.boxes.size()),
        game(game),
        cache(game),
        changed_in(game.boxes.size(), not_dynamic) {
    for (uint32_t body : game.present_bodies()) insert(fixed, body);
    fixed.optimizeTopDown();
  }

  void prepare() override { mark(game.awake_bodies()); }

  void step() override {
    for (uint32_t body : game.step.removed) {
      (changed_in[body] == not_dynamic ? fixed : dynamic).remove(leaves[body]);
      changed_in[body] = not_dynamic;
    }
    for (uint32_t body : game.step.added) {
      insert(dynamic, body);
      note_change(body);
    }
    for (uint32_t body : game.step.moved) move(body);
    find_moved_pairs();
    cache.update(game, pairs.data(), pairs.size());
    optimize();
    retire_resting_bodies();
  }

  Events events() const override { return cache.events; }

 private:
  static constexpr int not_dynamic = -1;

  void insert(btDbvt &set, uint32_t body) {
    leaves[body] = set.insert(volume_of(game.boxes[body]), data_of(body));
  }

  void note_change(uint32_t body) {
    changed_in[body] = game.frame;
    changed.push_back(body);
  }

  void move(uint32_t body) {
    if (changed_in[body] == not_dynamic) {
      fixed.remove(leaves[body]);
      insert(dynamic, body);
    } else {
      btDbvtVolume volume = volume_of(game.boxes[body]);
      dynamic.update(leaves[body], volume);
    }
    note_change(body);
  }

  void optimize() {
    dynamic.optimizeIncremental(1);
    if (left_to_optimize <= 0) return;
    const int passes = 1 + fixed.m_leaves / 100;
    fixed.optimizeIncremental(passes);
    left_to_optimize -= passes;
  }

  void retire_resting_bodies() {
    for (uint32_t body : changed_before) {
      if (changed_in[body] != game.frame - 1) continue;
      dynamic.remove(leaves[body]);
      insert(fixed, body);
      changed_in[body] = not_dynamic;
      left_to_optimize = fixed.m_leaves;
    }
    changed_before.swap(changed);
    changed.clear();
  }

  const Game &game;
  PairCache cache;
  btDbvt &dynamic = sets[0], &fixed = sets[1];
  // The frame of each dynamic body's last change.
  std::vector<int> changed_in;
  std::vector<uint32_t> changed, changed_before;
  int left_to_optimize = 0;
};

}  // namespace

std::unique_ptr<Contender> make_bullet(size_t bodies) { return std::make_unique<Bullet>(bodies); }

std::unique_ptr<Engine> make_bullet_engine(const Game &game) {
  return std::make_unique<BulletInGame>(game);
}

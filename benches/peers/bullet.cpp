// Bullet's btDbvt, with the calls that btDbvtBroadphase makes but without its pair cache.
#include <BulletCollision/BroadphaseCollision/btDbvt.h>

#include "contender.hpp"

namespace {

btVector3 vector_of(const float xyz[3]) { return {xyz[0], xyz[1], xyz[2]}; }

btDbvtVolume volume_of(const bxb_box &box) {
  return btDbvtVolume::FromMM(vector_of(box.min), vector_of(box.max));
}

template <class Visit>
struct Leaves final : btDbvt::ICollide {
  explicit Leaves(Visit visit) : visit(visit) {}
  using btDbvt::ICollide::Process;
  void Process(const btDbvtNode *leaf) override { visit(uint32_t(uintptr_t(leaf->data))); }
  Visit visit;
};

class Bullet final : public Contender {
 public:
  explicit Bullet(size_t bodies) : leaves(bodies), has_moved(bodies) {}

  void build(const std::vector<bxb_box> &boxes) override {
    for (uint32_t body = 0; body < boxes.size(); ++body) insert(body, boxes[body]);
    tree.optimizeTopDown();
  }

  void insert(uint32_t body, const bxb_box &box) override {
    leaves[body] =
        tree.insert(volume_of(with_margin(box)), reinterpret_cast<void *>(uintptr_t(body)));
  }

  void remove(uint32_t body) override { tree.remove(leaves[body]); }
  void settle_after_inserts() override { tree.optimizeIncremental(1); }
  void settle_after_removals() override { tree.optimizeIncremental(1); }

  void prepare(const Changes &escaped) override {
    pairs.clear();
    pairs.reserve(pairs_per_body * leaves.size());
    moved = escaped.bodies;
    has_moved.assign(leaves.size(), 0);
    for (uint32_t body : moved) has_moved[body] = 1;
  }

  void move(const Changes &escaped) override {
    for (size_t at = 0; at < moved.size(); ++at) {
      btDbvtVolume volume = volume_of(with_margin(escaped.boxes[at]));
      tree.update(leaves[moved[at]], volume);
    }
    tree.optimizeIncremental(1);
  }

  void find_pairs() override {
    for (uint32_t body : moved) {
      Leaves keep([&](uint32_t other) {
        if (!has_moved[other] || body < other) pairs.push_back({body, other});
      });
      tree.collideTVNoStackAlloc(tree.m_root, leaves[body]->volume, stack, keep);
    }
  }

  std::vector<BodyPair> pairs_found() const override { return pairs; }

  void query(const bxb_box &box) override {
    Leaves note([](uint32_t body) { note_hit(body); });
    tree.collideTVNoStackAlloc(tree.m_root, volume_of(box), stack, note);
  }

  // btDbvt cannot shorten a ray once it has started.
  float cast(const Segment &ray) override {
    const btVector3 from = vector_of(ray.origin), along = vector_of(ray.direction), point(0, 0, 0);
    const btVector3 inverse(1 / along.x(), 1 / along.y(), 1 / along.z());
    unsigned signs[3] = {inverse.x() < 0, inverse.y() < 0, inverse.z() < 0};
    float nearest = 1;
    Leaves clip([&](uint32_t body) { nearest = clip_ray(body, nearest); });
    tree.rayTestInternal(tree.m_root, from, from + along, inverse, signs, 1, point, point, stack,
                         clip);
    return nearest;
  }

 private:
  btDbvt tree;
  btNodeStack stack;
  std::vector<btDbvtNode *> leaves;
  std::vector<uint32_t> moved;
  std::vector<uint8_t> has_moved;
  std::vector<BodyPair> pairs;
};

}  // namespace

std::unique_ptr<Contender> make_bullet(size_t bodies) { return std::make_unique<Bullet>(bodies); }

// parry's Bvh, through the functions in src/lib.rs.
#include <stdexcept>

#include "contender.hpp"

struct Peer;

extern "C" {
Peer *parry_create();
void parry_destroy(Peer *);
void parry_build(Peer *, const bxb_box *, size_t, float);
void parry_insert(Peer *, uint32_t, const bxb_box *, float);
void parry_move(Peer *, uint32_t, const bxb_box *, float);
void parry_remove(Peer *, uint32_t);
void parry_refit(Peer *);
void parry_optimize(Peer *);
size_t parry_pairs(Peer *, BodyPair *, size_t);
void parry_query(const Peer *, const bxb_box *, void (*)(uint32_t));
float parry_cast(const Peer *, const Segment *, float (*)(uint32_t, float));
}

namespace {

class Parry final : public Contender {
 public:
  explicit Parry(size_t bodies) : bodies(bodies) {}
  ~Parry() override { parry_destroy(peer); }

  void build(const std::vector<bxb_box> &boxes) override {
    parry_build(peer, boxes.data(), boxes.size(), margin);
  }

  void insert(uint32_t body, const bxb_box &box) override {
    parry_insert(peer, body, &box, margin);
  }
  void remove(uint32_t body) override { parry_remove(peer, body); }
  void settle_after_inserts() override { step(); }
  void settle_after_removals() override { step(); }

  // A leaf's change flag takes two refits to clear.
  void forget_moves() override {
    parry_refit(peer);
    parry_refit(peer);
  }

  void prepare(const Changes &) override { pairs.resize(pairs_per_body * bodies); }

  void move(const Changes &escaped) override {
    for (size_t at = 0; at < escaped.bodies.size(); ++at) {
      parry_move(peer, escaped.bodies[at], &escaped.boxes[at], margin);
    }
    step();
  }

  void find_pairs() override {
    pair_count = parry_pairs(peer, pairs.data(), pairs.size());
    if (pair_count > pairs.size()) throw std::runtime_error("too many pairs");
  }

  std::vector<BodyPair> pairs_found() const override {
    return {pairs.begin(), pairs.begin() + pair_count};
  }

  void query(const bxb_box &box) override { parry_query(peer, &box, note_hit); }
  float cast(const Segment &ray) override { return parry_cast(peer, &ray, clip_ray); }

 private:
  void step() {
    parry_optimize(peer);
    parry_refit(peer);
  }

  Peer *peer = parry_create();
  size_t bodies;
  std::vector<BodyPair> pairs;
  size_t pair_count = 0;
};

}  // namespace

std::unique_ptr<Contender> make_parry(size_t bodies) { return std::make_unique<Parry>(bodies); }

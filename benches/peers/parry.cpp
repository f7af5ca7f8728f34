// parry's Bvh, through the functions in src/parry.rs.
#include <algorithm>
#include <stdexcept>

#include "pair_cache.hpp"

struct Peer;

struct Bodies {
  const uint32_t *first;
  size_t count;
};

extern "C" {
Peer *parry_create();
void parry_destroy(Peer *);
void parry_build(Peer *, const bxb_box *, size_t, float);
void parry_insert(Peer *, uint32_t, const bxb_box *, float);
void parry_move(Peer *, uint32_t, const bxb_box *, float);
void parry_remove(Peer *, uint32_t);
void parry_refit(Peer *);
void parry_optimize(Peer *);
void parry_load(Peer *, const bxb_box *, size_t, Bodies present);
void parry_step(Peer *, const bxb_box *, size_t, Bodies removed, Bodies added, Bodies moved);
size_t parry_pairs(Peer *, BodyPair *, size_t);
void parry_query(const Peer *, const bxb_box *, void (*)(uint32_t));
float parry_cast(const Peer *, const Segment *, float (*)(uint32_t, float));
}

namespace {

template <class Interface>
class Bvh : public Interface {
 public:
  explicit Bvh(size_t bodies) : bodies(bodies) {}
  ~Bvh() override { parry_destroy(peer); }

  void query(const bxb_box &box) override { parry_query(peer, &box, note_hit); }
  float cast(const Segment &ray) override { return parry_cast(peer, &ray, clip_ray); }

 protected:
  void make_room_for_pairs() { pairs.resize(pairs_per_body * bodies); }

  void find_changed_pairs() {
    pair_count = parry_pairs(peer, pairs.data(), pairs.size());
    if (pair_count > pairs.size()) throw std::runtime_error("too many pairs");
  }

  Peer *peer = parry_create();
  size_t bodies;
  std::vector<BodyPair> pairs;
  size_t pair_count = 0;
};

class Parry final : public Bvh<Contender> {
 public:
  explicit Parry(size_t bodies) : Bvh(bodies) {}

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

  void prepare(const Changes &) override { make_room_for_pairs(); }

  void move(const Changes &escaped) override {
    for (size_t at = 0; at < escaped.bodies.size(); ++at) {
      parry_move(peer, escaped.bodies[at], &escaped.boxes[at], margin);
    }
    step();
  }

  void find_pairs() override { find_changed_pairs(); }

  std::vector<BodyPair> pairs_found() const override {
    return {pairs.begin(), pairs.begin() + pair_count};
  }

 private:
  void step() {
    parry_optimize(peer);
    parry_refit(peer);
  }
};

Bodies list(const std::vector<uint32_t> &bodies) { return {bodies.data(), bodies.size()}; }

// Rapier keeps static bodies in the one tree, and drops their pairs after the search.
class ParryInGame final : public Bvh<TreeEngine> {
 public:
  explicit ParryInGame(const Game &game) : Bvh(game.boxes.size()), game(game), cache(game) {
    parry_load(peer, game.boxes.data(), bodies, list(game.present_bodies()));
    make_room_for_pairs();
  }

  void step() override {
    const auto &[removed, added, moved] = game.step;
    parry_step(peer, game.boxes.data(), bodies, list(removed), list(added), list(moved));
    find_changed_pairs();
    const auto is_static = [&](BodyPair pair) {
      return game.is_static[pair[0]] && game.is_static[pair[1]];
    };
    pair_count = std::remove_if(pairs.data(), pairs.data() + pair_count, is_static) - pairs.data();
    cache.update(game, pairs.data(), pair_count);
  }

  Events events() const override { return cache.events; }

 private:
  const Game &game;
  PairCache cache;
};

}  // namespace

std::unique_ptr<Contender> make_parry(size_t bodies) { return std::make_unique<Parry>(bodies); }

std::unique_ptr<Engine> make_parry_engine(const Game &game) {
  return std::make_unique<ParryInGame>(game);
}

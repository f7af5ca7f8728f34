#include "pair_cache.hpp"

#include <algorithm>

namespace {

constexpr bxb_box nowhere = {{1e30f, 1e30f, 1e30f}, {-1e30f, -1e30f, -1e30f}};

bool overlap(const bxb_box &a, const bxb_box &b) {
  bool all = true;
  for (int axis = 0; axis < 3; ++axis) {
    all &= (a.min[axis] <= b.max[axis]) & (b.min[axis] <= a.max[axis]);
  }
  return all;
}

void drop(std::vector<uint32_t> &bodies, std::vector<uint32_t>::iterator place) {
  *place = bodies.back();
  bodies.pop_back();
}

}  // namespace

PairCache::PairCache(const Game &game) : last_boxes(game.boxes), partners(game.boxes.size()) {
  for (BodyPair pair : make_boxbone_engine(game)->events().began) keep(pair);
}

void PairCache::keep(BodyPair pair) {
  partners[pair[0]].push_back(pair[1]);
  partners[pair[1]].push_back(pair[0]);
}

template <class HasEnded>
void PairCache::end_pairs_of(uint32_t body, HasEnded has_ended) {
  std::vector<uint32_t> &own = partners[body];
  for (size_t at = own.size(); at--;) {
    if (!has_ended(own[at])) continue;
    events.ended.push_back({body, own[at]});
    std::vector<uint32_t> &others = partners[own[at]];
    drop(others, std::find(others.begin(), others.end(), body));
    drop(own, own.begin() + at);
  }
}

void PairCache::update(const Game &game, const BodyPair *found, size_t count) {
  events.began.clear();
  events.ended.clear();
  for (uint32_t body : game.step.removed) {
    end_pairs_of(body, [](uint32_t) { return true; });
    last_boxes[body] = nowhere;
  }
  for (const BodyPair *pair = found; pair != found + count; ++pair) {
    if (!overlap(last_boxes[(*pair)[0]], last_boxes[(*pair)[1]])) events.began.push_back(*pair);
  }
  for (uint32_t body : game.step.added) last_boxes[body] = game.boxes[body];
  for (uint32_t body : game.step.moved) {
    last_boxes[body] = game.boxes[body];
    end_pairs_of(body,
                 [&](uint32_t other) { return !overlap(game.boxes[body], game.boxes[other]); });
  }
  for (BodyPair pair : events.began) keep(pair);
}

#include "game.hpp"

#include <algorithm>

#include "random.hpp"

namespace {

// A prime, so that the searches spread over the bodies.
constexpr size_t body_stride = 7919;
// A ray starts up to this far from its body on each axis, and ends as far beyond it.
constexpr float ray_reach = 20;

Segment ray_past(const bxb_box &box, Random &random) {
  Segment ray;
  for (int axis = 0; axis < 3; ++axis) {
    const float half = random.around(ray_reach);
    ray.origin[axis] = center(box, axis) + random.around(1) - half;
    ray.direction[axis] = 2 * half;
  }
  return ray;
}

// A stored box is replaced once it reaches this many margins past a fresh one.
constexpr float slack_margins = 4;

bxb_box grown(bxb_box box, float margin, std::array<float, 3> displacement = {}) {
  for (int axis = 0; axis < 3; ++axis) {
    box.min[axis] = box.min[axis] - margin + std::min(displacement[axis], 0.f);
    box.max[axis] = box.max[axis] + margin + std::max(displacement[axis], 0.f);
  }
  return box;
}

}  // namespace

void Game::add(const bxb_box &box, bool fixed) {
  boxes.push_back(box);
  is_static.push_back(fixed);
  is_present.push_back(true);
}

const Step &Game::advance() {
  for (auto *bodies : {&step.removed, &step.added, &step.moved}) bodies->clear();
  if (last_boxes.empty() && margin > 0 && bodies_travel) last_boxes = boxes;
  rule(*this);
  displacements.resize(margin > 0 ? boxes.size() : 0);
  for (size_t at = 0; at < step.moved.size() && !last_boxes.empty(); ++at) {
    const uint32_t body = step.moved[at];
    for (int axis = 0; axis < 3; ++axis) {
      displacements[body][axis] = boxes[body].min[axis] - last_boxes[body].min[axis];
    }
    last_boxes[body] = boxes[body];
  }
  for (uint32_t body : step.removed) is_present[body] = false;
  for (uint32_t body : step.added) is_present[body] = true;
  ++frame;
  return step;
}

std::vector<uint32_t> Game::present_bodies() const {
  std::vector<uint32_t> bodies;
  for (uint32_t body = 0; body < boxes.size(); ++body) {
    if (is_present[body]) bodies.push_back(body);
  }
  return bodies;
}

std::vector<uint32_t> Game::awake_bodies() const {
  std::vector<uint32_t> bodies = step.moved;
  for (uint32_t body : step.added) {
    if (!is_static[body]) bodies.push_back(body);
  }
  return bodies;
}

Still Game::still(size_t searches) const {
  const std::vector<uint32_t> present = present_bodies();
  const auto &changed = !step.moved.empty()   ? step.moved
                        : !step.added.empty() ? step.added
                                              : present;
  Still still{boxes, {}, {}};
  Random random(4);
  for (size_t at = 0; at < searches; ++at) {
    const auto &bodies = at % 2 ? changed : present;
    still.queries.push_back(boxes[bodies[at * body_stride % bodies.size()]]);
    still.rays.push_back(ray_past(still.queries.back(), random));
  }
  return still;
}

Game stored_boxes_of(const Game &game) {
  Game stored = game;
  if (game.margin == 0) return stored;
  stored.margin = 0;
  for (bxb_box &box : stored.boxes) box = grown(box, game.margin);
  stored.rule = [given = game](Game &stored) mutable {
    const Step &step = given.advance();
    stored.step = {step.removed, step.added, {}};
    for (uint32_t body : step.added) stored.boxes[body] = grown(given.boxes[body], given.margin);
    for (uint32_t body : step.moved) {
      bxb_box &box = stored.boxes[body];
      const bxb_box fresh = grown(given.boxes[body], given.margin, given.displacements[body]);
      const bxb_box loosest = grown(fresh, slack_margins * given.margin);
      if (contains(box, given.boxes[body]) && contains(loosest, box)) continue;
      box = fresh;
      stored.step.moved.push_back(body);
    }
  };
  return stored;
}

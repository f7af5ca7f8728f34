#include "workload.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <stdexcept>

#include "random.hpp"

namespace {

constexpr size_t search_count = 10000;
constexpr uint32_t bodies_per_cluster = 250;

bxb_box box_of(const Body &body) {
  bxb_box box;
  for (int axis = 0; axis < 3; ++axis) {
    box.min[axis] = body.center[axis] - body.half[axis];
    box.max[axis] = body.center[axis] + body.half[axis];
  }
  return box;
}

void scatter(Scene &scene, Random &random) {
  scene.width = 1.5f * std::cbrt(float(scene.bodies.size()));
  for (Body &body : scene.bodies) {
    for (float &center : body.center) center = scene.width * random.unit();
    for (float &half : body.half) half = 0.25f + 0.25f * random.unit();
  }
}

// Sizes span a factor of eight, and one body in a hundred is eight times larger again.
void cluster(Scene &scene, Random &random) {
  scene.width = 4 * std::cbrt(float(scene.bodies.size()));
  std::vector<Body> hubs(std::max<size_t>(1, scene.bodies.size() / bodies_per_cluster));
  for (Body &hub : hubs) {
    for (float &center : hub.center) center = scene.width * random.unit();
  }
  for (Body &body : scene.bodies) {
    const Body &hub = hubs[random.below(hubs.size())];
    for (int axis = 0; axis < 3; ++axis) {
      float bell = 0;
      for (int term = 0; term < 3; ++term) bell += random.unit();
      body.center[axis] = hub.center[axis] + 6 * (bell - 1.5f);
    }
    float size = 0.1f * std::exp2(3 * random.unit());
    if (random.unit() < 0.01f) size *= 8;
    for (float &half : body.half) half = size * (0.5f + random.unit());
  }
}

void stack_in_rows(Scene &scene) {
  constexpr float spacing = 1.25f;
  size_t side = 1;
  while (side * side * side < scene.bodies.size()) ++side;
  scene.width = spacing * side;
  for (size_t index = 0; index < scene.bodies.size(); ++index) {
    size_t rest = index;
    for (int axis = 0; axis < 3; ++axis, rest /= side) {
      scene.bodies[index].center[axis] = spacing * (rest % side);
      scene.bodies[index].half[axis] = 0.5f;
    }
  }
}

// Queries are cubes of side 2 near a body, and rays join two points of the world.
Still take_still(const std::vector<Body> &bodies, float width) {
  Random random(2);
  Still still{{}, std::vector<bxb_box>(search_count), std::vector<Segment>(search_count)};
  for (const Body &body : bodies) still.boxes.push_back(box_of(body));
  for (bxb_box &query : still.queries) {
    Body cube = bodies[random.below(bodies.size())];
    for (float &center : cube.center) center = center + 2 * random.unit() - 1;
    for (float &half : cube.half) half = 1;
    query = box_of(cube);
  }
  for (Segment &ray : still.rays) {
    for (float &origin : ray.origin) origin = width * random.unit();
    for (int axis = 0; axis < 3; ++axis)
      ray.direction[axis] = width * random.unit() - ray.origin[axis];
  }
  return still;
}

std::vector<uint32_t> respawn_some(std::vector<Body> &bodies, std::vector<bool> &respawned,
                                   Random &random) {
  std::vector<uint32_t> chosen;
  for (size_t draw = 0; draw < bodies.size() / 200; ++draw) {
    const size_t index = random.below(bodies.size());
    const Body &neighbour = bodies[random.below(bodies.size())];
    if (respawned[index]) continue;
    respawned[index] = true;
    chosen.push_back(uint32_t(index));
    for (int axis = 0; axis < 3; ++axis) {
      bodies[index].center[axis] = neighbour.center[axis] + 2 * random.unit() - 1;
    }
  }
  return chosen;
}

void advance(Body &body, float width, const Motion &motion, int frame) {
  for (int axis = 0; axis < 3; ++axis) {
    float &speed = body.velocity[axis];
    const float at = body.center[axis] += speed;
    const bool leaving = speed < 0 ? at < 0 : at > width;
    if (motion.jitter ? frame % 4 == 3 : leaving) speed = -speed;
  }
}

}  // namespace

Scene make_scene(const std::string &name, uint32_t count) {
  Random random(1);
  Scene scene{name, 0, std::vector<Body>(count), {}, std::vector<uint32_t>(count)};
  if (name == "uniform") {
    scatter(scene, random);
  } else if (name == "cluster") {
    cluster(scene, random);
  } else if (name == "grid") {
    stack_in_rows(scene);
  } else {
    throw std::invalid_argument("no scene is called " + name);
  }
  for (Body &body : scene.bodies) {
    for (float &speed : body.velocity) speed = 0.3f * random.unit() - 0.15f;
  }
  scene.start = take_still(scene.bodies, scene.width);
  std::iota(scene.removals.begin(), scene.removals.end(), 0);
  for (size_t left = count; left > 1; --left) {
    std::swap(scene.removals[left - 1], scene.removals[random.below(left)]);
  }
  scene.removals.resize(count / 2);
  return scene;
}

Film make_film(const Scene &scene, const Motion &motion) {
  Random random(3);
  std::vector<Body> bodies = scene.bodies;
  std::vector<bxb_box> stored;
  for (const bxb_box &box : scene.start.boxes) stored.push_back(with_margin(box));
  Film film;
  const auto record = [&](Changes &changes, uint32_t index) {
    changes.bodies.push_back(index);
    changes.boxes.push_back(box_of(bodies[index]));
    stored[index] = with_margin(changes.boxes.back());
    ++film.changes;
  };
  for (int number = 0; number < motion.frames; ++number) {
    Frame &frame = film.frames.emplace_back();
    std::vector<bool> respawned(bodies.size());
    if (motion.churn) {
      for (uint32_t index : respawn_some(bodies, respawned, random)) record(frame.respawned, index);
    }
    const uint32_t first = motion.churn ? number / 60 % motion.one_in : 0;
    for (uint32_t index = first; index < bodies.size(); index += motion.one_in) {
      if (respawned[index]) continue;
      advance(bodies[index], scene.width, motion, number);
      if (!contains(stored[index], box_of(bodies[index]))) record(frame.escaped, index);
    }
  }
  film.end = take_still(bodies, scene.width);
  return film;
}

int usual_frames(const Scene &scene) {
  return scene.bodies.size() <= 1000 ? 200 : scene.bodies.size() <= 10000 ? 60 : 20;
}

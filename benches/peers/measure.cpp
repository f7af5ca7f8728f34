#include "measure.hpp"

#include <algorithm>
#include <cstring>

namespace {

// Enough queries to show that an edit left the right tree.
constexpr size_t spot_checks = 300;

uint64_t hit_sum;
const bxb_box *ray_targets;
float ray_origin[3], ray_rate[3];

uint64_t scramble(uint64_t value) {
  value = (value + 1) * 0x9e3779b97f4a7c15;
  return (value ^ (value >> 29)) * 0xbf58476d1ce4e5b9;
}

uint64_t run_queries(Searchable &contender, const Still &still, size_t count) {
  hit_sum = 0;
  for (size_t at = 0; at < count; ++at) {
    contender.query(still.queries[at]);
    hit_sum *= 3;
  }
  return hit_sum;
}

}  // namespace

extern "C" void note_hit(uint32_t body) { hit_sum += body + 1; }

extern "C" float clip_ray(uint32_t body, float max_t) {
  float enter = -1e30f, leave = 1e30f;
  for (int axis = 0; axis < 3; ++axis) {
    const float low = (ray_targets[body].min[axis] - ray_origin[axis]) * ray_rate[axis];
    const float high = (ray_targets[body].max[axis] - ray_origin[axis]) * ray_rate[axis];
    enter = std::max(enter, std::min(low, high));
    leave = std::min(leave, std::max(low, high));
  }
  return (enter > 0) & (enter <= leave) & (enter < max_t) ? enter : max_t;
}

void insert_all(Contender &contender, const Still &still) {
  for (uint32_t body = 0; body < still.boxes.size(); ++body)
    contender.insert(body, still.boxes[body]);
}

Result time_inserts(Contender &contender, const Scene &scene) {
  const double time = nanoseconds_for([&] {
    insert_all(contender, scene.start);
    contender.settle_after_inserts();
  });
  return {time / scene.bodies.size(), run_queries(contender, scene.start, spot_checks)};
}

Result time_build(Contender &contender, const Scene &scene) {
  const double time = nanoseconds_for([&] { contender.build(scene.start.boxes); });
  return {time / scene.bodies.size(), run_queries(contender, scene.start, spot_checks)};
}

Result time_removals(Contender &contender, const Scene &scene) {
  time_inserts(contender, scene);
  contender.forget_moves();
  const double time = nanoseconds_for([&] {
    for (uint32_t body : scene.removals) contender.remove(body);
    contender.settle_after_removals();
  });
  return {time / scene.removals.size(), run_queries(contender, scene.start, spot_checks)};
}

Result time_queries(Searchable &contender, const Still &still) {
  const size_t count = still.queries.size();
  uint64_t answers = 0;
  const double time = nanoseconds_for([&] { answers = run_queries(contender, still, count); });
  return {time / count, answers};
}

Result time_rays(Searchable &contender, const Still &still) {
  ray_targets = still.boxes.data();
  uint64_t answers = 0;
  const double time = nanoseconds_for([&] {
    for (const Segment &ray : still.rays) {
      for (int axis = 0; axis < 3; ++axis) {
        ray_origin[axis] = ray.origin[axis];
        ray_rate[axis] = 1 / ray.direction[axis];
      }
      const float t = contender.cast(ray);
      uint32_t bits;
      std::memcpy(&bits, &t, sizeof bits);
      answers = 3 * answers + bits;
    }
  });
  return {time / still.rays.size(), answers};
}

Playback time_frames(Contender &contender, const Film &film) {
  Playback playback;
  contender.forget_moves();
  for (const Frame &frame : film.frames) {
    contender.prepare(frame.escaped);
    const double moving = nanoseconds_for([&] {
      const auto &[bodies, boxes] = frame.respawned;
      for (uint32_t body : bodies) contender.remove(body);
      for (size_t at = 0; at < bodies.size(); ++at) contender.insert(bodies[at], boxes[at]);
      contender.move(frame.escaped);
    });
    const double whole = moving + nanoseconds_for([&] { contender.find_pairs(); });
    playback.frame_nanoseconds.push_back(whole);
    playback.move_nanoseconds += moving / film.changes;
    playback.whole.nanoseconds += whole / film.changes;

    playback.whole.answers = 3 * playback.whole.answers + checksum(contender.pairs_found());
  }
  return playback;
}

double time_step(Engine &engine, Game &game) {
  game.advance();
  engine.prepare();
  return nanoseconds_for([&] { engine.step(); });
}

uint64_t checksum(const std::vector<BodyPair> &pairs) {
  uint64_t sum = 0;
  for (const auto &[a, b] : pairs) sum += scramble(uint64_t(std::min(a, b)) << 32 | std::max(a, b));
  return sum;
}

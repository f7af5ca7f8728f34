#include "ray_study.hpp"

#include <cstdio>

#include "embree.hpp"
#include "measure.hpp"
#include "tree_handle.hpp"
#include "scripted_games.hpp"

namespace {

// The two libraries round differently, so one may graze a box that the other misses.
constexpr size_t rays_per_graze = 2000;
constexpr size_t rays_per_game = 10000;

struct Times {
  Least embree, single, batch;
};

Times race(const Still &still, int repeats) {
  const EmbreeScene embree(still.boxes);
  const TreeHandle tree = make_tree();
  std::vector<bxb_id> ids(still.boxes.size());
  check(bxb_tree_build(tree.get(), still.boxes.data(), ids.size(), 0, nullptr, nullptr, nullptr,
                       ids.data()));
  std::vector<bxb_ray> rays;
  for (const auto &[from, along] : still.rays) {
    rays.push_back({{from[0], from[1], from[2]}, {along[0], along[1], along[2]}, 1});
  }

  const size_t count = rays.size();
  std::vector<float> theirs(count), ours(count);
  std::vector<bxb_cast_hit> hits(count);
  std::vector<size_t> offsets(count + 1);
  Times times;
  while (repeats--) {
    size_t found;
    // Each runs twice, so that the second finds the caches as it left them.
    const auto offer = [&](Least &least, auto work) {
      for (int time = 0; time < 2; ++time) least.offer(nanoseconds_for(work) / count);
    };
    offer(times.embree, [&] {
      for (size_t at = 0; at < count; ++at) theirs[at] = embree.cast(still.rays[at]);
    });
    offer(times.single, [&] {
      for (size_t at = 0; at < count; ++at) {
        bxb_cast_hit hit;
        check(bxb_tree_cast_ray(tree.get(), &rays[at], BXB_CAST_NEAREST, nullptr, &hit, 1, &found,
                                nullptr));
        ours[at] = found ? hit.t : INFINITY;
      }
    });
    offer(times.batch, [&] {
      check(bxb_tree_cast_ray_batch(tree.get(), rays.data(), count, 0, BXB_CAST_NEAREST, nullptr,
                                    hits.data(), count, offsets.data(), &found, nullptr));
    });
  }

  size_t grazes = 0;
  for (size_t at = 0; at < count; ++at) {
    if (ours[at] != (offsets[at] < offsets[at + 1] ? hits[offsets[at]].t : INFINITY)) {
      throw std::runtime_error("a batch found other hits");
    }
    grazes += ours[at] != theirs[at];
  }
  if (grazes * rays_per_graze > count) throw std::runtime_error("embree found other hits");
  return times;
}

}  // namespace

void study_rays(const Request &request) {
  std::puts("scene              n   embree   single    batch (ns) | single  batch");
  double single = 0, batch = 0, rows = 0;
  const auto run = [&](const std::string &name, const Still &still) {
    const Times times = race(still, request.repeats.value_or(15));
    const double embree = times.embree.value;
    std::printf("%-12s %7zu %8.0f %8.0f %8.0f      | %6.2f %6.2f\n", name.c_str(),
                still.boxes.size(), embree, times.single.value, times.batch.value,
                embree / times.single.value, embree / times.batch.value);
    single += std::log(embree / times.single.value);
    batch += std::log(embree / times.batch.value);
    ++rows;
  };
  if (request.scene == "usual") {
    for (const Game &game : usual_games(request.seed, request.scale)) {
      Game played = game;
      while (played.frame < game.frames) played.advance();
      // Its boxes have no thickness, so every ray misses them all.
      if (game.name != "line") run(game.name, played.still(rays_per_game));
    }
  } else {
    for (uint32_t size : request.sizes_or({10000, 100000})) {
      for (const std::string &name : request.still_scenes())
        run(name, make_scene(name, size).start);
    }
  }
  std::printf("%-52s | %6.2f %6.2f\n", "geomean", std::exp(single / rows), std::exp(batch / rows));
}

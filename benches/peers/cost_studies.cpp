#include "cost_studies.hpp"

#include <cstdio>

#include "crowd.hpp"

namespace {

constexpr uint32_t million = 1000000;

}  // namespace

void study_resting(const Request &request) {
  const Scene scene = make_scene("uniform", request.size.value_or(million));
  std::puts("movers speed calls  ending        mean   worst optimize (us)  worst/optimize");
  for (size_t movers : {20, 1000}) {
    for (float speed : {1, 300}) {
      for (bool one_by_one : {false, true}) {
        const Ending ending = one_by_one ? Ending::update_pairs : Ending::clear_moved;
        FrameTimes frames;
        Least optimize;
        for (int run = 0; run < request.repeats.value_or(3); ++run) {
          Crowd crowd(scene, ending);
          for (size_t frame = 0; frame < 600; ++frame) {
            const double moving = crowd.move(movers, speed, one_by_one);
            frames.offer(frame, moving + crowd.end_step());
          }
          optimize.offer(nanoseconds_for([&] { check(bxb_tree_optimize(crowd.tree.get())); }));
        }
        std::printf("%6zu %5.0f %-6s %-12s %5.0f %7.0f %8.0f %20.3f\n", movers, speed,
                    one_by_one ? "single" : "batch", one_by_one ? "update_pairs" : "clear_moved",
                    frames.mean() / 1e3, frames.worst() / 1e3, optimize.value / 1e3,
                    frames.worst() / optimize.value);
      }
    }
  }
}

void study_kept(const Request &request) {
  const Scene large = make_scene("uniform", 2 * million);
  Crowd kept(large, Ending::update_pairs), found(large, Ending::clear_moved);
  double keeping = 0, finding = 0;
  for (int frame = 0; frame < 2000; ++frame) {
    kept.move(10, 1, false), keeping += kept.end_step();
    found.move(10, 1, false), finding += found.end_step();
  }
  bxb_tree_stats stats{};
  stats.size = sizeof stats;
  check(bxb_tree_get_stats(kept.tree.get(), &stats));
  std::printf(
      "10 movers among %zu pairs: update_pairs %.1f us, %.2f times find_pairs and clear_moved\n",
      size_t(stats.kept_pairs), keeping / 2e6, keeping / finding);

  for (uint32_t size : request.sizes_or({10000, 100000})) {
    const Scene scene = make_scene("uniform", size);
    FrameTimes frames;
    for (int run = 0; run < request.repeats.value_or(5); ++run) {
      Crowd crowd(scene, Ending::update_pairs);
      for (size_t frame = 0; frame < 30; ++frame) {
        crowd.move(size, 1, false);
        frames.offer(frame, crowd.end_step());
      }
    }
    std::printf("all of %u moving: update_pairs %.0f us\n", size, frames.mean() / 1e3);
  }
}

void study_tiny(const Request &request) {
  const std::vector<bxb_box> boxes = make_scene("uniform", 32).start.boxes;
  constexpr size_t queries = 100000;
  for (size_t bodies : {0, 1, 8}) {
    const TreeHandle tree = make_tree();
    bxb_id ids[8];
    bxb_hit hits[8];
    size_t count;
    check(bxb_tree_build(tree.get(), boxes.data(), bodies, 0, nullptr, nullptr, nullptr, ids));
    const auto go_on = [](void *, const bxb_hit *) -> uint32_t { return BXB_CONTINUE; };
    Least buffer, callback;
    for (int run = 0; run < request.repeats.value_or(20); ++run) {
      buffer.offer(nanoseconds_for([&] {
        for (size_t at = 0; at < queries; ++at)
          check(bxb_tree_query_box(tree.get(), &boxes[at % 32], nullptr, hits, 8, &count, nullptr));
      }));
      callback.offer(nanoseconds_for([&] {
        for (size_t at = 0; at < queries; ++at)
          check(bxb_tree_query_box_each(tree.get(), &boxes[at % 32], nullptr, go_on, nullptr,
                                        nullptr));
      }));
    }
    std::printf("%zu bodies: a box query takes %.1f ns, or %.1f with a callback\n", bodies,
                buffer.value / queries, callback.value / queries);
  }
}

void study_batches(const Request &request) {
  const uint32_t size = request.size.value_or(500000);
  const Scene scene = make_scene("uniform", size);
  const Crowd crowd(scene, Ending::clear_moved);
  const TreeHandle tree = make_tree();
  check(bxb_tree_reserve(tree.get(), size + size / 2));
  std::puts("  added place     single    batch (ns a box)  ratio");
  for (uint32_t count : {10u, 100u, 1000u, size / 50, size / 5}) {
    for (bool is_beside : {false, true}) {
      std::vector<bxb_box> boxes(scene.start.boxes.begin(), scene.start.boxes.begin() + count);
      if (is_beside) {
        boxes = make_scene("uniform", count).start.boxes;
        for (bxb_box &box : boxes) shift(box, 0, scene.width);
      }
      std::vector<bxb_id> ids(count);
      Least single, batch;
      for (int run = 0; run < request.repeats.value_or(7); ++run) {
        const auto offer = [&](Least &least, auto add) {
          check(bxb_tree_copy_from(tree.get(), crowd.tree.get()));
          least.offer(nanoseconds_for([&] { add(), check(bxb_tree_clear_moved(tree.get())); }));
        };
        offer(single, [&] {
          for (const bxb_box &box : boxes) check(bxb_tree_insert(tree.get(), &box, 0, &ids[0]));
        });
        offer(batch, [&] {
          check(bxb_tree_insert_batch(tree.get(), boxes.data(), count, 0, nullptr, nullptr, nullptr,
                                      ids.data()));
        });
      }
      std::printf("%7u %-7s %8.0f %8.0f %17.2f\n", count, is_beside ? "beside" : "among",
                  single.value / count, batch.value / count, batch.value / single.value);
    }
  }
}

#include "job_studies.hpp"

#include <atomic>
#include <cstdio>
#include <cstring>
#include <thread>

#include "crowd.hpp"

namespace {

// The calling thread and `workers - 1` others, which spin between calls, as an engine's do in a
// step.
class Pool {
 public:
  explicit Pool(int workers) {
    for (int worker = 1; worker < workers; ++worker) {
      threads.emplace_back([this] {
        while (!stops) work();
      });
    }
  }

  ~Pool() {
    stops = true;
    for (std::thread &thread : threads) thread.join();
  }

  bxb_job_system system() {
    return {this, [](void *pool, uint32_t count, bxb_job job, void *jobs) {
              static_cast<Pool *>(pool)->run(count, job, jobs);
            }};
  }

  double nanoseconds_in_jobs = 0;

 private:
  void run(uint32_t count, bxb_job next_job, void *next_jobs) {
    nanoseconds_in_jobs += nanoseconds_for([&] {
      job = next_job, jobs = next_jobs, total = count;
      unfinished = count;
      unclaimed = count;
      while (unfinished > 0) work();
    });
  }

  void work() {
    uint32_t left = unclaimed;
    if (left == 0 || !unclaimed.compare_exchange_weak(left, left - 1)) return;
    job(jobs, total - left);
    --unfinished;
  }

  bxb_job job = nullptr;
  void *jobs = nullptr;
  uint32_t total = 0;
  std::atomic<uint32_t> unclaimed{0}, unfinished{0};
  std::atomic<bool> stops{false};
  std::vector<std::thread> threads;
};

std::vector<uint8_t> snapshot_of(const bxb_tree *tree) {
  size_t size = 0;
  bxb_tree_snapshot(tree, nullptr, 0, &size);
  std::vector<uint8_t> bytes(size);
  check(bxb_tree_snapshot(tree, bytes.data(), size, &size));
  return bytes;
}

}  // namespace

void study_jobs(const Request &request) {
  const Scene scene = make_scene(request.scene.value_or("uniform"), request.size.value_or(100000));
  std::puts("moving speed  frame (ms): none, 1 worker, 2 workers  1 / 2  outside the jobs");
  for (auto [one_in, speed] : {std::pair{1, 1}, {1, 8}, {4, 1}}) {
    FrameTimes frames[3], outside;
    std::vector<uint8_t> expected;
    for (int run = 0; run < request.repeats.value_or(3); ++run) {
      for (int workers : {0, 1, 2}) {
        Pool pool(workers);
        Crowd crowd(scene, Ending::update_pairs, workers > 0 ? pool.system() : bxb_job_system{});
        for (size_t frame = 0; frame < 40; ++frame) {
          pool.nanoseconds_in_jobs = 0;
          const double moving = crowd.move(scene.bodies.size() / one_in, speed, false);
          const double time = moving + crowd.end_step();
          frames[workers].offer(frame, time);
          if (workers == 1) outside.offer(frame, time - pool.nanoseconds_in_jobs);
        }
        if (workers == 0) expected = snapshot_of(crowd.tree.get());
        if (snapshot_of(crowd.tree.get()) != expected)
          throw std::runtime_error("jobs changed the tree");
      }
    }
    std::printf("%5d%% %5d %17.2f %9.2f %10.2f %7.2f %16.1f%%\n", 100 / one_in, speed,
                frames[0].mean() / 1e6, frames[1].mean() / 1e6, frames[2].mean() / 1e6,
                frames[1].mean() / frames[2].mean(), 100 * outside.mean() / frames[1].mean());
  }
}

void study_rollback(const Request &request) {
  for (uint32_t size : request.sizes_or({10000, 100000})) {
    const Scene scene = make_scene(request.scene.value_or("uniform"), size);
    Crowd crowd(scene, Ending::update_pairs);
    for (int frame = 0; frame < 5; ++frame) crowd.move(size, 1, false), crowd.end_step();
    const bxb_tree *source = crowd.tree.get();
    const std::vector<uint8_t> snapshot = snapshot_of(source);

    // A fresh copy holds the tree's state and none of its working memory.
    const TreeHandle target = make_tree();
    check(bxb_tree_copy_from(target.get(), source));
    bxb_tree_stats stats{};
    stats.size = sizeof stats;
    check(bxb_tree_get_stats(target.get(), &stats));
    std::vector<uint8_t> from(stats.bytes, 1), to(stats.bytes);

    Least plain, copy, restore, optimize;
    for (int run = 0; run < 4 * request.repeats.value_or(20); ++run) {
      // Each runs twice, so that the second finds the caches as it left them.
      const auto offer = [](Least &least, auto work) {
        for (int time = 0; time < 2; ++time) least.offer(nanoseconds_for(work));
      };
      offer(plain, [&] { std::memcpy(to.data(), from.data(), to.size()); });
      offer(copy, [&] { check(bxb_tree_copy_from(target.get(), source)); });
      offer(restore,
            [&] { check(bxb_tree_restore(target.get(), snapshot.data(), snapshot.size())); });
      if (to != from || snapshot_of(target.get()) != snapshot)
        throw std::runtime_error("a copy differs");
      offer(optimize, [&] { check(bxb_tree_optimize(target.get())); });
    }
    std::printf(
        "%u bodies, %zu pairs: a copy takes %.0f us, %.2f times a memcpy of its %zu bytes\n", size,
        size_t(stats.kept_pairs), copy.value / 1e3, copy.value / plain.value, to.size());
    std::printf("%u bodies: a restore takes %.0f us, %.2f times bxb_tree_optimize\n", size,
                restore.value / 1e3, restore.value / optimize.value);
  }
}

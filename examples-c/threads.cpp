// Lends a pool of threads to a tree, which starts none itself, and splits a search over the pool.
// A second tree does the same frames with no workers, and must end each with the same bits.
#include <boxbone.hpp>
#include <cstring>
#include <vector>

#include "common/support.h"
#include "common/thread_pool.hpp"

// A tree uses its job system only for some thousands of bodies or more.
constexpr uint32_t BODIES = 20000, THREADS = 4, FRAMES = 6;
constexpr float ROOM_SIZE = 50;

// What a frame leaves behind.
struct Outcome {
  explicit Outcome(const boxbone::Tree &tree) {
    tree.began_pairs(began).expect_ok();
    tree.ended_pairs(ended).expect_ok();
    tree.snapshot(snapshot).expect_ok();
  }
  boxbone::Buffer<boxbone::Pair> began, ended;
  boxbone::Buffer<unsigned char> snapshot;
};

template <class T>
bool is_same(const boxbone::Buffer<T> &a, const boxbone::Buffer<T> &b) {
  return a.size() == b.size() && (a.empty() || !memcmp(a.data(), b.data(), a.size() * sizeof(T)));
}

void drift(std::vector<boxbone::Box> &boxes, float reach, uint64_t &seed) {
  for (boxbone::Box &box : boxes)
    for (int axis = 0; axis < 3; ++axis) {
      float step = random_between(&seed, -reach, reach);
      box.min[axis] += step;
      box.max[axis] += step;
    }
}

// Searching is const, so the threads share the tree with no lock.
size_t count_pairs_in_shares(const boxbone::Tree &tree, ThreadPool &pool) {
  boxbone::Buffer<boxbone::Pair> shares[THREADS];
  pool(THREADS, [&](uint32_t part) {
    tree.find_pairs(shares[part], {BXB_PAIRS_ALL, part, THREADS}).expect_ok();
  });
  size_t pairs = 0;
  for (const auto &share : shares) pairs += share.size();
  return pairs;
}

int main() {
  ThreadPool pool(THREADS);
  uint32_t jobs_run = 0;
  auto parallel_for = [&](uint32_t count, boxbone::Jobs jobs) {
    pool(count, jobs);
    jobs_run += count;
  };
  boxbone::TreeOptions options;
  options.job_system = boxbone::job_system(parallel_for);
  boxbone::Tree pooled = boxbone::Tree::create(options).value();
  boxbone::Tree alone = boxbone::Tree::create().value();

  uint64_t seed = 0x7412ead5;
  std::vector<boxbone::Box> boxes(BODIES);
  std::vector<boxbone::Id> ids(BODIES);
  for (boxbone::Box &box : boxes) box = random_cube(&seed, ROOM_SIZE);

  for (uint32_t frame = 0; frame < FRAMES; ++frame) {
    // One frame scatters the bodies, which makes the tree rebuild itself.
    drift(boxes, frame == 3 ? ROOM_SIZE / 4 : 0.1f, seed);
    for (boxbone::Tree *tree : {&pooled, &alone}) {
      (frame == 0 ? tree->build(boxes, ids) : tree->move_batch(ids, boxes)).expect_ok();
      tree->update_pairs().status().expect_ok();
    }
    const Outcome ours(pooled), expected(alone);
    printf("frame %u: %u jobs, %zu pairs began and %zu ended\n", unsigned(frame),
           unsigned(jobs_run), ours.began.size(), ours.ended.size());
    EXPECT(std::exchange(jobs_run, 0) > 1 && !ours.began.empty());
    EXPECT(is_same(ours.began, expected.began) && is_same(ours.ended, expected.ended));
    EXPECT(is_same(ours.snapshot, expected.snapshot));
  }
  EXPECT(count_pairs_in_shares(pooled, pool) == alone.stats().value().kept_pairs);
}

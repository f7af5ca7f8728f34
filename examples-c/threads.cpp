// Splits one search for pairs over threads. The library starts none itself.
#include <boxbone.hpp>
#include <thread>
#include <vector>

#include "common/support.h"

constexpr uint32_t BODIES = 3000, THREADS = 4;

int main() {
  uint64_t seed = 0x7412ead5;
  std::vector<boxbone::Box> boxes(BODIES);
  std::vector<boxbone::Id> ids(BODIES);
  for (boxbone::Box &box : boxes) box = random_cube(&seed, 25);
  boxbone::Tree tree = boxbone::Tree::create().value();
  tree.build(boxes, ids).expect_ok();

  // Searching is const, so the threads share the tree with no lock.
  boxbone::Buffer<boxbone::Pair> shares[THREADS];
  boxbone::Status statuses[THREADS];
  std::vector<std::thread> threads;
  for (uint32_t part = 0; part < THREADS; ++part)
    threads.emplace_back([&, part] {
      statuses[part] = tree.find_pairs(shares[part], {BXB_PAIRS_MOVED, part, THREADS});
    });
  for (std::thread &thread : threads) thread.join();
  tree.clear_moved().expect_ok();

  size_t pairs = 0;
  for (uint32_t part = 0; part < THREADS; ++part) {
    statuses[part].expect_ok();
    printf("thread %u found %zu pairs\n", unsigned(part), shares[part].size());
    pairs += shares[part].size();
  }
  EXPECT(pairs == count_pairs_by_brute_force(boxes.data(), boxes.size()));
}

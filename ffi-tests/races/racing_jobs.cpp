// A race on purpose, inside the library and between two of the pool's workers. A detector that
// misses it would prove nothing about the library's own jobs.
#include <boxbone.hpp>

#include "../../examples-c/common/thread_pool.hpp"

int main() {
  boxbone::Tree tree = boxbone::Tree::create().value();
  const boxbone::Id id = tree.insert({}).value();
  ThreadPool pool(3);
  pool(3, [&](uint32_t index) {
    if (index > 0) tree.set_user_data(id, index).expect_ok();
  });
}

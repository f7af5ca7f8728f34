// An exception from a callback reaches the caller, and the library returns normally first.
#include <boxbone.hpp>
#include <vector>

#include "../c/counting_allocator.h"

using namespace boxbone;

namespace {

constexpr Box CUBE = {{0, 0, 0}, {1, 1, 1}};

struct Thrown {
  int call;
};

template <class Call>
int call_that_threw(Call call) {
  try {
    call();
  } catch (const Thrown &thrown) {
    return thrown.call;
  }
  return 0;
}

void every_search_stops_rethrows_and_leaves_the_tree_usable() {
  Tree tree = Tree::create().value();
  std::vector<Box> boxes(20, CUBE);
  std::vector<Id> ids(boxes.size());
  tree.insert_batch(boxes, ids).expect_ok();
  Tree other = tree.clone().value();

  auto check_search = [&](auto search) {
    int calls = 0;
    auto throw_second = [&](const auto &, auto... max_t) {
      if (++calls == 2) throw Thrown{calls};
      return (1.0f + ... + max_t);
    };
    CHECK(call_that_threw([&] { search(throw_second).expect_ok(); }) == 2 && calls == 2);
    // Had the exception unwound through the library, the trees would be busy or poisoned.
    CHECK_OK(tree.touch(ids[0]).code());
    CHECK_OK(other.touch(ids[0]).code());
  };
  check_search([&](auto call) { return tree.query_box_each(CUBE, call); });
  check_search([&](auto call) { return tree.query_point_each({0, 0, 0}, call); });
  check_search([&](auto call) { return tree.query_sphere_each({0, 0, 0}, 1, call); });
  check_search([&](auto call) { return tree.query_frustum_each({}, call); });
  check_search([&](auto call) { return tree.cast_ray_each({{0, 0, 0}, {1, 1, 1}, 1}, call); });
  check_search([&](auto call) { return tree.cast_box_each({CUBE, {1, 0, 0}, 1}, call); });
  check_search([&](auto call) { return tree.find_pairs_each(call); });
  check_search([&](auto call) { return tree.find_pairs_with_each(other, call); });
  check_search([&](auto call) { return tree.walk_each(call); });
  check_search([&](auto call) {
    return tree.walk_each([&](const Node &) { other.query_box_each(CUBE, call).expect_ok(); });
  });
}

void a_throw_at_any_point_of_compression_frees_everything() {
  const std::vector<Transform> poses(50, Transform{{0, 0, 0, 1}, {0, 0, 0}, {1, 1, 1}});
  const int32_t parents[] = {-1};
  const RawClip raw = RawClip::from_poses(poses, parents, 30).value();
  for (double throw_from : {0.0, 0.5, 1.0}) {
    counter counts;
    CompressOptions options;
    options.allocator = counting_allocator(&counts);
    auto on_progress = [&](double done) {
      if (done >= throw_from) throw Thrown{1};
    };
    CHECK(call_that_threw([&] { (void)Clip::compress_with_progress(raw, options, on_progress); }));
    CHECK(counts.live_bytes == 0);
  }
}

void asking_for_a_missing_value_throws_its_status() {
  Result<Id> inverted = Tree::create().value().insert({{1, 0, 0}, {0, 0, 0}});
  try {
    inverted.value();
    CHECK(!"value() returned");
  } catch (const Error &error) {
    CHECK_STATUS(error.code(), BXB_ERROR_INVALID_BOX);
    CHECK(strcmp(error.what(), bxb_status_text(BXB_ERROR_INVALID_BOX)) == 0);
  }
}

}  // namespace

int main() {
  every_search_stops_rethrows_and_leaves_the_tree_usable();
  a_throw_at_any_point_of_compression_frees_everything();
  asking_for_a_missing_value_throws_its_status();
}

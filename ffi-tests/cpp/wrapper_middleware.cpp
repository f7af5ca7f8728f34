// The wrapper's groups, margins, copies, doubles, reasons for a refusal, and jobs.

// As <windows.h> does. The standard headers come first, because they would remove these.
#include <array>
#include <cmath>
#include <iterator>
#include <memory>
#include <optional>
#include <vector>
#define min(a, b) do_not_call_min
#define max(a, b) do_not_call_max
#include <boxbone.hpp>
#undef min
#undef max

#include "../c/tree_support.h"

using namespace boxbone;

namespace {

size_t count_pairs(const Tree &tree) {
  Buffer<Pair> pairs;
  tree.find_pairs(pairs).expect_ok();
  return pairs.size();
}

void new_bodies_take_margins_and_groups() {
  for (bool rebuilds : {false, true}) {
    Tree tree = Tree::create().value();
    const Box boxes[] = {cube(0, 1), cube(0, 1), cube(2, 3)};
    const float margins[] = {0, 0, 1.5f};
    const uint64_t groups[] = {7, 7, 8};
    Id ids[3];
    BodyArrays arrays;
    auto add = [&] {
      return rebuilds ? tree.build(boxes, ids, arrays) : tree.insert_batch(boxes, ids, arrays);
    };
    arrays.margins = {margins, 2};
    CHECK(add().code() == BXB_ERROR_INVALID_ARGUMENT);
    arrays.margins = margins;
    arrays.groups = {groups, 2};
    CHECK(add().code() == BXB_ERROR_INVALID_ARGUMENT);
    arrays.groups = groups;
    add().expect_ok();
    CHECK(count_pairs(tree) == 2 && tree.group(ids[2]).value() == 8 && id_index(ids[2]) == 2);
    tree.set_group(ids[2], 7).expect_ok();
    CHECK(count_pairs(tree) == 0);
    CHECK(tree.set_group_batch(ids, {groups, 2}).code() == BXB_ERROR_INVALID_ARGUMENT);
    tree.set_group_batch(ids, std::vector<uint64_t>(3, 0)).expect_ok();
    CHECK(count_pairs(tree) == 3);
  }
}

void a_search_leaves_out_a_group() {
  Tree tree = Tree::create().value();
  const Id shooter = tree.insert(cube(0, 1)).value(), target = tree.insert(cube(3, 4)).value();
  tree.set_group(shooter, 7).expect_ok();
  const Ray rays[] = {{{0, 0, 0}, {1, 1, 1}, 9}, {{0, 0, 0}, {1, 1, 1}, 9}};
  const Sweep sweeps[] = {{cube(0, 1), {1, 1, 1}, 9}};
  const Vec3 points[] = {{3, 3, 0}};
  const uint64_t groups[] = {7, 0};
  Buffer<CastHit> hits;
  size_t offsets[3];

  Search search = Search::rays(rays);
  search.skipped_groups = groups;
  tree.search(search, hits, offsets).expect_ok();
  CHECK(hits.size() == 2 && hits[0].id == target && hits[1].id == shooter && offsets[1] == 1);
  CHECK(tree.search(search, hits).code() == BXB_ERROR_INVALID_ARGUMENT);
  search.skipped_groups = {groups, 1};
  CHECK(tree.search(search, hits, offsets).code() == BXB_ERROR_INVALID_ARGUMENT);

  for (Search one : {Search::sweeps(sweeps, BXB_CAST_ALL), Search::points(points, 2, 9)}) {
    one.skipped_groups = {groups, 1};
    tree.search(one, hits).expect_ok();
    CHECK(hits.size() == 1 && hits[0].id == target);
  }
  CHECK(hits[0].t == 3);
}

void moves_say_what_they_did_and_which_row_was_bad() {
  Tree tree = Tree::create().value();
  const Id ids[] = {tree.insert(cube(0, 1)).value(), tree.insert(cube(0, 1)).value()};
  CHECK(tree.move_with(ids[0], cube(5, 6), Vec3{2, 0, 0}, 1.0f).value());
  CHECK(tree.body(ids[0]).value().bounds.max[0] == 9);
  CHECK(!tree.move_with(ids[0], cube(6, 7), {}, 1.0f).value());

  const Box boxes[] = {cube(6, 7), cube(6, 7)};
  float margins[] = {1, -1};
  uint8_t replaced[2];
  CHECK(!tree.move_batch_with(ids, boxes, {}, margins).ok() && tree.bad_row().value() == 1u);
  margins[1] = 1;
  CHECK(tree.move_batch_with(ids, boxes, {}, {margins, 1}).code() == BXB_ERROR_INVALID_ARGUMENT);
  CHECK(tree.move_batch_with(ids, boxes, {}, margins, {replaced, 1}).code() ==
        BXB_ERROR_BUFFER_TOO_SMALL);
  tree.move_batch_with(ids, boxes, {}, margins, replaced).expect_ok();
  CHECK(replaced[0] == 0 && replaced[1] == 1 && !tree.bad_row().value());
}

void copies_roll_back_and_a_refused_snapshot_says_why() {
  Tree tree = Tree::create().value(), earlier = Tree::create().value();
  const Id id = tree.insert(cube(0, 1)).value();
  earlier.copy_from(tree).expect_ok();
  tree.remove(id).expect_ok();
  tree.copy_from(earlier).expect_ok();
  CHECK(tree.body(id).ok() && tree.copy_from(Tree()).code() == BXB_ERROR_NULL_POINTER);

  Buffer<unsigned char> bytes;
  Diagnostic said;
  tree.snapshot(bytes).expect_ok();
  CHECK(Tree::load_with(bytes, TreeOptions(), &said).value().body(id).ok());
  bytes[bytes.size() - 1] ^= 1;
  CHECK(!Tree::load_with(bytes, TreeOptions(), &said).ok() && strstr(said.message, "checksum"));
}

void doubles_round_outward() {
  const DoubleSweep given[] = {{{{1e7 + 0.4, 0, 0}, {1e7 + 0.4, 0, 0}}, {0, 1, 0}, 2}, {}};
  Box boxes[2];
  Sweep sweeps[2];
  boxes_from_doubles({given, &DoubleSweep::bounds}, boxes).expect_ok();
  sweeps_from_doubles(given, sweeps).expect_ok();
  for (const Box &box : {boxes[0], sweeps[0].bounds, box_from_doubles(given[0].bounds).value(),
                         sweep_from_doubles(given[0]).value().bounds})
    CHECK(box.min[0] == 1e7f && box.max[0] == 1e7f + 1);
  CHECK(boxes[1].max[0] == 0 && sweeps[0].max_t == 2);
  CHECK(boxes_from_doubles({given, &DoubleSweep::bounds}, {boxes, 1}).code() ==
        BXB_ERROR_BUFFER_TOO_SMALL);
  CHECK(sweeps_from_doubles(given, {sweeps, 1}).code() == BXB_ERROR_BUFFER_TOO_SMALL);
  CHECK(box_from_doubles({{1, 0, 0}, {0, 0, 0}}).code() == BXB_ERROR_INVALID_BOX);
}

void a_lambda_runs_the_jobs() {
  uint32_t jobs_run = 0;
  const auto parallel_for = [&](uint32_t count, Jobs jobs) {
    for (uint32_t index = 0; index < count; ++index, ++jobs_run) jobs(index);
  };
  TreeOptions options;
  options.job_system = job_system(parallel_for);
  uint64_t seed = 1;
  std::vector<Box> boxes(20000);
  std::vector<Id> ids(boxes.size());
  for (Box &box : boxes) box = random_box(&seed, 60);
  Tree tree = Tree::create(options).value();
  tree.build(boxes, ids).expect_ok();
  CHECK(jobs_run > 1 && tree.validate().ok());
}

}  // namespace

int main() {
  new_bodies_take_margins_and_groups();
  a_search_leaves_out_a_group();
  moves_say_what_they_did_and_which_row_was_bad();
  copies_roll_back_and_a_refused_snapshot_says_why();
  doubles_round_outward();
  a_lambda_runs_the_jobs();
}

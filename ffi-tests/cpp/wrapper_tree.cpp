// Every call of boxbone::Tree, on a row of cubes whose answers can be worked out by eye.
#include <algorithm>
#include <boxbone.hpp>
#include <vector>

#include "../c/check.h"

using namespace boxbone;
using Numbers = std::vector<uint64_t>;

namespace {

constexpr size_t ROW_LENGTH = 40;
constexpr Filter ODD_ONLY = {1, 2};

Box cube_at(float x) { return {{x, 0, 0}, {x + 1, 1, 1}}; }

// Cube `i` spans from 2i to 2i + 1 along x, has user data i, and is in category 2 when i is odd.
struct Row {
  Row() {
    std::vector<Box> boxes;
    std::vector<Filter> filters;
    Numbers numbers;
    for (size_t i = 0; i < ROW_LENGTH; ++i) {
      boxes.push_back(cube_at(2 * float(i)));
      filters.push_back({1 + i % 2, UINT64_MAX});
      numbers.push_back(i);
    }
    tree.build(boxes, ids, {numbers, filters}).expect_ok();
  }
  Tree tree = Tree::create().value();
  Id ids[ROW_LENGTH];
};

template <class Hits>
Numbers numbers_of(const Hits &hits) {
  Numbers numbers;
  for (const auto &hit : hits) numbers.push_back(hit.user_data);
  std::sort(numbers.begin(), numbers.end());
  return numbers;
}

// `both` runs one query into a buffer and into a callback. It should reach cubes 1, 2 and 3.
template <class Both>
void check_query(Both both) {
  for (const Filter *filter : {static_cast<const Filter *>(nullptr), &ODD_ONLY}) {
    Buffer<Hit> hits;
    std::vector<Hit> seen;
    Visits visits[2];
    both(
        hits, [&](const Hit &hit) { seen.push_back(hit); }, filter, visits);
    Numbers expected = filter ? Numbers{1, 3} : Numbers{1, 2, 3};
    CHECK(numbers_of(hits) == expected && numbers_of(seen) == expected);
    CHECK(visits[0].nodes > 0 && visits[1].nodes > 0);
  }
}

void queries_reach_buffers_and_lambdas() {
  const Row row;
  check_query([&](auto &hits, auto on_hit, const Filter *filter, Visits *visits) {
    Box box = {{2, 0, 0}, {6, 1, 1}};
    row.tree.query_box(box, hits, filter, &visits[0]).expect_ok();
    row.tree.query_box_each(box, on_hit, filter, &visits[1]).expect_ok();
  });
  check_query([&](auto &hits, auto on_hit, const Filter *filter, Visits *visits) {
    row.tree.query_sphere({4.5f, 0, 0}, 2, hits, filter, &visits[0]).expect_ok();
    row.tree.query_sphere_each({4.5f, 0, 0}, 2, on_hit, filter, &visits[1]).expect_ok();
  });
  check_query([&](auto &hits, auto on_hit, const Filter *filter, Visits *visits) {
    Plane slab[] = {{{1, 0, 0}, -2}, {{-1, 0, 0}, 7}};
    row.tree.query_frustum(slab, hits, filter, &visits[0]).expect_ok();
    row.tree.query_frustum_each(slab, on_hit, filter, &visits[1]).expect_ok();
  });

  Buffer<Hit> hits;
  row.tree.query_point({8.5f, 0, 0}, hits).expect_ok();
  CHECK(numbers_of(hits) == Numbers{4});
  row.tree.query_point({8.5f, 0, 0}, hits, &ODD_ONLY).expect_ok();
  CHECK(hits.empty());
  Id found = 0;
  row.tree.query_point_each({8.5f, 0, 0}, [&](const Hit &hit) { found = hit.id; }).expect_ok();
  CHECK(found == row.ids[4]);

  Neighbor room[5];
  CHECK((numbers_of(row.tree.query_nearest({-1, 0, 0}, 4, room).value()) == Numbers{0, 1}));
}

void casts_find_the_cubes_on_their_path() {
  const Row row;
  const Ray ray = {{-1, 0.5f, 0.5f}, {1, 0, 0}, 5.5f};
  const Sweep sweep = {cube_at(-3), {1, 0, 0}, 4.5f};
  Buffer<CastHit> hits;
  row.tree.cast_ray(ray, BXB_CAST_ALL, hits).expect_ok();
  CHECK((numbers_of(hits) == Numbers{0, 1, 2}));
  row.tree.cast_box(sweep, BXB_CAST_ALL, hits).expect_ok();
  CHECK((numbers_of(hits) == Numbers{0, 1}));
  CHECK_NEAR(row.tree.cast_ray_nearest(ray, &ODD_ONLY).value().value().t, 3, 1e-5);
  CHECK_NEAR(row.tree.cast_box_nearest(sweep).value().value().t, 2, 1e-5);
  CHECK(!row.tree.cast_ray_nearest({{-1, 0, 0}, {-1, 0, 0}, 9}).value().has_value());

  int calls = 0;
  auto go_on = [&](const CastHit &, float max_t) { return ++calls, max_t; };
  row.tree.cast_ray_each(ray, go_on).expect_ok();
  CHECK(calls == 3);
  row.tree.cast_box_each(sweep, [&](const CastHit &, float) { return ++calls, -1.0f; }).expect_ok();
  CHECK(calls == 4);
}

void batches_read_members_of_your_structs() {
  struct Probe {
    Box box;
    Ray ray;
    Sweep sweep;
  };
  std::vector<Probe> probes;
  for (float x : {4.0f, 10.0f})
    probes.push_back({cube_at(x), {{x, 0.5f, -2}, {0, 0, 1}, 9}, {cube_at(x), {0, 1, 0}, 1}});
  const Row row;
  Buffer<Hit> hits;
  Buffer<CastHit> cast_hits;
  size_t offsets[3], too_few[2];
  row.tree.query_box_batch({probes, &Probe::box}, hits, offsets).expect_ok();
  CHECK((numbers_of(hits) == Numbers{2, 5}) && offsets[1] == 1 && offsets[2] == 2);
  row.tree.cast_ray_batch({probes, &Probe::ray}, BXB_CAST_ALL, cast_hits, offsets).expect_ok();
  CHECK((numbers_of(cast_hits) == Numbers{2, 5}));
  row.tree.cast_box_batch({probes, &Probe::sweep}, BXB_CAST_ALL, cast_hits, offsets, &ODD_ONLY)
      .expect_ok();
  CHECK(numbers_of(cast_hits) == Numbers{5} && offsets[1] == 0);
  CHECK_STATUS(row.tree.query_box_batch({probes, &Probe::box}, hits, too_few).code(),
               BXB_ERROR_INVALID_ARGUMENT);
  CHECK(hits.empty());
}

void buffers_grow_unless_they_are_fixed() {
  const Row row;
  Hit storage[3];
  Buffer<Hit> growing, fixed(storage);
  Box everything = row.tree.bounds().value();
  row.tree.query_box(everything, growing).expect_ok();
  const Hit *first = growing.data();
  row.tree.query_box(everything, growing).expect_ok();
  CHECK(growing.size() == ROW_LENGTH && growing.data() == first);

  CHECK_STATUS(row.tree.query_box(everything, fixed).code(), BXB_ERROR_BUFFER_TOO_SMALL);
  CHECK(fixed.empty() && fixed.needed() == ROW_LENGTH);
  row.tree.query_box(cube_at(2), fixed).expect_ok();
  CHECK(fixed.size() == 1 && storage[0].id == row.ids[1]);

  Buffer<Hit> moved = std::move(growing);
  row.tree.query_box(cube_at(2), growing).expect_ok();
  CHECK(moved.size() == ROW_LENGTH && moved.data() == first && growing.data() != first);
}

void single_edits_change_the_body() {
  TreeOptions options;
  options.margin = 0.5f;
  Tree tree = Tree::create(options).value();
  tree.reserve(8).expect_ok();
  Id id = tree.insert_with(cube_at(0), 7, &ODD_ONLY, true).value();
  Body body = tree.body(id).value();
  CHECK(body.user_data == 7 && body.filter.mask == 2 && body.is_static);

  tree.move(id, cube_at(10)).expect_ok();
  CHECK_NEAR(tree.bounds().value().max[0], 11.5, 1e-5);
  tree.move(id, cube_at(20), {3, 0, 0}).expect_ok();
  tree.shift_origin({20, 0, 0}).expect_ok();
  CHECK_NEAR(tree.bounds().value().max[0], 4.5, 1e-5);

  tree.set_user_data(id, 8).expect_ok();
  tree.set_filter(id, {4, 5}).expect_ok();
  tree.set_static(id, false).expect_ok();
  tree.clear_moved().expect_ok();
  body = tree.body(id).value();
  CHECK(body.user_data == 8 && body.filter.mask == 5 && !body.is_static && !body.moved);
  tree.touch(id).expect_ok();
  CHECK(tree.stats().value().moved == 1);
  tree.remove(id).expect_ok();
  CHECK_STATUS(tree.body(id).code(), BXB_ERROR_STALE_ID);
}

void batch_edits_change_the_bodies_and_check_lengths() {
  Tree tree = Tree::create().value();
  const Box boxes[] = {cube_at(0), cube_at(5)};
  const Vec3 displacements[] = {{0, 0, 0}, {0, 2, 0}};
  const Filter filters[] = {{1, 1}, {2, 6}};
  const uint8_t flags[] = {0, 1}, other_flags[] = {1, 0};
  Id ids[2], one[1] = {};
  Body bodies[2];
  tree.insert_batch(boxes, ids, {{}, {}, flags}).expect_ok();
  CHECK(tree.body(ids[1]).value().is_static);
  tree.move_batch(ids, boxes, displacements).expect_ok();
  tree.set_user_data_batch(ids, Numbers{3, 4}).expect_ok();
  tree.set_filter_batch(ids, filters).expect_ok();
  tree.set_static_batch(ids, other_flags).expect_ok();
  tree.clear_moved().expect_ok();
  tree.touch_batch({ids + 1, 1}).expect_ok();
  tree.body_batch(ids, bodies).expect_ok();
  CHECK(bodies[1].user_data == 4 && bodies[1].filter.mask == 6 && bodies[1].bounds.max[1] >= 3);
  CHECK(bodies[0].is_static && !bodies[0].moved && !bodies[1].is_static && bodies[1].moved);

  CHECK_STATUS(tree.insert_batch(boxes, one).code(), BXB_ERROR_BUFFER_TOO_SMALL);
  CHECK_STATUS(tree.body_batch(ids, {bodies, 1}).code(), BXB_ERROR_BUFFER_TOO_SMALL);
  for (Status status :
       {tree.build(boxes, ids, {one}), tree.move_batch({ids, 1}, boxes),
        tree.move_batch(ids, boxes, {displacements, 1, 0}), tree.set_user_data_batch(ids, one)})
    CHECK_STATUS(status.code(), BXB_ERROR_INVALID_ARGUMENT);
  CHECK(tree.count().value() == 2);
  tree.remove_batch(ids).expect_ok();
  CHECK(tree.count().value() == 0);
}

void pairs_begin_and_end() {
  Row row;
  Buffer<Pair> pairs;
  size_t calls = 0;
  auto count_call = [&](const Pair &) { ++calls; };
  Id bridge = row.tree.insert(cube_at(1), 99).value();
  row.tree.find_pairs(pairs).expect_ok();
  for (uint32_t part : {0u, 1u})
    row.tree.find_pairs_each(count_call, {BXB_PAIRS_ALL, part, 2}).expect_ok();
  CHECK(pairs.size() == 2 && calls == 2 && row.tree.update_pairs().value().began == 2);
  row.tree.find_pairs(pairs, {BXB_PAIRS_MOVED}).expect_ok();
  CHECK(pairs.empty());
  row.tree.began_pairs(pairs).expect_ok();
  CHECK(pairs.size() == 2);

  row.tree.move(bridge, cube_at(0)).expect_ok();
  CHECK(row.tree.update_pairs().value().ended == 1);
  row.tree.ended_pairs(pairs).expect_ok();
  CHECK(pairs.size() == 1 && pairs[0].user_data[0] + pairs[0].user_data[1] == 99 + 1);

  Tree other = Tree::create().value();
  Id visitor = other.insert(cube_at(6)).value();
  row.tree.find_pairs_with(other, pairs).expect_ok();
  row.tree.find_pairs_with_each(other, count_call).expect_ok();
  CHECK(pairs.size() == 1 && pairs[0].ids[0] == row.ids[3] && pairs[0].ids[1] == visitor);
  CHECK(calls == 3);
}

void copies_and_listings_hold_every_body() {
  Row row;
  Buffer<unsigned char> bytes;
  row.tree.optimize().expect_ok();
  row.tree.snapshot(bytes).expect_ok();
  CHECK(bytes.size() == row.tree.snapshot_size().value());
  Tree clone = row.tree.clone().value(), loaded = Tree::load(bytes).value();
  row.tree.clear().expect_ok();
  CHECK(row.tree.count().value() == 0);
  row.tree.restore(bytes).expect_ok();
  CHECK_STATUS(Tree::load({bytes.data(), bytes.size() / 2}).code(), BXB_ERROR_CORRUPT);

  for (const Tree *tree : {&row.tree, &clone, &loaded}) {
    Buffer<Body> bodies;
    Buffer<Node> nodes;
    size_t leaves = 0;
    tree->validate().expect_ok();
    tree->bodies(bodies).expect_ok();
    tree->walk(nodes).expect_ok();
    tree->walk_each([&](const Node &node) { leaves += node.id != 0; }).expect_ok();
    CHECK(bodies.size() == ROW_LENGTH && leaves == ROW_LENGTH);
    CHECK(nodes.size() == ROW_LENGTH + tree->stats().value().nodes);
  }
}

}  // namespace

int main() {
  queries_reach_buffers_and_lambdas();
  casts_find_the_cubes_on_their_path();
  batches_read_members_of_your_structs();
  buffers_grow_unless_they_are_fixed();
  single_edits_change_the_body();
  batch_edits_change_the_bodies_and_check_lengths();
  pairs_begin_and_end();
  copies_and_listings_hold_every_body();
}

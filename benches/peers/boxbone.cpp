// Boxbone, through its C ABI.
#include <algorithm>
#include <numeric>

#include "engine.hpp"
#include "tree_handle.hpp"

namespace {

std::vector<BodyPair> bodies_of(const bxb_pair *pairs, size_t count) {
  std::vector<BodyPair> found(count);
  for (size_t at = 0; at < count; ++at) {
    found[at] = {uint32_t(pairs[at].user_data[0]), uint32_t(pairs[at].user_data[1])};
  }
  return found;
}

template <class Interface>
class Tree : public Interface {
 public:
  Tree(size_t bodies, bxb_tree_layout layout, float margin)
      : owner(make_tree(layout, margin)), ids(bodies), hits(bodies) {}

  void query(const bxb_box &box) override {
    size_t count;
    check(bxb_tree_query_box(tree, &box, nullptr, hits.data(), hits.size(), &count, nullptr));
    for (size_t at = 0; at < count; ++at) note_hit(uint32_t(hits[at].user_data));
  }

  float cast(const Segment &segment) override {
    const auto &[from, along] = segment;
    const bxb_ray ray = {{from[0], from[1], from[2]}, {along[0], along[1], along[2]}, 1};
    float nearest = 1;
    const auto clip = [](void *nearest, const bxb_cast_hit *hit, float max_t) {
      return *static_cast<float *>(nearest) = clip_ray(uint32_t(hit->user_data), max_t);
    };
    check(bxb_tree_cast_ray_each(tree, &ray, nullptr, clip, &nearest, nullptr));
    return nearest;
  }

 protected:
  TreeHandle owner;
  bxb_tree *tree = owner.get();
  std::vector<bxb_id> ids, moving;
  std::vector<bxb_hit> hits;
  std::vector<bxb_pair> pairs;
  size_t pair_count = 0;
};

class Boxbone final : public Tree<BoxboneContender> {
 public:
  Boxbone(size_t bodies, bxb_tree_layout layout) : Tree(bodies, layout, margin), numbers(bodies) {
    check(bxb_tree_reserve(tree, bodies));
    std::iota(numbers.begin(), numbers.end(), 0);
  }

  void build(const std::vector<bxb_box> &boxes) override {
    check(bxb_tree_build(tree, boxes.data(), boxes.size(), 0, numbers.data(), nullptr, nullptr,
                         ids.data()));
  }

  void insert(uint32_t body, const bxb_box &box) override {
    check(bxb_tree_insert(tree, &box, body, &ids[body]));
  }

  void remove(uint32_t body) override { check(bxb_tree_remove(tree, ids[body])); }
  void settle_after_inserts() override { check(bxb_tree_optimize(tree)); }
  void settle_after_removals() override {}
  void forget_moves() override { check(bxb_tree_clear_moved(tree)); }

  void prepare(const Changes &escaped) override {
    pairs.resize(pairs_per_body * ids.size());
    moving.resize(escaped.bodies.size());
  }

  void move(const Changes &escaped) override {
    for (size_t at = 0; at < moving.size(); ++at) moving[at] = ids[escaped.bodies[at]];
    check(bxb_tree_move_batch(tree, moving.data(), moving.size(), escaped.boxes.data(), 0, nullptr,
                              0));
  }

  void find_pairs() override {
    check(bxb_tree_find_pairs(tree, BXB_PAIRS_MOVED, 0, 1, pairs.data(), pairs.size(), &pair_count,
                              nullptr));
    check(bxb_tree_clear_moved(tree));
  }

  std::vector<BodyPair> pairs_found() const override { return bodies_of(pairs.data(), pair_count); }

  bxb_tree_stats stats() const override {
    bxb_tree_stats stats{};
    stats.size = sizeof stats;
    check(bxb_tree_get_stats(tree, &stats));
    return stats;
  }

 private:
  std::vector<uint64_t> numbers;
};

// Makes no call for upkeep, and reserves nothing.
class BoxboneInGame final : public Tree<BoxboneEngine> {
 public:
  BoxboneInGame(const Game &game, bxb_tree_layout layout, Ending ending)
      : Tree(game.boxes.size(), layout, game.margin), game(game), ending(ending) {
    const std::vector<uint32_t> bodies = game.present_bodies();
    if (game.one_by_one) {
      for (size_t at = bodies.size(); at--;) insert(bodies[at]);
    } else {
      insert_together(bodies, bxb_tree_build);
    }
    if (ending == Ending::clear_moved) check(bxb_tree_clear_moved(tree));
    if (ending == Ending::update_pairs) update_pairs();
  }

  bxb_tree *handle() override { return tree; }

  void prepare() override {
    if (ending != Ending::clear_moved) return;
    const size_t changes = game.step.moved.size() + game.step.added.size();
    pairs.resize(std::max(pairs.size(), pairs_per_body * changes));
  }

  void step() override {
    game.one_by_one ? change_one_by_one(game.step) : change_in_batches(game.step);
    if (ending == Ending::clear_moved) find_pairs();
    if (ending == Ending::update_pairs) update_pairs();
  }

  Events events() const override {
    return {bodies_of(began.data(), began_count), bodies_of(ended.data(), ended_count)};
  }

 private:
  void insert(uint32_t body) {
    check(bxb_tree_insert_with(tree, &game.boxes[body], body, nullptr, game.is_static[body],
                               &ids[body]));
  }

  void gather(const std::vector<uint32_t> &bodies) {
    moving.resize(bodies.size());
    boxes.resize(bodies.size());
    for (size_t at = 0; at < bodies.size(); ++at) {
      moving[at] = ids[bodies[at]];
      boxes[at] = game.boxes[bodies[at]];
    }
  }

  void insert_together(const std::vector<uint32_t> &bodies, decltype(&bxb_tree_build) call) {
    gather(bodies);
    const std::vector<uint64_t> numbers(bodies.begin(), bodies.end());
    std::vector<uint8_t> is_static;
    for (uint32_t body : bodies) is_static.push_back(game.is_static[body]);
    check(call(tree, boxes.data(), boxes.size(), 0, numbers.data(), nullptr, is_static.data(),
               moving.data()));
    for (size_t at = 0; at < bodies.size(); ++at) ids[bodies[at]] = moving[at];
  }

  void change_one_by_one(const Step &step) {
    for (size_t at = 0; at < std::max(step.removed.size(), step.added.size()); ++at) {
      if (at < step.removed.size()) check(bxb_tree_remove(tree, ids[step.removed[at]]));
      if (at < step.added.size()) insert(step.added[at]);
    }
    for (uint32_t body : step.moved) {
      check(bxb_tree_move(tree, ids[body], &game.boxes[body],
                          game.margin > 0 ? game.displacements[body].data() : nullptr));
    }
  }

  void change_in_batches(const Step &step) {
    if (!step.removed.empty()) {
      gather(step.removed);
      check(bxb_tree_remove_batch(tree, moving.data(), moving.size()));
    }
    if (!step.added.empty()) insert_together(step.added, bxb_tree_insert_batch);
    if (!step.moved.empty()) {
      gather(step.moved);
      displacements.resize(game.margin > 0 ? moving.size() : 0);
      for (size_t at = 0; at < displacements.size(); ++at) {
        displacements[at] = game.displacements[step.moved[at]];
      }
      check(bxb_tree_move_batch(tree, moving.data(), moving.size(), boxes.data(), 0,
                                displacements.empty() ? nullptr : displacements[0].data(), 0));
    }
  }

  void find_pairs() {
    const auto search = [&] {
      return bxb_tree_find_pairs(tree, BXB_PAIRS_MOVED, 0, 1, pairs.data(), pairs.size(),
                                 &pair_count, nullptr);
    };
    bxb_status status = search();
    if (pair_count > pairs.size()) {
      pairs.resize(2 * pair_count);
      status = search();
    }
    check(status);
    check(bxb_tree_clear_moved(tree));
  }

  void update_pairs() {
    check(bxb_tree_update_pairs(tree, &began_count, &ended_count));
    if (began.size() < began_count) began.resize(2 * began_count);
    if (ended.size() < ended_count) ended.resize(2 * ended_count);
    check(bxb_tree_get_began_pairs(tree, began.data(), began.size(), &began_count));
    check(bxb_tree_get_ended_pairs(tree, ended.data(), ended.size(), &ended_count));
  }

  const Game &game;
  Ending ending;
  std::vector<bxb_box> boxes;
  std::vector<std::array<float, 3>> displacements;
  std::vector<bxb_pair> began, ended;
  size_t began_count = 0, ended_count = 0;
};

}  // namespace

std::unique_ptr<BoxboneContender> make_boxbone(size_t bodies, bxb_tree_layout layout) {
  return std::make_unique<Boxbone>(bodies, layout);
}

std::unique_ptr<BoxboneEngine> make_boxbone_engine(const Game &game, bxb_tree_layout layout,
                                                   Ending ending) {
  return std::make_unique<BoxboneInGame>(game, layout, ending);
}

// Boxbone, through its C ABI.
#include <numeric>
#include <stdexcept>

#include "contender.hpp"

namespace {

void check(bxb_status status) {
  if (status != BXB_OK) throw std::runtime_error(bxb_status_text(status));
}

class Boxbone final : public BoxboneContender {
 public:
  Boxbone(size_t bodies, bxb_tree_layout layout) : ids(bodies), numbers(bodies), hits(bodies) {
    bxb_tree_options options;
    check(bxb_tree_options_init(&options, sizeof options));
    options.layout = layout;
    options.margin = margin;
    check(bxb_tree_create(&options, &tree));
    check(bxb_tree_reserve(tree, bodies));
    std::iota(numbers.begin(), numbers.end(), 0);
  }

  ~Boxbone() override { bxb_tree_destroy(tree); }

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

  std::vector<BodyPair> pairs_found() const override {
    std::vector<BodyPair> found(pair_count);
    for (size_t at = 0; at < pair_count; ++at) {
      found[at] = {uint32_t(pairs[at].user_data[0]), uint32_t(pairs[at].user_data[1])};
    }
    return found;
  }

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

  bxb_tree_stats stats() const override {
    bxb_tree_stats stats{};
    stats.size = sizeof stats;
    check(bxb_tree_get_stats(tree, &stats));
    return stats;
  }

 private:
  bxb_tree *tree = nullptr;
  std::vector<bxb_id> ids, moving;
  std::vector<uint64_t> numbers;
  std::vector<bxb_hit> hits;
  std::vector<bxb_pair> pairs;
  size_t pair_count = 0;
};

}  // namespace

std::unique_ptr<BoxboneContender> make_boxbone(size_t bodies, bxb_tree_layout layout) {
  return std::make_unique<Boxbone>(bodies, layout);
}

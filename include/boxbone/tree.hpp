// Part of boxbone.hpp: the dynamic AABB tree.
#ifndef BOXBONE_TREE_HPP
#define BOXBONE_TREE_HPP

#include <optional>

#include "arrays.hpp"
#include "callback.hpp"
#include "owner.hpp"

namespace boxbone {

using Id = bxb_id;
using Body = bxb_body;
using Filter = bxb_filter;
using Plane = bxb_plane;
using Ray = bxb_ray;
using Sweep = bxb_sweep;
using Hit = bxb_hit;
using CastHit = bxb_cast_hit;
using Neighbor = bxb_neighbor;
using Pair = bxb_pair;
using Node = bxb_node;
using Visits = detail::Sized<bxb_visits>;
using TreeStats = detail::Sized<bxb_tree_stats>;
using TreeOptions = detail::Defaults<bxb_tree_options, bxb_tree_options_init>;

inline uint32_t id_index(Id id) noexcept { return bxb_id_index(id); }

/// The optional arrays of a batch of new bodies. Each is empty, or has an entry for each box.
struct BodyArrays {
  Span<const uint64_t> user_data = {};
  Span<const Filter> filters = {};
  Span<const uint8_t> is_static = {};
  Span<const float> margins = {};
  Span<const uint64_t> groups = {};
};

/// One or many casts, or searches for the nearest bodies, for `Tree::search`.
class Search {
 public:
  static Search rays(Strided<Ray> rays, bxb_cast_mode mode = BXB_CAST_NEAREST) noexcept {
    Search search(rays.size(), rays.stride(), mode);
    search.rows_.rays = rays.first();
    return search;
  }
  static Search sweeps(Strided<Sweep> sweeps, bxb_cast_mode mode = BXB_CAST_NEAREST) noexcept {
    Search search(sweeps.size(), sweeps.stride(), mode);
    search.rows_.sweeps = sweeps.first();
    return search;
  }
  /// A hit's `t` is its distance.
  static Search points(Strided<Vec3> points, uint32_t k, float max_distance) noexcept {
    Search search(points.size(), points.stride(), BXB_CAST_NEAREST);
    search.rows_.points = points.first() ? points.first()->data() : nullptr;
    search.rows_.k = k;
    search.rows_.max_distance = max_distance;
    return search;
  }

  const Filter *filter = nullptr;
  /// Empty, or for each row a group whose bodies it does not find, or 0.
  Span<const uint64_t> skipped_groups = {};

 private:
  friend class Tree;

  Search(size_t count, size_t stride, bxb_cast_mode mode) noexcept {
    rows_.count = count;
    rows_.stride = stride;
    rows_.mode = mode;
  }

  detail::Sized<bxb_search> rows_;
};

/// Which pairs to find, and which share of that search to run.
struct PairSearch {
  bxb_pair_mode mode = BXB_PAIRS_ALL;
  uint32_t part = 0;
  uint32_t part_count = 1;
};

/// How many pairs began and ended in a step.
struct PairCounts {
  size_t began = 0;
  size_t ended = 0;
};

/// Owns a `bxb_tree`.
///
/// The callback of an `_each` call takes a `const Hit &`, `const Pair &` or `const Node &`, and
/// returns nothing, or false to stop. A cast's is `float(const CastHit &, float max_t)`, and
/// returns what a `bxb_cast_callback` does.
class Tree : public detail::Owner<bxb_tree, bxb_tree_destroy> {
 public:
  using Owner::Owner;

  // Making and storing

  static Result<Tree> create(const bxb_tree_options &options = TreeOptions()) noexcept {
    return make<Tree>([&](bxb_tree **tree) { return bxb_tree_create(&options, tree); });
  }
  static Result<Tree> load(Bytes bytes, const bxb_tree_options &options = TreeOptions()) noexcept {
    return make<Tree>(
        [&](bxb_tree **tree) { return bxb_tree_load(bytes.data(), bytes.size(), &options, tree); });
  }
  static Result<Tree> load_with(Bytes bytes, const bxb_tree_options &options,
                                bxb_diagnostic *diagnostic) noexcept {
    return make<Tree>([&](bxb_tree **tree) {
      return bxb_tree_load_with(bytes.data(), bytes.size(), &options, tree, diagnostic);
    });
  }
  Status copy_from(const Tree &source) noexcept { return bxb_tree_copy_from(get(), source.get()); }
  Result<Tree> clone() const noexcept {
    return make<Tree>([&](bxb_tree **copy) { return bxb_tree_clone(get(), copy); });
  }
  Result<size_t> snapshot_size() const noexcept {
    return detail::fetch<size_t>(bxb_tree_get_snapshot_size, get());
  }
  Status snapshot(Buffer<unsigned char> &bytes) const noexcept {
    return detail::list(bytes, bxb_tree_snapshot, get());
  }
  Status restore(Bytes bytes) noexcept {
    return bxb_tree_restore(get(), bytes.data(), bytes.size());
  }

  // Edits to the whole tree

  Status reserve(size_t bodies) noexcept { return bxb_tree_reserve(get(), bodies); }
  Status clear() noexcept { return bxb_tree_clear(get()); }
  Status optimize() noexcept { return bxb_tree_optimize(get()); }
  Status shift_origin(const std::array<double, 3> &origin) noexcept {
    return bxb_tree_shift_origin(get(), origin.data());
  }

  // Edits to one body

  Result<Id> insert(const Box &box, uint64_t user_data = 0) noexcept {
    return detail::fetch<Id>(bxb_tree_insert, get(), &box, user_data);
  }
  Result<Id> insert_with(const Box &box, uint64_t user_data, const Filter *filter,
                         bool is_static = false) noexcept {
    return detail::fetch<Id>(bxb_tree_insert_with, get(), &box, user_data, filter, is_static);
  }
  Status move(Id id, const Box &box) noexcept { return bxb_tree_move(get(), id, &box, nullptr); }
  Status move(Id id, const Box &box, const Vec3 &displacement) noexcept {
    return bxb_tree_move(get(), id, &box, displacement.data());
  }
  /// Gives whether the stored box was replaced.
  Result<bool> move_with(Id id, const Box &box, const std::optional<Vec3> &displacement = {},
                         std::optional<float> margin = {}) noexcept {
    uint32_t replaced = 0;
    Status status =
        bxb_tree_move_with(get(), id, &box, displacement ? displacement->data() : nullptr,
                           margin ? &*margin : nullptr, &replaced);
    return {status, replaced != 0};
  }
  Status remove(Id id) noexcept { return bxb_tree_remove(get(), id); }
  Status set_user_data(Id id, uint64_t user_data) noexcept {
    return bxb_tree_set_user_data(get(), id, user_data);
  }
  Status set_filter(Id id, const Filter &filter) noexcept {
    return bxb_tree_set_filter(get(), id, &filter);
  }
  Status set_group(Id id, uint64_t group) noexcept { return bxb_tree_set_group(get(), id, group); }
  Status set_static(Id id, bool is_static) noexcept {
    return bxb_tree_set_static(get(), id, is_static);
  }
  Status touch(Id id) noexcept { return bxb_tree_touch(get(), id); }

  // Edits to many bodies

  /// `ids` is the output, and needs room for an id for each box.
  Status insert_batch(Strided<Box> boxes, Span<Id> ids, const BodyArrays &arrays = {}) noexcept {
    if (Status status = check_lengths(boxes, ids, arrays); !status.ok()) return status;
    return bxb_tree_insert_batch_with(
        get(), boxes.first(), boxes.size(), boxes.stride(), detail::or_null(arrays.user_data),
        detail::or_null(arrays.filters), detail::or_null(arrays.is_static),
        detail::or_null(arrays.margins), detail::or_null(arrays.groups), ids.data());
  }
  Status build(Strided<Box> boxes, Span<Id> ids, const BodyArrays &arrays = {}) noexcept {
    if (!arrays.margins.empty() || !arrays.groups.empty()) {
      // `bxb_tree_build` takes neither. Once the bodies are in, a failed rebuild costs only speed.
      Status status = insert_batch(boxes, ids, arrays);
      if (status.ok()) bxb_tree_optimize(get());
      return status;
    }
    if (Status status = check_lengths(boxes, ids, arrays); !status.ok()) return status;
    return bxb_tree_build(get(), boxes.first(), boxes.size(), boxes.stride(),
                          detail::or_null(arrays.user_data), detail::or_null(arrays.filters),
                          detail::or_null(arrays.is_static), ids.data());
  }
  Status move_batch(Span<const Id> ids, Strided<Box> boxes,
                    Strided<Vec3> displacements = {}) noexcept {
    return move_batch_with(ids, boxes, displacements, {});
  }
  /// `replaced` is an output, and is empty or has room for each id.
  Status move_batch_with(Span<const Id> ids, Strided<Box> boxes, Strided<Vec3> displacements,
                         Span<const float> margins, Span<uint8_t> replaced = {}) noexcept {
    if (boxes.size() != ids.size() ||
        !detail::absent_or_of_size(displacements.size(), ids.size()) ||
        !detail::absent_or_of_size(margins.size(), ids.size()))
      return BXB_ERROR_INVALID_ARGUMENT;
    if (!replaced.empty() && replaced.size() < ids.size()) return BXB_ERROR_BUFFER_TOO_SMALL;
    const void *first = displacements.size() ? displacements.first() : nullptr;
    return bxb_tree_move_batch_with(get(), ids.data(), ids.size(), boxes.first(), boxes.stride(),
                                    static_cast<const float *>(first), displacements.stride(),
                                    detail::or_null(margins), detail::or_null(replaced));
  }
  Status remove_batch(Span<const Id> ids) noexcept {
    return bxb_tree_remove_batch(get(), ids.data(), ids.size());
  }
  Status set_user_data_batch(Span<const Id> ids, Span<const uint64_t> user_data) noexcept {
    return set_batch(bxb_tree_set_user_data_batch, ids, user_data);
  }
  Status set_filter_batch(Span<const Id> ids, Span<const Filter> filters) noexcept {
    return set_batch(bxb_tree_set_filter_batch, ids, filters);
  }
  Status set_group_batch(Span<const Id> ids, Span<const uint64_t> groups) noexcept {
    return set_batch(bxb_tree_set_group_batch, ids, groups);
  }
  Status set_static_batch(Span<const Id> ids, Span<const uint8_t> is_static) noexcept {
    return set_batch(bxb_tree_set_static_batch, ids, is_static);
  }
  Status touch_batch(Span<const Id> ids) noexcept {
    return bxb_tree_touch_batch(get(), ids.data(), ids.size());
  }

  // Queries

  Status query_box(const Box &box, Buffer<Hit> &hits, const Filter *filter = nullptr,
                   bxb_visits *visits = nullptr) const noexcept {
    return detail::search(hits, visits, bxb_tree_query_box, get(), &box, filter);
  }
  template <class Function>
  Status query_box_each(const Box &box, Function &&on_hit, const Filter *filter = nullptr,
                        bxb_visits *visits = nullptr) const {
    return detail::each<Hit>(on_hit, visits, bxb_tree_query_box_each, get(), &box, filter);
  }
  /// `offsets` needs room for one more element than there are boxes.
  Status query_box_batch(Strided<Box> boxes, Buffer<Hit> &hits, Span<size_t> offsets,
                         const Filter *filter = nullptr,
                         bxb_visits *visits = nullptr) const noexcept {
    return search_batch(boxes, hits, offsets, visits, bxb_tree_query_box_batch, filter);
  }
  Status query_point(const Vec3 &point, Buffer<Hit> &hits, const Filter *filter = nullptr,
                     bxb_visits *visits = nullptr) const noexcept {
    return detail::search(hits, visits, bxb_tree_query_point, get(), point.data(), filter);
  }
  template <class Function>
  Status query_point_each(const Vec3 &point, Function &&on_hit, const Filter *filter = nullptr,
                          bxb_visits *visits = nullptr) const {
    return detail::each<Hit>(on_hit, visits, bxb_tree_query_point_each, get(), point.data(),
                             filter);
  }
  Status query_sphere(const Vec3 &center, float radius, Buffer<Hit> &hits,
                      const Filter *filter = nullptr, bxb_visits *visits = nullptr) const noexcept {
    return detail::search(hits, visits, bxb_tree_query_sphere, get(), center.data(), radius,
                          filter);
  }
  template <class Function>
  Status query_sphere_each(const Vec3 &center, float radius, Function &&on_hit,
                           const Filter *filter = nullptr, bxb_visits *visits = nullptr) const {
    return detail::each<Hit>(on_hit, visits, bxb_tree_query_sphere_each, get(), center.data(),
                             radius, filter);
  }
  Status query_frustum(Span<const Plane> planes, Buffer<Hit> &hits, const Filter *filter = nullptr,
                       bxb_visits *visits = nullptr) const noexcept {
    return detail::search(hits, visits, bxb_tree_query_frustum, get(), planes.data(), planes.size(),
                          filter);
  }
  template <class Function>
  Status query_frustum_each(Span<const Plane> planes, Function &&on_hit,
                            const Filter *filter = nullptr, bxb_visits *visits = nullptr) const {
    return detail::each<Hit>(on_hit, visits, bxb_tree_query_frustum_each, get(), planes.data(),
                             planes.size(), filter);
  }
  /// Finds as many as `neighbors` holds, and gives the part of it that was filled.
  Result<Span<Neighbor>> query_nearest(const Vec3 &point, float max_distance,
                                       Span<Neighbor> neighbors, const Filter *filter = nullptr,
                                       bxb_visits *visits = nullptr) const noexcept {
    size_t found = 0;
    Status status = bxb_tree_query_nearest(get(), point.data(), max_distance, filter,
                                           neighbors.data(), neighbors.size(), &found, visits);
    return {status, {neighbors.data(), found}};
  }

  // Casts

  Status cast_ray(const Ray &ray, bxb_cast_mode mode, Buffer<CastHit> &hits,
                  const Filter *filter = nullptr, bxb_visits *visits = nullptr) const noexcept {
    return detail::search(hits, visits, bxb_tree_cast_ray, get(), &ray, mode, filter);
  }
  /// `BXB_CAST_NEAREST` without a buffer. A miss is a success that holds no hit.
  Result<std::optional<CastHit>> cast_ray_nearest(const Ray &ray, const Filter *filter = nullptr,
                                                  bxb_visits *visits = nullptr) const noexcept {
    return cast_nearest(bxb_tree_cast_ray, ray, filter, visits);
  }
  template <class Function>
  Status cast_ray_each(const Ray &ray, Function &&on_hit, const Filter *filter = nullptr,
                       bxb_visits *visits = nullptr) const {
    return detail::each<CastHit>(on_hit, visits, bxb_tree_cast_ray_each, get(), &ray, filter);
  }
  Status cast_ray_batch(Strided<Ray> rays, bxb_cast_mode mode, Buffer<CastHit> &hits,
                        Span<size_t> offsets, const Filter *filter = nullptr,
                        bxb_visits *visits = nullptr) const noexcept {
    return search_batch(rays, hits, offsets, visits, bxb_tree_cast_ray_batch, mode, filter);
  }
  Status cast_box(const Sweep &sweep, bxb_cast_mode mode, Buffer<CastHit> &hits,
                  const Filter *filter = nullptr, bxb_visits *visits = nullptr) const noexcept {
    return detail::search(hits, visits, bxb_tree_cast_box, get(), &sweep, mode, filter);
  }
  Result<std::optional<CastHit>> cast_box_nearest(const Sweep &sweep,
                                                  const Filter *filter = nullptr,
                                                  bxb_visits *visits = nullptr) const noexcept {
    return cast_nearest(bxb_tree_cast_box, sweep, filter, visits);
  }
  template <class Function>
  Status cast_box_each(const Sweep &sweep, Function &&on_hit, const Filter *filter = nullptr,
                       bxb_visits *visits = nullptr) const {
    return detail::each<CastHit>(on_hit, visits, bxb_tree_cast_box_each, get(), &sweep, filter);
  }
  Status cast_box_batch(Strided<Sweep> sweeps, bxb_cast_mode mode, Buffer<CastHit> &hits,
                        Span<size_t> offsets, const Filter *filter = nullptr,
                        bxb_visits *visits = nullptr) const noexcept {
    return search_batch(sweeps, hits, offsets, visits, bxb_tree_cast_box_batch, mode, filter);
  }
  /// `offsets` has one element more than there are rows, or for a single row may be empty.
  Status search(const Search &search, Buffer<CastHit> &hits, Span<size_t> offsets = {},
                bxb_visits *visits = nullptr) const noexcept {
    return detail::Filler::fill(hits, [&](CastHit *elements, size_t capacity, size_t *needed) {
      bxb_search rows = search.rows_;
      const size_t groups = search.skipped_groups.size();
      const bool has_offsets = offsets.size() > 0 || rows.count != 1;
      if ((groups && groups != rows.count) || (has_offsets && offsets.size() <= rows.count)) {
        return bxb_status{BXB_ERROR_INVALID_ARGUMENT};
      }
      rows.filter = search.filter;
      rows.skipped_groups = groups ? search.skipped_groups.data() : nullptr;
      return bxb_tree_search(get(), &rows, elements, capacity,
                             has_offsets ? offsets.data() : nullptr, needed, visits);
    });
  }

  // Pairs

  Status find_pairs(Buffer<Pair> &pairs, const PairSearch &search = {},
                    bxb_visits *visits = nullptr) const noexcept {
    return detail::search(pairs, visits, bxb_tree_find_pairs, get(), search.mode, search.part,
                          search.part_count);
  }
  template <class Function>
  Status find_pairs_each(Function &&on_pair, const PairSearch &search = {},
                         bxb_visits *visits = nullptr) const {
    return detail::each<Pair>(on_pair, visits, bxb_tree_find_pairs_each, get(), search.mode,
                              search.part, search.part_count);
  }
  Status find_pairs_with(const Tree &other, Buffer<Pair> &pairs, const PairSearch &search = {},
                         bxb_visits *visits = nullptr) const noexcept {
    return detail::search(pairs, visits, bxb_tree_find_pairs_with, get(), other.get(), search.mode,
                          search.part, search.part_count);
  }
  template <class Function>
  Status find_pairs_with_each(const Tree &other, Function &&on_pair, const PairSearch &search = {},
                              bxb_visits *visits = nullptr) const {
    return detail::each<Pair>(on_pair, visits, bxb_tree_find_pairs_with_each, get(), other.get(),
                              search.mode, search.part, search.part_count);
  }
  Status clear_moved() noexcept { return bxb_tree_clear_moved(get()); }
  Result<PairCounts> update_pairs() noexcept {
    PairCounts counts;
    Status status = bxb_tree_update_pairs(get(), &counts.began, &counts.ended);
    return {status, counts};
  }
  Status began_pairs(Buffer<Pair> &pairs) const noexcept {
    return detail::list(pairs, bxb_tree_get_began_pairs, get());
  }
  Status ended_pairs(Buffer<Pair> &pairs) const noexcept {
    return detail::list(pairs, bxb_tree_get_ended_pairs, get());
  }

  // Inspection

  Result<size_t> count() const noexcept { return detail::fetch<size_t>(bxb_tree_get_count, get()); }
  Result<Box> bounds() const noexcept { return detail::fetch<Box>(bxb_tree_get_bounds, get()); }
  Result<Body> body(Id id) const noexcept {
    return detail::fetch<Body>(bxb_tree_get_body, get(), id);
  }
  Status body_batch(Span<const Id> ids, Span<Body> found) const noexcept {
    if (found.size() < ids.size()) return BXB_ERROR_BUFFER_TOO_SMALL;
    return bxb_tree_get_body_batch(get(), ids.data(), ids.size(), found.data());
  }
  Result<uint64_t> group(Id id) const noexcept {
    return detail::fetch<uint64_t>(bxb_tree_get_group, get(), id);
  }
  /// The row at fault in the last batch that reached the library, if one was.
  Result<std::optional<size_t>> bad_row() const noexcept {
    int64_t row = -1;
    Status status = bxb_tree_get_bad_row(get(), &row);
    return {status, row < 0 ? std::nullopt : std::optional<size_t>(static_cast<size_t>(row))};
  }
  Status bodies(Buffer<Body> &found) const noexcept {
    return detail::list(found, bxb_tree_get_bodies, get());
  }
  Status walk(Buffer<Node> &nodes) const noexcept {
    return detail::list(nodes, bxb_tree_walk, get());
  }
  template <class Function>
  Status walk_each(Function &&on_node) const {
    auto start = [this](bxb_node_callback callback, void *context, bxb_visits *) {
      return bxb_tree_walk_each(get(), callback, context);
    };
    return detail::each<Node>(on_node, nullptr, start);
  }
  Result<TreeStats> stats() const noexcept {
    return detail::fetch<TreeStats>(bxb_tree_get_stats, get());
  }
  Status validate() const noexcept { return bxb_tree_validate(get()); }

 private:
  static Status check_lengths(Strided<Box> boxes, Span<Id> ids, const BodyArrays &arrays) noexcept {
    for (size_t size : {arrays.user_data.size(), arrays.filters.size(), arrays.is_static.size(),
                        arrays.margins.size(), arrays.groups.size()})
      if (!detail::absent_or_of_size(size, boxes.size())) return BXB_ERROR_INVALID_ARGUMENT;
    return ids.size() < boxes.size() ? BXB_ERROR_BUFFER_TOO_SMALL : BXB_OK;
  }

  template <class Function, class Value>
  Status set_batch(Function function, Span<const Id> ids, Span<const Value> values) noexcept {
    if (values.size() != ids.size()) return BXB_ERROR_INVALID_ARGUMENT;
    return function(get(), ids.data(), ids.size(), values.data());
  }

  template <class Shape, class Found, class Function, class... Settings>
  Status search_batch(Strided<Shape> shapes, Buffer<Found> &hits, Span<size_t> offsets,
                      bxb_visits *visits, Function function, Settings... settings) const noexcept {
    return detail::Filler::fill(hits, [&](Found *elements, size_t capacity, size_t *needed) {
      // Not "buffer too small", which would send the caller to grow `hits`.
      if (offsets.size() <= shapes.size()) return bxb_status{BXB_ERROR_INVALID_ARGUMENT};
      return function(get(), shapes.first(), shapes.size(), shapes.stride(), settings..., elements,
                      capacity, offsets.data(), needed, visits);
    });
  }

  template <class Function, class Shape>
  Result<std::optional<CastHit>> cast_nearest(Function function, const Shape &shape,
                                              const Filter *filter,
                                              bxb_visits *visits) const noexcept {
    CastHit hit{};
    size_t found = 0;
    Status status = function(get(), &shape, BXB_CAST_NEAREST, filter, &hit, 1, &found, visits);
    return {status, found ? std::optional<CastHit>(hit) : std::nullopt};
  }
};

}  // namespace boxbone

#endif

/*
 * Boxbone: the dynamic AABB tree.
 *
 * boxbone.h states the rules that every function follows.
 */

#ifndef BOXBONE_TREE_H
#define BOXBONE_TREE_H

#include "base.h"

#ifdef __cplusplus
extern "C" {
#endif

/* ---- The tree -------------------------------------------------------------------------------- */

/// A dynamic AABB tree: a set of bodies, each a box with an id, user data and a filter.
///
/// Boxes are closed, so touching boxes overlap. Every answer is about the stored box, which is the
/// given one grown by the margin. Searches take a `filter`, which may be null to see every body,
/// and `visits`, which may be null. Each has a form that fills a buffer and sets `count`, and most
/// have an `_each` form with a callback, inside which the tree can be searched but not changed.
typedef struct bxb_tree bxb_tree;

/// Names a body in one tree, and in its clones and snapshots.
typedef uint64_t bxb_id;

/// A small number for indexing arrays of your own. It is the id's low 32 bits. No two living bodies
/// share one. A removed body's is reused, but not before any end events that name it are out. So it
/// stays below about the most bodies that the tree has held at once. Since 1.1.
uint32_t bxb_id_index(bxb_id id);

/// The largest magnitude of a coordinate, direction, radius, margin or plane coefficient. A
/// larger one gets `BXB_ERROR_OUT_OF_RANGE`.
#define BXB_MAX_COORDINATE 1e18

/// The most bodies in one tree, counting removed ones whose end events are still to come.
#define BXB_MAX_BODIES 16777216

/// No body is deeper than this below the root.
#define BXB_MAX_HEIGHT 64

/// Two bodies, or a body and a search, see each other when each one's category has a bit in the
/// other's mask. The default is category 1 and every bit of the mask.
typedef struct bxb_filter {
  /// The categories that this one belongs to.
  uint64_t category;
  /// The categories that this one sees.
  uint64_t mask;
} bxb_filter;

/// The work that a search did: fewer nodes for the same answer is better. Set `size` first.
typedef struct bxb_visits {
  /// Your `sizeof(bxb_visits)`.
  uint32_t size;
  /// Zero.
  uint32_t reserved;
  /// How often a node's children were tested.
  uint64_t nodes;
  /// The bodies or pairs that passed the test on boxes, before their own filters.
  uint64_t leaves;
} bxb_visits;

/* ---- Job systems ----------------------------------------------------------------------------- */

/// One job of a tree's. `job_context` and `index` are those of `bxb_job_system`'s `parallel_for`.
/// Since 1.1.
typedef void (*bxb_job)(void *job_context, uint32_t index);

/// Where a tree runs its batches of moves, its builds, its upkeep and `bxb_tree_update_pairs`, when
/// they involve some thousands of bodies. Leave `parallel_for` null for the calling thread.
///
/// It changes no result: ids, orders, events and snapshots are the same with any, or with none.
/// Since 1.1.
typedef struct bxb_job_system {
  /// Passed to `parallel_for`.
  void *context;
  /// Calls `job(job_context, index)` for each index below `count`, on any threads and in any order,
  /// and returns when those calls have returned and their writes are visible. If it skips some, as
  /// a cancelled loop does, the tree runs them itself. It is called on the thread that is changing
  /// the tree, and must not use that tree. A job needs up to 32 KB of stack, and that thread's
  /// rounding and flush-to-zero modes. It never waits, allocates or calls `parallel_for`.
  void (*parallel_for)(void *context, uint32_t count, bxb_job job, void *job_context);
} bxb_job_system;

/* ---- Making, copying and destroying trees ---------------------------------------------------- */

/// One of the `BXB_LAYOUT_` values. It changes speed and the order of results, never the results.
typedef uint32_t bxb_tree_layout;

/// Eight children a node. The default and the fastest; it keeps itself in shape.
#define BXB_LAYOUT_WIDE 0

/// Two children a node, with rotations that keep near boxes together. Every edit takes
/// logarithmic time, and the tree never rebuilds unless it is told to.
#define BXB_LAYOUT_BINARY_VOLUME 1

/// As `BXB_LAYOUT_BINARY_VOLUME`, with the classic rotation, which looks only at heights.
#define BXB_LAYOUT_BINARY_HEIGHT 2

/// Settings that last for a tree's life.
typedef struct bxb_tree_options {
  /// Set by `bxb_tree_options_init`.
  uint32_t size;
  /// The default is `BXB_LAYOUT_WIDE`.
  bxb_tree_layout layout;
  /// The default is `BXB_SIMD_AUTO`.
  bxb_simd simd;
  /// How far each stored box reaches past the given one, so that small moves cost almost
  /// nothing. The default of 0 makes every answer exact.
  float margin;
  /// The default is the process's heap.
  struct bxb_allocator allocator;
  /// The default is the calling thread. Since 1.1.
  struct bxb_job_system job_system;
} bxb_tree_options;

/// Fills in the defaults. `size` is your `sizeof(bxb_tree_options)`.
bxb_status bxb_tree_options_init(struct bxb_tree_options *options, size_t size);

/// Makes an empty tree.
bxb_status bxb_tree_create(const struct bxb_tree_options *options, struct bxb_tree **tree);

/// Makes a copy on the same allocator and job system, with the same ids, which behaves the same
/// from here on.
bxb_status bxb_tree_clone(const struct bxb_tree *tree, struct bxb_tree **copy);

/// Makes `tree` what a clone of `source` would be, at the speed of copying memory. This is the
/// quickest rollback. It keeps its own allocator, SIMD level and job system, and needs memory only if
/// it lacks room, or if only one of the two is wide. Copying a tree onto itself does nothing.
/// Since 1.1.
bxb_status bxb_tree_copy_from(struct bxb_tree *tree,
                              const struct bxb_tree *source);

/// Frees a tree. Inside one of the tree's own callbacks it fails, and the tree lives on.
bxb_status bxb_tree_destroy(struct bxb_tree *tree);

/* ---- Changing trees: one body, many bodies, or all of them ----------------------------------- */

/// Adds a body that is not static and has the default filter. A new body is marked as moved.
bxb_status bxb_tree_insert(struct bxb_tree *tree,
                           const struct bxb_box *bounds,
                           uint64_t user_data,
                           bxb_id *id);

/// Adds a body. A null `filter` is the default. Static bodies never pair with each other.
bxb_status bxb_tree_insert_with(struct bxb_tree *tree,
                                const struct bxb_box *bounds,
                                uint64_t user_data,
                                const struct bxb_filter *filter,
                                uint32_t is_static,
                                bxb_id *id);

/// Adds `count` bodies in order, and writes their ids. `stride` is that of `boxes`. `user_data`,
/// `filters` and `is_static` are packed arrays, or null for 0, the default filter and 0. A large
/// batch rebuilds a wide tree, and one that lies apart from most bodies goes in as one subtree.
bxb_status bxb_tree_insert_batch(struct bxb_tree *tree,
                                 const struct bxb_box *boxes,
                                 size_t count,
                                 size_t stride,
                                 const uint64_t *user_data,
                                 const struct bxb_filter *filters,
                                 const uint8_t *is_static,
                                 bxb_id *ids);

/// As `bxb_tree_insert_batch`. Each of `margins` is used for its box in place of the tree's
/// margin, and is not remembered: pass it with each move too. `groups` are as in
/// `bxb_tree_set_group`. Either may be null. A large batch into a wide tree is as quick as
/// `bxb_tree_build`. Since 1.1.
bxb_status bxb_tree_insert_batch_with(struct bxb_tree *tree,
                                      const struct bxb_box *boxes,
                                      size_t count,
                                      size_t stride,
                                      const uint64_t *user_data,
                                      const struct bxb_filter *filters,
                                      const uint8_t *is_static,
                                      const float *margins,
                                      const uint64_t *groups,
                                      bxb_id *ids);

/// As `bxb_tree_insert_batch`, but it always rebuilds the whole tree, in any layout. This is the
/// fastest way to load a scene. Bodies that are already there stay.
bxb_status bxb_tree_build(struct bxb_tree *tree,
                          const struct bxb_box *boxes,
                          size_t count,
                          size_t stride,
                          const uint64_t *user_data,
                          const struct bxb_filter *filters,
                          const uint8_t *is_static,
                          bxb_id *ids);

/// Removes a body.
bxb_status bxb_tree_remove(struct bxb_tree *tree, bxb_id id);

/// Removes `count` different bodies.
bxb_status bxb_tree_remove_batch(struct bxb_tree *tree, const bxb_id *ids, size_t count);

/// Changes a body's user data.
bxb_status bxb_tree_set_user_data(struct bxb_tree *tree, bxb_id id, uint64_t user_data);

/// Changes the user data of `count` different bodies.
bxb_status bxb_tree_set_user_data_batch(struct bxb_tree *tree,
                                        const bxb_id *ids,
                                        size_t count,
                                        const uint64_t *user_data);

/// Changes a body's filter, and marks it as moved.
bxb_status bxb_tree_set_filter(struct bxb_tree *tree, bxb_id id, const struct bxb_filter *filter);

/// Changes the filters of `count` different bodies, and marks them as moved.
bxb_status bxb_tree_set_filter_batch(struct bxb_tree *tree,
                                     const bxb_id *ids,
                                     size_t count,
                                     const struct bxb_filter *filters);

/// Puts a body into a group, and marks it as moved. Two bodies with the same group never pair, in
/// one tree or between two, unless that group is 0, which is the default. Give the colliders of
/// one rigid body its address or its number plus one. Only `bxb_tree_search` can leave a group
/// out of a search. Since 1.1.
bxb_status bxb_tree_set_group(struct bxb_tree *tree, bxb_id id, uint64_t group);

/// Changes the groups of `count` different bodies, and marks them as moved. Since 1.1.
bxb_status bxb_tree_set_group_batch(struct bxb_tree *tree,
                                    const bxb_id *ids,
                                    size_t count,
                                    const uint64_t *groups);

/// Makes a body static or not, and marks it as moved.
bxb_status bxb_tree_set_static(struct bxb_tree *tree, bxb_id id, uint32_t is_static);

/// Makes each of `count` different bodies static or not, and marks them as moved.
bxb_status bxb_tree_set_static_batch(struct bxb_tree *tree,
                                     const bxb_id *ids,
                                     size_t count,
                                     const uint8_t *is_static);

/// Marks a body as moved, so that the next search for moved pairs reports its pairs.
bxb_status bxb_tree_touch(struct bxb_tree *tree, bxb_id id);

/// Marks `count` different bodies as moved.
bxb_status bxb_tree_touch_batch(struct bxb_tree *tree, const bxb_id *ids, size_t count);

/// Makes room for `bodies` in all, and for the nodes that so many usually need. The tree never
/// gives this room back.
bxb_status bxb_tree_reserve(struct bxb_tree *tree, size_t bodies);

/// Removes every body, and keeps the memory for the next ones. Kept pairs end at the next update.
bxb_status bxb_tree_clear(struct bxb_tree *tree);

/// Rebuilds the nodes from scratch, which changes speed and the order of results and nothing else.
/// A tree stays fast without it.
bxb_status bxb_tree_optimize(struct bxb_tree *tree);

/// Subtracts `origin` (x, y, z) from every box, rounding outward. A box that had to be rounded has
/// grown, so it is marked as moved.
bxb_status bxb_tree_shift_origin(struct bxb_tree *tree, const double *origin);

/* ---- Moving bodies --------------------------------------------------------------------------- */

/// Gives a body a new box. `displacement` (x, y, z, or null) stretches the stored box along the
/// expected motion.
///
/// With a margin, nothing happens while the box stays inside the stored one, unless that has become
/// several margins too large. Otherwise the body is marked as moved.
bxb_status bxb_tree_move(struct bxb_tree *tree,
                         bxb_id id,
                         const struct bxb_box *bounds,
                         const float *displacement);

/// As `bxb_tree_move`. `margin` is used for this move in place of the tree's. `replaced` gets 1 if
/// the stored box was replaced, and so the body marked, and 0 if nothing happened. Either may be null.
/// Since 1.1.
bxb_status bxb_tree_move_with(struct bxb_tree *tree,
                              bxb_id id,
                              const struct bxb_box *bounds,
                              const float *displacement,
                              const float *margin,
                              uint32_t *replaced);

/// Moves `count` different bodies, much faster than one by one. `displacements` holds x, y and z
/// for each, or is null.
bxb_status bxb_tree_move_batch(struct bxb_tree *tree,
                               const bxb_id *ids,
                               size_t count,
                               const struct bxb_box *boxes,
                               size_t box_stride,
                               const float *displacements,
                               size_t displacement_stride);

/// As `bxb_tree_move_batch`, with packed arrays of what `bxb_tree_move_with` takes and gives. Either
/// may be null. Since 1.1.
bxb_status bxb_tree_move_batch_with(struct bxb_tree *tree,
                                    const bxb_id *ids,
                                    size_t count,
                                    const struct bxb_box *boxes,
                                    size_t box_stride,
                                    const float *displacements,
                                    size_t displacement_stride,
                                    const float *margins,
                                    uint8_t *replaced);

/* ---- Searches in a region and around a point ------------------------------------------------- */

/// A body that a query found.
typedef struct bxb_hit {
  /// Its id.
  bxb_id id;
  /// Its user data.
  uint64_t user_data;
} bxb_hit;

/// A half-space: the points `p` with `dot(normal, p) + offset >= 0`.
typedef struct bxb_plane {
  /// Points inward. It need not have length 1.
  float normal[3];
  /// The plane's value at the origin.
  float offset;
} bxb_plane;

/// A body near a point.
typedef struct bxb_neighbor {
  /// Its id.
  bxb_id id;
  /// Its user data.
  uint64_t user_data;
  /// From the point to its stored box: 0 if the point is in it.
  float distance;
  /// Zero.
  uint32_t reserved;
} bxb_neighbor;

/// Takes one hit, which is valid during the call. Returns `BXB_CONTINUE` or `BXB_STOP`.
typedef uint32_t (*bxb_hit_callback)(void *context, const struct bxb_hit *hit);

/// Finds the bodies that overlap a box.
bxb_status bxb_tree_query_box(const struct bxb_tree *tree,
                              const struct bxb_box *bounds,
                              const struct bxb_filter *filter,
                              struct bxb_hit *hits,
                              size_t capacity,
                              size_t *count,
                              struct bxb_visits *visits);

/// As `bxb_tree_query_box`, with a callback.
bxb_status bxb_tree_query_box_each(const struct bxb_tree *tree,
                                   const struct bxb_box *bounds,
                                   const struct bxb_filter *filter,
                                   bxb_hit_callback callback,
                                   void *context,
                                   struct bxb_visits *visits);

/// Finds the bodies that contain a point (x, y, z).
bxb_status bxb_tree_query_point(const struct bxb_tree *tree,
                                const float *point,
                                const struct bxb_filter *filter,
                                struct bxb_hit *hits,
                                size_t capacity,
                                size_t *count,
                                struct bxb_visits *visits);

/// As `bxb_tree_query_point`, with a callback.
bxb_status bxb_tree_query_point_each(const struct bxb_tree *tree,
                                     const float *point,
                                     const struct bxb_filter *filter,
                                     bxb_hit_callback callback,
                                     void *context,
                                     struct bxb_visits *visits);

/// Finds the bodies that touch a solid sphere around `center` (x, y, z). Rounding never loses one.
bxb_status bxb_tree_query_sphere(const struct bxb_tree *tree,
                                 const float *center,
                                 float radius,
                                 const struct bxb_filter *filter,
                                 struct bxb_hit *hits,
                                 size_t capacity,
                                 size_t *count,
                                 struct bxb_visits *visits);

/// As `bxb_tree_query_sphere`, with a callback.
bxb_status bxb_tree_query_sphere_each(const struct bxb_tree *tree,
                                      const float *center,
                                      float radius,
                                      const struct bxb_filter *filter,
                                      bxb_hit_callback callback,
                                      void *context,
                                      struct bxb_visits *visits);

/// Finds the bodies that are not wholly outside any one of the planes. As usual in culling, that
/// includes some near a corner that miss the volume itself. Rounding never loses one.
bxb_status bxb_tree_query_frustum(const struct bxb_tree *tree,
                                  const struct bxb_plane *planes,
                                  size_t plane_count,
                                  const struct bxb_filter *filter,
                                  struct bxb_hit *hits,
                                  size_t capacity,
                                  size_t *count,
                                  struct bxb_visits *visits);

/// As `bxb_tree_query_frustum`, with a callback.
bxb_status bxb_tree_query_frustum_each(const struct bxb_tree *tree,
                                       const struct bxb_plane *planes,
                                       size_t plane_count,
                                       const struct bxb_filter *filter,
                                       bxb_hit_callback callback,
                                       void *context,
                                       struct bxb_visits *visits);

/// Queries many boxes. The hits of box `i` are those from `offsets[i]` up to `offsets[i + 1]`, so
/// `offsets` has `box_count + 1` elements. It is filled even when `hits` is too small.
bxb_status bxb_tree_query_box_batch(const struct bxb_tree *tree,
                                    const struct bxb_box *boxes,
                                    size_t box_count,
                                    size_t stride,
                                    const struct bxb_filter *filter,
                                    struct bxb_hit *hits,
                                    size_t capacity,
                                    size_t *offsets,
                                    size_t *count,
                                    struct bxb_visits *visits);

/// Finds the `k` bodies nearest to a point (x, y, z), nearest first and then by id. `count` is less
/// than `k` if fewer lie within `max_distance`, which may be infinite.
bxb_status bxb_tree_query_nearest(const struct bxb_tree *tree,
                                  const float *point,
                                  float max_distance,
                                  const struct bxb_filter *filter,
                                  struct bxb_neighbor *neighbors,
                                  size_t k,
                                  size_t *count,
                                  struct bxb_visits *visits);

/* ---- Rays and swept boxes -------------------------------------------------------------------- */

/// The points `origin + t * direction` for `t` from 0 to `max_t`.
typedef struct bxb_ray {
  /// Where `t` is 0. It is checked as a box of no size.
  float origin[3];
  /// Of any length, zero included.
  float direction[3];
  /// At least 0, and possibly infinite.
  float max_t;
} bxb_ray;

/// A box moved by `t * direction` for `t` from 0 to `max_t`.
typedef struct bxb_sweep {
  /// The box where `t` is 0.
  struct bxb_box bounds;
  /// Of any length, zero included.
  float direction[3];
  /// At least 0, and possibly infinite.
  float max_t;
} bxb_sweep;

/// A body on the path of a ray or a swept box.
typedef struct bxb_cast_hit {
  /// Its id.
  bxb_id id;
  /// Its user data.
  uint64_t user_data;
  /// Where its stored box is first touched: 0 if the cast starts in it.
  float t;
  /// Zero.
  uint32_t reserved;
} bxb_cast_hit;

/// One of the `BXB_CAST_` values.
typedef uint32_t bxb_cast_mode;

/// The hit with the least `t`, and among those the least id.
#define BXB_CAST_NEAREST 0

/// The first hit that is found, which is the quickest answer.
#define BXB_CAST_ANY 1

/// Every hit, sorted by `t` and then by id.
#define BXB_CAST_ALL 2

/// Takes one hit, which is valid during the call, and the current end of the path. Returns `max_t`
/// to go on, a smaller value to clip the path there, or a negative one to stop. A larger value or
/// NaN counts as `max_t`.
typedef float (*bxb_cast_callback)(void *context, const struct bxb_cast_hit *hit, float max_t);

/// Finds the bodies on a ray. Rounding never causes a miss; it may add a box that is within a few
/// ulps of the path. A path ends at `t = FLT_MAX`, and a subnormal component of its direction may
/// add further boxes. A miss is a `count` of 0.
bxb_status bxb_tree_cast_ray(const struct bxb_tree *tree,
                             const struct bxb_ray *ray,
                             bxb_cast_mode mode,
                             const struct bxb_filter *filter,
                             struct bxb_cast_hit *hits,
                             size_t capacity,
                             size_t *count,
                             struct bxb_visits *visits);

/// Calls back for each body on a ray, roughly nearest first. The callback can test the real shape,
/// and clip or stop the ray.
bxb_status bxb_tree_cast_ray_each(const struct bxb_tree *tree,
                                  const struct bxb_ray *ray,
                                  const struct bxb_filter *filter,
                                  bxb_cast_callback callback,
                                  void *context,
                                  struct bxb_visits *visits);

/// Casts many rays. The hits of ray `i` are those from `offsets[i]` up to `offsets[i + 1]`, so
/// `offsets` has `ray_count + 1` elements. It is filled even when `hits` is too small.
bxb_status bxb_tree_cast_ray_batch(const struct bxb_tree *tree,
                                   const struct bxb_ray *rays,
                                   size_t ray_count,
                                   size_t stride,
                                   bxb_cast_mode mode,
                                   const struct bxb_filter *filter,
                                   struct bxb_cast_hit *hits,
                                   size_t capacity,
                                   size_t *offsets,
                                   size_t *count,
                                   struct bxb_visits *visits);

/// As `bxb_tree_cast_ray`, for a swept box.
bxb_status bxb_tree_cast_box(const struct bxb_tree *tree,
                             const struct bxb_sweep *sweep,
                             bxb_cast_mode mode,
                             const struct bxb_filter *filter,
                             struct bxb_cast_hit *hits,
                             size_t capacity,
                             size_t *count,
                             struct bxb_visits *visits);

/// As `bxb_tree_cast_ray_each`, for a swept box.
bxb_status bxb_tree_cast_box_each(const struct bxb_tree *tree,
                                  const struct bxb_sweep *sweep,
                                  const struct bxb_filter *filter,
                                  bxb_cast_callback callback,
                                  void *context,
                                  struct bxb_visits *visits);

/// As `bxb_tree_cast_ray_batch`, for swept boxes.
bxb_status bxb_tree_cast_box_batch(const struct bxb_tree *tree,
                                   const struct bxb_sweep *sweeps,
                                   size_t sweep_count,
                                   size_t stride,
                                   bxb_cast_mode mode,
                                   const struct bxb_filter *filter,
                                   struct bxb_cast_hit *hits,
                                   size_t capacity,
                                   size_t *offsets,
                                   size_t *count,
                                   struct bxb_visits *visits);

/* ---- Casts and nearest searches that leave out a group --------------------------------------- */

/// The rows for `bxb_tree_search`. Start from zeros, set `size`, and give one of `rays`, `sweeps`
/// and `points`. Since 1.2.
typedef struct bxb_search {
  /// Your `sizeof(bxb_search)`.
  uint32_t size;
  /// For rays and sweeps: which hits each reports.
  bxb_cast_mode mode;
  /// The number of rows.
  size_t count;
  /// A ray to cast for each row, or null.
  const struct bxb_ray *rays;
  /// A box to cast for each row, or null.
  const struct bxb_sweep *sweeps;
  /// A point (x, y, z) for each row, whose nearest bodies are found, or null.
  const float *points;
  /// The bytes from one of those to the next, or 0 if they are packed.
  size_t stride;
  /// Null to see every body.
  const struct bxb_filter *filter;
  /// For each row, a group whose bodies it does not find, or 0. Null is all 0.
  const uint64_t *skipped_groups;
  /// For points: the most bodies to find for each.
  uint32_t k;
  /// For points: how far to look, which may be infinite.
  float max_distance;
} bxb_search;

/// Casts rays or boxes as `bxb_tree_cast_ray` does, or finds the bodies nearest to points as
/// `bxb_tree_query_nearest` does, with each one's distance as its `t`. Each row can leave out one
/// group, as a shot leaves out its shooter.
///
/// The hits of row `i` are those from `offsets[i]` up to `offsets[i + 1]`, so `offsets` has one
/// element more than there are rows. It is filled even when `hits` is too small, and may be null
/// for a single row. Since 1.2.
bxb_status bxb_tree_search(const struct bxb_tree *tree,
                           const struct bxb_search *search,
                           struct bxb_cast_hit *hits,
                           size_t capacity,
                           size_t *offsets,
                           size_t *count,
                           struct bxb_visits *visits);

/* ---- Boxes and paths in double precision ----------------------------------------------------- */

/// A closed axis-aligned box in double precision. Since 1.1.
typedef struct bxb_double_box {
  /// The corner with the smallest x, y and z.
  double min[3];
  /// The corner with the largest x, y and z.
  double max[3];
} bxb_double_box;

/// As `bxb_sweep`, in double precision. A ray has its origin as both corners. Since 1.1.
typedef struct bxb_double_sweep {
  /// The box where `t` is 0.
  struct bxb_double_box bounds;
  /// Of any length, zero included.
  double direction[3];
  /// At least 0, and possibly infinite.
  double max_t;
} bxb_double_sweep;

/// Rounds `count` boxes outward, so that those which overlap still do. `stride` is that of `given`.
/// A box that a tree would refuse gets the same status here. Since 1.1.
bxb_status bxb_boxes_from_doubles(const struct bxb_double_box *given,
                                  size_t count,
                                  size_t stride,
                                  struct bxb_box *boxes);

/// Converts `count` rays or sweeps for `bxb_tree_cast_box`, which then finds every body that they
/// would have hit. `stride` is that of `given`.
///
/// Far from the origin, a ray whose start is merely rounded to `float` passes beside the true one.
/// So a ray becomes the sweep of the smallest box around its true start. Since 1.1.
bxb_status bxb_sweeps_from_doubles(const struct bxb_double_sweep *given,
                                   size_t count,
                                   size_t stride,
                                   struct bxb_sweep *sweeps);

/* ---- Pair searches, and the begin and end events --------------------------------------------- */

/// Two bodies whose stored boxes overlap, whose filters match, and that are not both static.
/// Within one tree, the same two always come in the same order.
typedef struct bxb_pair {
  /// Their ids.
  bxb_id ids[2];
  /// Their user data, in the same order.
  uint64_t user_data[2];
} bxb_pair;

/// One of the `BXB_PAIRS_` values.
typedef uint32_t bxb_pair_mode;

/// Every pair.
#define BXB_PAIRS_ALL 0

/// The pairs with a member that is marked as moved.
#define BXB_PAIRS_MOVED 1

/// Takes one pair, which is valid during the call. Returns `BXB_CONTINUE` or `BXB_STOP`.
typedef uint32_t (*bxb_pair_callback)(void *context, const struct bxb_pair *pair);

/// Finds pairs, each once. It changes nothing, so it can be repeated.
///
/// The search is split into `part_count` shares, and this call runs share `part`; pass 0 and 1 for
/// the whole. Each pair is in exactly one share, and the shares can run at once on your threads.
bxb_status bxb_tree_find_pairs(const struct bxb_tree *tree,
                               bxb_pair_mode mode,
                               uint32_t part,
                               uint32_t part_count,
                               struct bxb_pair *pairs,
                               size_t capacity,
                               size_t *count,
                               struct bxb_visits *visits);

/// As `bxb_tree_find_pairs`, with a callback.
bxb_status bxb_tree_find_pairs_each(const struct bxb_tree *tree,
                                    bxb_pair_mode mode,
                                    uint32_t part,
                                    uint32_t part_count,
                                    bxb_pair_callback callback,
                                    void *context,
                                    struct bxb_visits *visits);

/// As `bxb_tree_find_pairs`, for pairs of a body of `tree`, which comes first, and a body of
/// `other`. The two must be different trees, and may have different layouts.
bxb_status bxb_tree_find_pairs_with(const struct bxb_tree *tree,
                                    const struct bxb_tree *other,
                                    bxb_pair_mode mode,
                                    uint32_t part,
                                    uint32_t part_count,
                                    struct bxb_pair *pairs,
                                    size_t capacity,
                                    size_t *count,
                                    struct bxb_visits *visits);

/// As `bxb_tree_find_pairs_with`, with a callback, inside which neither tree can be changed.
bxb_status bxb_tree_find_pairs_with_each(const struct bxb_tree *tree,
                                         const struct bxb_tree *other,
                                         bxb_pair_mode mode,
                                         uint32_t part,
                                         uint32_t part_count,
                                         bxb_pair_callback callback,
                                         void *context,
                                         struct bxb_visits *visits);

/// Commits a step without keeping pairs: it clears the moved marks. A later `bxb_tree_update_pairs`
/// is still right, at the cost of one search for all pairs.
bxb_status bxb_tree_clear_moved(struct bxb_tree *tree);

/// Commits a step: finds the pairs that began or ended since the last update, and clears the moved
/// marks. The tree keeps the pairs from the first call on. The counts may be null.
bxb_status bxb_tree_update_pairs(struct bxb_tree *tree, size_t *began_count, size_t *ended_count);

/// Copies the pairs that began in the last update, sorted by `ids[0]` and then by `ids[1]`. So
/// their order does not depend on that of the moves.
bxb_status bxb_tree_get_began_pairs(const struct bxb_tree *tree,
                                    struct bxb_pair *pairs,
                                    size_t capacity,
                                    size_t *count);

/// Copies the pairs that ended in the last update, sorted likewise. A removed member has its old id
/// and user data.
bxb_status bxb_tree_get_ended_pairs(const struct bxb_tree *tree,
                                    struct bxb_pair *pairs,
                                    size_t capacity,
                                    size_t *count);

/* ---- Inspecting a tree: bodies, nodes and statistics ----------------------------------------- */

/// A body as the tree holds it.
typedef struct bxb_body {
  /// Its id.
  bxb_id id;
  /// Its user data.
  uint64_t user_data;
  /// Its filter.
  struct bxb_filter filter;
  /// The stored box, margin included.
  struct bxb_box bounds;
  /// 1 for a static body.
  uint32_t is_static;
  /// 1 if it was inserted or changed since the step was last committed.
  uint32_t moved;
} bxb_body;

/// An inner node or a body, as the walk meets it.
typedef struct bxb_node {
  /// A body's id, or 0 for an inner node.
  bxb_id id;
  /// A body's user data, or 0 for an inner node.
  uint64_t user_data;
  /// A body's stored box, or the union of a node's children.
  struct bxb_box bounds;
  /// 0 for the root.
  uint32_t depth;
  /// 0 for a body.
  uint32_t child_count;
} bxb_node;

/// A tree's settings, size and quality. Set `size` first.
typedef struct bxb_tree_stats {
  /// Your `sizeof(bxb_tree_stats)`.
  uint32_t size;
  /// The layout.
  bxb_tree_layout layout;
  /// The SIMD level in use, never `BXB_SIMD_AUTO`.
  bxb_simd simd;
  /// The margin.
  float margin;
  /// The number of bodies.
  uint64_t bodies;
  /// The bodies that are marked as moved.
  uint64_t moved;
  /// The number of inner nodes, the root included. An empty tree has none.
  uint64_t nodes;
  /// The depth of the deepest body.
  uint64_t height;
  /// The pairs as of the last `bxb_tree_update_pairs`.
  uint64_t kept_pairs;
  /// All the memory that the tree holds.
  uint64_t bytes;
  /// The part of `bytes` that is for kept pairs and their events.
  uint64_t pair_bytes;
  /// The sum of the surface areas of the inner nodes, the root included. Less is better.
  double internal_area;
} bxb_tree_stats;

/// Takes one node, which is valid during the call. Returns `BXB_CONTINUE` or `BXB_STOP`.
typedef uint32_t (*bxb_node_callback)(void *context, const struct bxb_node *node);

/// The number of bodies.
bxb_status bxb_tree_get_count(const struct bxb_tree *tree, size_t *count);

/// The union of all stored boxes. For an empty tree, it is all zeros.
bxb_status bxb_tree_get_bounds(const struct bxb_tree *tree, struct bxb_box *bounds);

/// Reads a body's box, user data, filter and flags.
bxb_status bxb_tree_get_body(const struct bxb_tree *tree, bxb_id id, struct bxb_body *body);

/// Reads `count` bodies. Ids may repeat.
bxb_status bxb_tree_get_body_batch(const struct bxb_tree *tree,
                                   const bxb_id *ids,
                                   size_t count,
                                   struct bxb_body *bodies);

/// A body's group, or 0 if it is in none. Since 1.1.
bxb_status bxb_tree_get_group(const struct bxb_tree *tree, bxb_id id, uint64_t *group);

/// After a call on many bodies or searches has refused a box, a number, a flag or an id: the row
/// at fault, counted from 0. It is -1 if no row of that call was at fault. Where several threads
/// search in batches at once, the last such call may be another thread's. Since 1.1.
bxb_status bxb_tree_get_bad_row(const struct bxb_tree *tree, int64_t *row);

/// Lists every body, in an order that does not depend on the layout.
bxb_status bxb_tree_get_bodies(const struct bxb_tree *tree,
                               struct bxb_body *bodies,
                               size_t capacity,
                               size_t *count);

/// Lists every inner node and body, a node just before its children. The root of a tree that is not
/// empty is an inner node, even over one body.
bxb_status bxb_tree_walk(const struct bxb_tree *tree,
                         struct bxb_node *nodes,
                         size_t capacity,
                         size_t *count);

/// As `bxb_tree_walk`, with a callback.
bxb_status bxb_tree_walk_each(const struct bxb_tree *tree,
                              bxb_node_callback callback,
                              void *context);

/// Measures the tree, in time proportional to its size.
bxb_status bxb_tree_get_stats(const struct bxb_tree *tree, struct bxb_tree_stats *stats);

/// Checks the tree's structure. Only a bug or damaged memory gives `BXB_ERROR_INVALID_TREE`.
bxb_status bxb_tree_validate(const struct bxb_tree *tree);

/* ---- Snapshots of trees ---------------------------------------------------------------------- */

/// The size of the snapshot that the tree would give now.
bxb_status bxb_tree_get_snapshot_size(const struct bxb_tree *tree, size_t *byte_count);

/// Writes the whole tree, kept pairs and events included, without allocating. The bytes are the
/// same on every platform and SIMD level, and every later version can load them.
bxb_status bxb_tree_snapshot(const struct bxb_tree *tree,
                             void *bytes,
                             size_t capacity,
                             size_t *byte_count);

/// Makes a tree from a snapshot, which is checked in full: any bytes are safe to pass. The layout
/// and the margin are the snapshot's, and the rest comes from the options.
///
/// Within one version of the library, the tree has the same ids, order of results and snapshots as
/// the original, after the same edits too.
bxb_status bxb_tree_load(const void *bytes,
                         size_t byte_count,
                         const struct bxb_tree_options *options,
                         struct bxb_tree **tree);

/// As `bxb_tree_load`, with a diagnostic that says what is wrong with a refused snapshot. It refuses
/// the same bytes as `bxb_tree_restore`, so it can explain that call's failure too. Since 1.1.
bxb_status bxb_tree_load_with(const void *bytes,
                              size_t byte_count,
                              const struct bxb_tree_options *options,
                              struct bxb_tree **tree,
                              struct bxb_diagnostic *diagnostic);

/// As `bxb_tree_load`, into a tree that exists, which keeps its SIMD level, allocator and job
/// system. Ids that were given out after the snapshot will be given out again, so forget them.
bxb_status bxb_tree_restore(struct bxb_tree *tree, const void *bytes, size_t byte_count);

#ifdef __cplusplus
}
#endif

#endif

/*
 * Boxbone: a dynamic AABB tree and skeletal clip compression. MIT licence.
 *
 * This file includes the five parts of the API, each of which may also be included alone. What
 * version 1.0 lacks is marked with the first version that has it. These rules hold for every
 * function, and the parts do not repeat them.
 *
 * Statuses. A call that can fail returns a `bxb_status`, which is `BXB_OK` (0) on success. A
 * failed call leaves its object as it was, and leaves its outputs untouched unless it says
 * otherwise. Outputs come last. Calls that take a `bxb_diagnostic` accept null for it.
 *
 * Handles are opaque. Destroying null succeeds. Calls on a `const` handle may run at once from
 * many threads; any other call needs the handle to itself. Ids carry a generation: zero is never
 * an id, and the id of a removed body is an error.
 *
 * Option and report structs start with their size and only grow at the end. Fill options with
 * their `_init` function, passing your own `sizeof`, or pass null for the defaults. Before passing
 * a report, set its `size` to your `sizeof`; no more than that is written. Array elements never
 * change size. Enums are integers, and unknown values are errors. Flags are 0 or 1.
 *
 * Arrays are a pointer and a count, and sometimes a byte stride, where 0 means tightly packed.
 * Null with a count of 0 is fine. Pointers must be aligned for their type; stored bytes may be
 * at any address. Outputs need not be initialised, and must not overlap inputs unless the call
 * allows it. A buffer that is too small gets `BXB_ERROR_BUFFER_TOO_SMALL`, and the count output
 * gets the size needed. A query may have written part of the buffer, and can be repeated without
 * loss.
 *
 * Memory comes from the allocator that each object was given. Running out is a status, never an
 * abort. Tree queries and clip decoding do not allocate. Import is the exception: it uses the
 * process's heap, within its documented limits. It reports a failure to get its large arrays, but
 * when a small allocation fails, as under a tight address-space limit, the process aborts.
 *
 * Callbacks must return normally: no exception or `longjmp` may leave one. Changing or destroying
 * a tree from inside its own callback gets `BXB_ERROR_BUSY`. An allocator must not call back into
 * its object at all. A bug inside the library gives `BXB_ERROR_INTERNAL`, after which the handle
 * can only be destroyed.
 *
 * The library starts no threads, prints nothing and keeps no global state. A thread may trap
 * floating-point exceptions: a call masks the traps while it works, and your mode is as it was
 * whenever the call returns or calls back. Every SIMD level gives the same bits. Result order and
 * the encoder's bytes are fixed within one version of the library.
 *
 * Lengths are in your unit, and the defaults assume metres. Times are seconds. Text is UTF-8.
 */

#ifndef BOXBONE_H
#define BOXBONE_H

/* Statuses, allocators, and the types that the other parts share. */

/* The dynamic AABB tree. */

/* Compressing and decoding clips, and blending poses. */

/* Skeletons, root motion, layers, inverse kinematics, packs and clip bounds. */

/* Reading Biovision, glTF and FBX files. */

#endif
/*
 * Boxbone: statuses, allocators, and the types that the other parts share.
 *
 * boxbone.h states the rules that every function follows.
 */

#ifndef BOXBONE_BASE_H
#define BOXBONE_BASE_H

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/* ---- Statuses -------------------------------------------------------------------------------- */

/// `BXB_OK` or one of the `BXB_ERROR_` values. Later versions may add more errors.
typedef int32_t bxb_status;

/// Success.
#define BXB_OK 0

/// A required pointer is null, or a pointer is misaligned for its type.
#define BXB_ERROR_NULL_POINTER 1

/// An argument or option has a value that the call does not accept.
#define BXB_ERROR_INVALID_ARGUMENT 2

/// The allocator has no memory left.
#define BXB_ERROR_OUT_OF_MEMORY 3

/// The output buffer is too small.
#define BXB_ERROR_BUFFER_TOO_SMALL 4

/// A struct's size field is not set, or it uses fields that this library lacks.
#define BXB_ERROR_STRUCT_SIZE 5

/// This processor does not have the requested SIMD level.
#define BXB_ERROR_UNSUPPORTED_SIMD 6

/// The input is larger than a documented limit.
#define BXB_ERROR_LIMIT_EXCEEDED 7

/// A tree cannot be changed or destroyed while one of its callbacks runs.
#define BXB_ERROR_BUSY 8

/// Boxbone has a bug; the handle can now only be destroyed.
#define BXB_ERROR_INTERNAL 9

/// A box has a NaN coordinate, or its minimum exceeds its maximum.
#define BXB_ERROR_INVALID_BOX 10

/// A coordinate or an index is outside the allowed range.
#define BXB_ERROR_OUT_OF_RANGE 11

/// The id does not name a body that is in this tree.
#define BXB_ERROR_STALE_ID 12

/// A batch names the same id more than once.
#define BXB_ERROR_DUPLICATE_ID 13

/// The tree's structure is inconsistent.
#define BXB_ERROR_INVALID_TREE 14

/// A value is NaN or infinite.
#define BXB_ERROR_NOT_FINITE 15

/// The parents do not form a hierarchy of the clip's joints.
#define BXB_ERROR_INVALID_PARENTS 16

/// A rotation is a zero quaternion.
#define BXB_ERROR_INVALID_ROTATION 17

/// A precision or shell distance is not a finite number above zero.
#define BXB_ERROR_INVALID_PRECISION 18

/// The stored data is cut off, damaged or of another kind.
#define BXB_ERROR_CORRUPT 19

/// The stored data needs a newer version of Boxbone.
#define BXB_ERROR_NEWER_FORMAT 20

/// The clip needs the rest pose that it was compressed with.
#define BXB_ERROR_REST_POSE 21

/// The progress callback cancelled the call.
#define BXB_ERROR_CANCELLED 22

/// A file could not be read.
#define BXB_ERROR_IO 23

/// The file is malformed.
#define BXB_ERROR_INVALID_FILE 24

/// The file uses a format or feature that is not supported.
#define BXB_ERROR_UNSUPPORTED_FILE 25

/// The file holds no animation.
#define BXB_ERROR_NO_ANIMATION 26

/// Nothing has this name. Since 1.1.
#define BXB_ERROR_NOT_FOUND 27

/// A static sentence for any status, never null.
const char *bxb_status_text(bxb_status status);

/* ---- Diagnostics ----------------------------------------------------------------------------- */

/// Why and where a call failed. Set `size` first. It is filled in on success too.
typedef struct bxb_diagnostic {
  /// Your `sizeof(bxb_diagnostic)`.
  uint32_t size;
  /// What the call returned.
  bxb_status status;
  /// The joint at fault, or -1.
  int32_t joint;
  /// The scalar track at fault, or -1.
  int32_t scalar;
  /// The sample at fault, or -1.
  int64_t sample;
  /// The line of a text file at fault, counted from 1, or -1.
  int64_t line;
  /// A NUL-terminated sentence for a person, cut to fit. Empty on success.
  char message[512];
} bxb_diagnostic;

/* ---- The library's version and SIMD levels --------------------------------------------------- */

/// The major version of this header. Programs keep working on every later version.
#define BXB_VERSION_MAJOR 1

/// The minor version of this header.
#define BXB_VERSION_MINOR 2

/// The patch version of this header.
#define BXB_VERSION_PATCH 0

/// The version of the linked library as static text, such as "1.0.0".
const char *bxb_version(void);

/// The version of the linked library as major * 1000000 + minor * 1000 + patch.
uint32_t bxb_version_number(void);

/// One of the `BXB_SIMD_` values.
typedef uint32_t bxb_simd;

/// In options: the fastest level that the processor has.
#define BXB_SIMD_AUTO 0

/// Portable code.
#define BXB_SIMD_SCALAR 1

/// x86_64 with SSE4.1.
#define BXB_SIMD_SSE41 2

/// x86_64 with AVX2, BMI1, BMI2 and POPCNT.
#define BXB_SIMD_AVX2 3

/// aarch64.
#define BXB_SIMD_NEON 4

/// WebAssembly, when the library is compiled with its SIMD instructions. Since 1.1.
#define BXB_SIMD_SIMD128 5

/// The level that `BXB_SIMD_AUTO` picks on this processor.
bxb_simd bxb_simd_best(void);

/// 1 when this processor can run `simd`, otherwise 0.
uint32_t bxb_simd_available(bxb_simd simd);

/// Static text: "auto", "scalar", "sse4.1", "avx2", "neon", "simd128" or "unknown".
const char *bxb_simd_name(bxb_simd simd);

/* ---- Allocators ------------------------------------------------------------------------------ */

/// Where an object gets its memory. Leave both functions null for the process's heap.
/// They are called on whichever thread uses the object, until it is destroyed.
/// They must not pass that object to any `bxb_` function, not even to one that only reads: it is
/// in the middle of a change, and such a call is not detected.
typedef struct bxb_allocator {
  /// Passed to both functions.
  void *context;
  /// Returns `size` bytes (never 0) at a multiple of `alignment` (a power of two, at most 64),
  /// or null when there is no memory.
  void *(*allocate)(void *context, size_t size, size_t alignment);
  /// Frees a block, given the size and alignment that it was allocated with.
  void (*deallocate)(void *context, void *block, size_t size, size_t alignment);
} bxb_allocator;

/* ---- What callbacks return ------------------------------------------------------------------- */

/// Ends a search, which is not an error, or cancels a compression.
#define BXB_STOP 0

/// Goes on, as does any other value but `BXB_STOP`.
#define BXB_CONTINUE 1

/* ---- Boxes, transforms and matrices ---------------------------------------------------------- */

/// A closed axis-aligned box. One with a NaN, or with `min > max`, is `BXB_ERROR_INVALID_BOX`.
typedef struct bxb_box {
  /// The smallest x, y and z.
  float min[3];
  /// The largest x, y and z.
  float max[3];
} bxb_box;

/// A joint's transform. A point `p` maps to `translation + rotation * (scale * p)`.
typedef struct bxb_transform {
  /// A quaternion in the order x, y, z, w.
  float rotation[4];
  /// In your unit of length.
  float translation[3];
  /// Zero, negative and unequal factors are allowed.
  float scale[3];
} bxb_transform;

/// An affine map: `p` goes to `translation + axes[0] * p.x + axes[1] * p.y + axes[2] * p.z`.
typedef struct bxb_matrix {
  /// Where the unit x, y and z axes point.
  float axes[3][3];
  /// Where the origin goes.
  float translation[3];
} bxb_matrix;

#ifdef __cplusplus
}
#endif

#endif
/*
 * Boxbone: the dynamic AABB tree.
 *
 * boxbone.h states the rules that every function follows.
 */

#ifndef BOXBONE_TREE_H
#define BOXBONE_TREE_H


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
/*
 * Boxbone: compressing and decoding clips, and blending poses.
 *
 * boxbone.h states the rules that every function follows.
 */

#ifndef BOXBONE_CLIP_H
#define BOXBONE_CLIP_H


#ifdef __cplusplus
extern "C" {
#endif

/* ---- Clips ----------------------------------------------------------------------------------- */

/// A compressed clip, from `bxb_clip_compress` or `bxb_clip_open`. It never changes, so any number
/// of threads may decode it.
typedef struct bxb_clip bxb_clip;

/// The most joints in a clip.
#define BXB_MAX_JOINTS 65535

/// The most scalar tracks in a clip.
#define BXB_MAX_SCALARS 65535

/// The most samples in a clip.
#define BXB_MAX_SAMPLES 16777216

/// The most markers in a clip. Since 1.2.
#define BXB_MAX_MARKERS 65535

/// The most memory that `bxb_skeleton_unpack_clip` adds to one clip: 256 MiB. Since 1.2.
#define BXB_MAX_UNPACKED_BYTES 268435456

/// Frees a clip.
bxb_status bxb_clip_destroy(struct bxb_clip *clip);

/* ---- The modes of clips ---------------------------------------------------------------------- */

/// One of the `BXB_MODE_` values. Both keep the bound at every sample.
typedef uint32_t bxb_compress_mode;

/// Each joint is close to its own source, so blends of poses stay close too.
#define BXB_MODE_BLEND_SAFE 0

/// Children cancel their parents' error. Clips are smaller, but a blend of two poses can show
/// many times the precision.
#define BXB_MODE_SMALLEST 1

/// One of the `BXB_EFFORT_` values: how long the encoder looks for a smaller clip. The bound and
/// the format are the same. Since 1.1.
typedef uint32_t bxb_effort;

/// Quick enough to run on every save. Since 1.1.
#define BXB_EFFORT_NORMAL 0

/// Takes several times as long, for clips that are about a tenth smaller and never larger.
/// Since 1.1.
#define BXB_EFFORT_HIGH 1

/// One of the `BXB_ESTIMATE_` values: how phase 1 guesses the steps. The bound holds under all.
typedef uint32_t bxb_estimate;

/// From the points of all descendants at once. This gives the smallest clips.
#define BXB_ESTIMATE_ALL_DESCENDANTS 0

/// From the bone lengths and shell distances summed down to the furthest descendant.
#define BXB_ESTIMATE_FURTHEST_DESCENDANT 1

/// From the joint's own shell distance alone. It is kept as a baseline.
#define BXB_ESTIMATE_OWN_SHELL 2

/// One of the `BXB_SCALE_` values: how a parent's scale reaches its descendants.
typedef uint32_t bxb_scale_composition;

/// Transforms multiply as matrices, as in glTF.
#define BXB_SCALE_MATRIX 0

/// Rotations multiply, and scales multiply axis by axis. Unreal and ACL do this too, except under
/// a negative scale, where they compose through a matrix.
#define BXB_SCALE_SEPARATE 1

/// One of the `BXB_LOOP_` values: what happens outside a clip's duration.
typedef uint32_t bxb_looping;

/// When compressing, clamp. When opening, whatever the clip has stored.
#define BXB_LOOP_DEFAULT 0

/// The first and last samples hold. The clip lasts `(samples - 1) / rate`.
#define BXB_LOOP_CLAMP 1

/// The last sample leads back to the first. The clip lasts `samples / rate`.
#define BXB_LOOP_WRAP 2

/// One of the `BXB_ADDITIVE_` values. In every additive mode the rotation is `base * additive`.
typedef uint32_t bxb_additive;

/// A plain clip.
#define BXB_ADDITIVE_NONE 0

/// The base scales and rotates the additive translation, and scales multiply.
#define BXB_ADDITIVE_RELATIVE 1

/// Translations add and scales multiply.
#define BXB_ADDITIVE_MULTIPLIED_SCALE 2

/// Translations add, and the scale is `base * (1 + additive)`.
#define BXB_ADDITIVE_ONE_PLUS_SCALE 3

/// One of the `BXB_PROMISE_` values: when a clip is within a bound of its source. Since 1.2.
typedef uint32_t bxb_promise;

/// At its samples, where the bound is its precision. Since 1.2.
#define BXB_PROMISE_SAMPLES 0

/// Between them too, where the bound is ten precisions unless a distance is named. Since 1.2.
#define BXB_PROMISE_ANY_TIME 1

/// In a joint's stepped bits: the rotation holds each sample until the next.
#define BXB_STEP_ROTATION 1

/// In a joint's stepped bits: the translation holds each sample until the next.
#define BXB_STEP_TRANSLATION 2

/// In a joint's stepped bits: the scale holds each sample until the next.
#define BXB_STEP_SCALE 4

/// One of the `BXB_ROUND_` values: what a time between two samples gives. A time within 1/1024
/// of a sample's spacing from that sample counts as the sample.
typedef uint32_t bxb_rounding;

/// A blend of the two, except on stepped tracks and at cuts, which hold the earlier.
#define BXB_ROUND_INTERPOLATE 0

/// The earlier sample.
#define BXB_ROUND_FLOOR 1

/// The later sample.
#define BXB_ROUND_CEILING 2

/// The nearer sample, and the later one at halfway.
#define BXB_ROUND_NEAREST 3

/* ---- Axes ------------------------------------------------------------------------------------ */

/// One of the `BXB_AXIS_` values: a direction in object space. Since 1.2.
typedef uint32_t bxb_axis;

/// Not stated. Since 1.2.
#define BXB_AXIS_NONE 0

/// Along x. Since 1.2.
#define BXB_AXIS_X 1

/// Along y. Since 1.2.
#define BXB_AXIS_Y 2

/// Along z. Since 1.2.
#define BXB_AXIS_Z 3

/// Against x. Since 1.2.
#define BXB_AXIS_NEGATIVE_X 4

/// Against y. Since 1.2.
#define BXB_AXIS_NEGATIVE_Y 5

/// Against z. Since 1.2.
#define BXB_AXIS_NEGATIVE_Z 6

/// How object space lies round a character. All zeros means that it is not stated. Since 1.2.
typedef struct bxb_axes {
  /// From its feet to its head.
  bxb_axis up;
  /// The way that it faces, along another axis. Left at `BXB_AXIS_NONE`, it is -y when z is up,
  /// and otherwise z.
  bxb_axis forward;
  /// A flag: x, y and z are left-handed.
  uint32_t left_handed;
} bxb_axes;

/* ---- A clip before compression --------------------------------------------------------------- */

/// Local transforms and scalar values, sampled at a fixed rate. Pointers that are called optional
/// may be null. Nothing here is needed after the call that takes it.
typedef struct bxb_raw_clip {
  /// Set by `bxb_raw_clip_init`.
  uint32_t size;
  /// At most `BXB_MAX_JOINTS`.
  uint32_t joint_count;
  /// At most `BXB_MAX_SAMPLES`, and at least 1 unless there are no tracks.
  uint32_t sample_count;
  /// The number of scalar tracks, such as morph weights. At most `BXB_MAX_SCALARS`.
  uint32_t scalar_count;
  /// Samples a second, from 1e-9 to 1e9.
  double sample_rate;
  /// Every joint of sample 0, then of sample 1, and so on. Quaternions need not have unit
  /// length, but a track that is stored in full gives them back as they are.
  const struct bxb_transform *poses;
  /// Each joint's parent, or -1 for a root. Joints may come in any order.
  const int32_t *parents;
  /// Optional: each joint's `BXB_STEP_` bits.
  const uint8_t *stepped;
  /// Every scalar of sample 0, then of sample 1, and so on.
  const float *scalars;
  /// Optional: for each scalar track, a flag that makes it hold each sample until the next.
  const uint8_t *stepped_scalars;
  /// Set when `poses` are additive. The error is then measured on top of `additive_base`.
  bxb_additive additive;
  /// The number of poses in `additive_base`. When it is not `sample_count`, they are stretched
  /// over the same span of time.
  uint32_t additive_base_pose_count;
  /// One or more poses for an additive clip. They are not stored.
  const struct bxb_transform *additive_base;
  /// Optional, and stored when given.
  const char *name;
  /// Optional, and stored when given: one for each joint.
  const char *const *joint_names;
  /// Optional, and stored when given: one for each scalar track.
  const char *const *scalar_names;
  /// Unused. Since 1.2.
  size_t reserved;
  /// Optional, and laid out as `poses` are: the `BXB_STEP_` bits of the tracks that hold this
  /// sample and then jump to the next. Since 1.2.
  const uint8_t *cuts;
  /// Optional, and laid out as `scalars` are: a flag for the same. Since 1.2.
  const uint8_t *scalar_cuts;
  /// Optional: for each joint, a box in its own space round the vertices that it carries. The
  /// bound then covers them too. A joint that carries none has a box of zeros. Since 1.2.
  const struct bxb_box *mesh_boxes;
  /// Optional: for each joint, how far the blend of two samples gets from the motion that they
  /// were taken from. If that leaves no room for compression, the clip states the larger
  /// distance that it does keep. Since 1.2.
  const float *sampling_errors;
  /// Optional: for each scalar track, what the options' `scalar_precision` is multiplied by.
  /// Since 1.2.
  const float *scalar_spans;
  /// Optional: the pose one interval after the last sample, where the next loop starts. Root
  /// motion takes a loop's length from it. Since 1.2.
  const struct bxb_transform *loop_end;
  /// Unless it is 0, this replaces the default shell with one of this size in object space,
  /// whatever a joint's scale. Since 1.2.
  float object_shell;
  /// `BXB_PROMISE_ANY_TIME` has the clip follow that motion between samples too. Since 1.2.
  bxb_promise promise;
  /// How closely. 0 is ten precisions. Since 1.2.
  float between;
  /// Stored when given. Since 1.2.
  struct bxb_axes axes;
  /// Stored when given: a name for each marker. Several may have one name. Since 1.2.
  const char *const *marker_names;
  /// Each marker's time, from 0 to the clip's duration, in any order. Since 1.2.
  const double *marker_times;
  /// At most `BXB_MAX_MARKERS`. Since 1.2.
  size_t marker_count;
} bxb_raw_clip;

/// Makes an empty raw clip. `size` is your `sizeof(bxb_raw_clip)`.
bxb_status bxb_raw_clip_init(struct bxb_raw_clip *raw, size_t size);

/* ---- Compressing clips ----------------------------------------------------------------------- */

/// Gets the share of the work that is done, which never falls and ends at 1. Returns
/// `BXB_CONTINUE`, or `BXB_STOP` to cancel.
typedef uint32_t (*bxb_progress_callback)(void *context, double done);

/// How to compress. Arrays may be null, and otherwise have an entry for each joint or scalar track.
typedef struct bxb_compress_options {
  /// Set by `bxb_compress_options_init`.
  uint32_t size;
  /// Put three points on each joint's axes, at its shell distance. At every sample, none moves
  /// further than this in object space, and nor does a vertex in the raw clip's `mesh_boxes`.
  /// Default 0.0001, which is 0.1 mm in metres; a `bxb_animation` has it in its own unit.
  float precision;
  /// How far from a joint its skin is. Default 0.03, or the raw clip's own shell and mesh. Any
  /// other value replaces those, and the clip's promise is then about its samples.
  float shell_distance;
  /// How far a scalar track's value may move. Default 0.001.
  float scalar_precision;
  /// Default `BXB_MODE_BLEND_SAFE`.
  bxb_compress_mode mode;
  /// A flag that leaves out the splines, for faster decoding and larger clips.
  uint32_t fast_decode;
  /// Default `BXB_ESTIMATE_ALL_DESCENDANTS`.
  bxb_estimate estimate;
  /// How your engine composes scale, which is how the error is measured.
  bxb_scale_composition scale_composition;
  /// Stored for playback.
  bxb_looping looping;
  /// A flag that stores the parents, which decoding does not need but tools do.
  uint32_t store_parents;
  /// The length of your unit, stored for tools. The default, 0, is unknown.
  float meters_per_unit;
  /// The level to encode with, and for the new clip to decode with. All give the same bytes.
  bxb_simd simd;
  /// Replaces `precision`.
  const float *joint_precisions;
  /// Names a shell for each joint, even one of 0.03. If the raw clip has an `object_shell`, 0
  /// leaves a joint that shell and its mesh.
  const float *joint_shell_distances;
  /// Replaces `scalar_precision`.
  const float *scalar_precisions;
  /// When set, tracks that stay at this pose are not stored, and opening the bytes needs it.
  const struct bxb_transform *rest_pose;
  /// Called now and then on the compressing thread, or null.
  bxb_progress_callback progress;
  /// Passed to `progress`.
  void *progress_context;
  /// For the new clip and all scratch memory.
  struct bxb_allocator allocator;
  /// Default `BXB_EFFORT_NORMAL`. Since 1.1.
  bxb_effort effort;
  /// Must be 0. Since 1.1.
  uint32_t reserved;
} bxb_compress_options;

/// What the encoder reached, and what that took. Set `size` first.
typedef struct bxb_compress_report {
  /// Your `sizeof(bxb_compress_report)`.
  uint32_t size;
  /// The joint that has `max_error`.
  uint32_t joint;
  /// The sample that has `max_error`.
  uint32_t sample;
  /// The scalar track that has `max_scalar_error`.
  uint32_t scalar;
  /// The furthest that any point of a shell or a mesh moves, measured on the finished bytes.
  double max_error;
  /// The largest error of any scalar track.
  double max_scalar_error;
  /// The largest ratio of an error to its own precision. It is at most 1.
  double max_ratio;
  /// The largest error that phase 1's guess left for phase 2, as a multiple of the precision.
  double starting_ratio;
  /// How often phase 2 measured one joint over one segment in object space.
  uint64_t evaluations;
  /// The size of the poses and scalars that went in.
  uint64_t raw_bytes;
  /// The size of the clip.
  uint64_t bytes;
  /// With a warning: the joint that it names. Since 1.1.
  uint32_t warning_joint;
  /// With a warning: the sample that it names. Since 1.1.
  uint32_t warning_sample;
  /// Empty, or a NUL-terminated sentence that says which joint and sample force tracks to be
  /// stored in full, which makes the clip large. Since 1.1.
  char warning[256];
} bxb_compress_report;

/// Fills in the defaults. `size` is your `sizeof(bxb_compress_options)`.
bxb_status bxb_compress_options_init(struct bxb_compress_options *options, size_t size);

/// Compresses a clip, decodes the result, and checks in double precision that it is within the
/// bound. Valid input never fails on precision. The new clip is ready to play and borrows
/// nothing; `bxb_clip_get_bytes` gives what to store. `report` may be null.
bxb_status bxb_clip_compress(const struct bxb_raw_clip *raw,
                             const struct bxb_compress_options *options,
                             struct bxb_clip **clip,
                             struct bxb_compress_report *report,
                             struct bxb_diagnostic *diagnostic);

/* ---- Storing and opening clips --------------------------------------------------------------- */

/// The bytes to store. They live as long as the clip.
bxb_status bxb_clip_get_bytes(const struct bxb_clip *clip, const void **bytes, size_t *byte_count);

/// How a clip or a pack is opened.
typedef struct bxb_open_options {
  /// Set by `bxb_open_options_init`.
  uint32_t size;
  /// A flag that gives the clip its own copy of the bytes and the rest pose. By default it
  /// borrows both, and they must stay alive and unchanged until it is destroyed.
  uint32_t copy;
  /// A flag that skips the checksum, for bytes checked before. The structure is always checked.
  uint32_t skip_checksum;
  /// Replaces the stored way of looping.
  bxb_looping looping;
  /// The level to decode with.
  bxb_simd simd;
  /// The number of transforms in `rest_pose`.
  uint32_t rest_pose_joint_count;
  /// The rest pose that the clip was compressed with, bit for bit, or null. Another one gets
  /// `BXB_ERROR_REST_POSE`. A clip that needs one opens without it, but its joints do not
  /// decode. A clip that needs none ignores it.
  const struct bxb_transform *rest_pose;
  /// For the handle, its copies, and `bxb_clip_measure_error`.
  struct bxb_allocator allocator;
} bxb_open_options;

/// Fills in the defaults. `size` is your `sizeof(bxb_open_options)`.
bxb_status bxb_open_options_init(struct bxb_open_options *options, size_t size);

/// Checks stored bytes and makes a clip of them. Bytes past the clip's own length are ignored.
/// A clip that opens is safe to decode at any time.
bxb_status bxb_clip_open(const void *bytes,
                         size_t byte_count,
                         const struct bxb_open_options *options,
                         struct bxb_clip **clip,
                         struct bxb_diagnostic *diagnostic);

/* ---- Decoding clips -------------------------------------------------------------------------- */

/// In a `bxb_pose_layout`: a field or a joint that is not wanted.
#define BXB_SKIP 4294967295

/// Describes your own array of transforms. The defaults describe `bxb_transform`.
typedef struct bxb_pose_layout {
  /// Set by `bxb_pose_layout_init`.
  uint32_t size;
  /// Bytes from one element to the next. It cannot be 0, since only you know your element's size.
  uint32_t stride;
  /// The byte offset of the rotation's four floats, or `BXB_SKIP`. An offset may exceed the
  /// stride, for separate arrays of rotations, translations and scales in one block.
  uint32_t rotation_offset;
  /// The byte offset of the translation's three floats, or `BXB_SKIP`.
  uint32_t translation_offset;
  /// The byte offset of the scale's three floats, or `BXB_SKIP`.
  uint32_t scale_offset;
  /// A flag that writes rotations as w, x, y, z.
  uint32_t w_first;
  /// For each of the clip's joints, its element in your array, or `BXB_SKIP` to leave it out.
  /// No two joints may share an element, which is not checked. Null keeps the clip's order.
  const uint32_t *slots;
  /// The clip's joint count, or 0 when `slots` is null.
  size_t slot_count;
} bxb_pose_layout;

/// Fills in the defaults. `size` is your `sizeof(bxb_pose_layout)`.
bxb_status bxb_pose_layout_init(struct bxb_pose_layout *layout, size_t size);

/// Decodes the local pose at any finite `time`. `capacity` counts transforms, and must be at
/// least the clip's joint count.
bxb_status bxb_clip_decode(const struct bxb_clip *clip,
                           double time,
                           bxb_rounding rounding,
                           struct bxb_transform *pose,
                           size_t capacity);

/// Decodes the poses at `count` samples from `first` on, one pose after another. `capacity`
/// counts transforms. Samples past the last get `BXB_ERROR_OUT_OF_RANGE`.
bxb_status bxb_clip_decode_samples(const struct bxb_clip *clip,
                                   size_t first,
                                   size_t count,
                                   struct bxb_transform *poses,
                                   size_t capacity);

/// Decodes one joint, with the same bits as in a whole pose.
bxb_status bxb_clip_decode_joint(const struct bxb_clip *clip,
                                 double time,
                                 bxb_rounding rounding,
                                 size_t joint,
                                 struct bxb_transform *transform);

/// Decodes into your own structs, which may be at any address. With `slots` this also reorders the
/// joints or decodes a subset of them. Bytes outside the named fields are neither read nor
/// written, so calls that fill different joints or fields of one array may run at once. A null
/// `layout` is the default one.
bxb_status bxb_clip_decode_into(const struct bxb_clip *clip,
                                double time,
                                bxb_rounding rounding,
                                const struct bxb_pose_layout *layout,
                                void *output,
                                size_t byte_count);

/// Decodes every scalar track at any finite `time`.
bxb_status bxb_clip_decode_scalars(const struct bxb_clip *clip,
                                   double time,
                                   bxb_rounding rounding,
                                   float *values,
                                   size_t capacity);

/// Decodes every scalar track at `count` samples from `first` on, one sample after another.
bxb_status bxb_clip_decode_scalar_samples(const struct bxb_clip *clip,
                                          size_t first,
                                          size_t count,
                                          float *values,
                                          size_t capacity);

/// Decodes one scalar track, with the same bits as when decoding all.
bxb_status bxb_clip_decode_scalar(const struct bxb_clip *clip,
                                  double time,
                                  bxb_rounding rounding,
                                  size_t scalar,
                                  float *value);

/* ---- What a clip says about itself ----------------------------------------------------------- */

/// A clip's shape, its settings, and where its bytes go. Set `size` first.
typedef struct bxb_clip_info {
  /// Your `sizeof(bxb_clip_info)`.
  uint32_t size;
  /// The version of the stored format.
  uint32_t format_version;
  /// The number of joints.
  uint32_t joint_count;
  /// The number of scalar tracks.
  uint32_t scalar_count;
  /// The number of samples.
  uint32_t sample_count;
  /// `BXB_LOOP_CLAMP` or `BXB_LOOP_WRAP`.
  bxb_looping looping;
  /// Samples a second.
  double sample_rate;
  /// Under `looping`.
  double duration;
  /// How scale was composed when the error was measured.
  bxb_scale_composition scale_composition;
  /// Whether and how the poses are additive.
  bxb_additive additive;
  /// The precision of all joints, or the smallest when they differ.
  float precision;
  /// The shell distance of all joints, or the largest when they differ.
  float shell_distance;
  /// The length of the clip's unit, or 0 when it is unknown.
  float meters_per_unit;
  /// The level that decodes this clip.
  bxb_simd simd;
  /// A flag: the rest pose was stripped, so decoding needs it.
  uint32_t needs_rest_pose;
  /// A flag: the parents are stored.
  uint32_t has_parents;
  /// A flag: the joints' names are stored.
  uint32_t has_joint_names;
  /// A flag: the scalar tracks' names are stored.
  uint32_t has_scalar_names;
  /// Samples between the joints' spline knots, or 0 for no spline.
  uint32_t knot_spacing;
  /// Of the three tracks of each joint, how many store nothing.
  uint32_t default_tracks;
  /// How many joint tracks store one value.
  uint32_t constant_tracks;
  /// How many joint tracks are quantised over time.
  uint32_t moving_tracks;
  /// How many joint tracks are stored in full.
  uint32_t raw_tracks;
  /// The bytes of the header, bitmaps, padding and checksum. The nine byte counts add up to
  /// the clip's length.
  uint32_t header_bytes;
  /// The bytes of joint tracks that do not move.
  uint32_t constant_bytes;
  /// The bytes that moving joint tracks need once: references, bases and steps.
  uint32_t track_setup_bytes;
  /// The bytes of the joints' spline knots.
  uint32_t knot_bytes;
  /// The bytes of the joints' segment directory, scales and widths.
  uint32_t segment_table_bytes;
  /// The bytes of the joints' residuals.
  uint32_t residual_bytes;
  /// The bytes of joint tracks that are stored in full.
  uint32_t raw_track_bytes;
  /// The bytes of scalar tracks.
  uint32_t scalar_bytes;
  /// The bytes of names, parents and other optional sections.
  uint32_t metadata_bytes;
  /// The clip's name, or null when none is stored. It lives as long as the clip.
  const char *name;
  /// Unused. Since 1.2.
  size_t reserved;
  /// When the clip is within a bound of its source. Since 1.2.
  bxb_promise promise;
  /// Under `BXB_PROMISE_ANY_TIME`, the bound between samples. 0 is ten precisions. Since 1.2.
  float between;
  /// A flag: the bound covers the vertices of the source's meshes. Since 1.2.
  uint32_t covers_mesh;
  /// Those of its object space, when the encoder was told. Since 1.2.
  struct bxb_axes axes;
  /// The memory that `bxb_skeleton_unpack_clip` added to the stored bytes, or else 0. Since 1.2.
  size_t unpacked_bytes;
} bxb_clip_info;

/// What a clip stores about one joint.
typedef struct bxb_joint_info {
  /// Null when names are not stored. It lives as long as the clip.
  const char *name;
  /// -1 for a root, and for every joint when parents are not stored.
  int32_t parent;
  /// The `BXB_STEP_` bits of its tracks that move.
  uint32_t stepped;
  /// How far its shell points may move.
  float precision;
  /// How far from the joint those points are.
  float shell_distance;
} bxb_joint_info;

/// What a clip stores about one scalar track.
typedef struct bxb_scalar_info {
  /// Null when names are not stored. It lives as long as the clip.
  const char *name;
  /// A flag: it holds each sample until the next.
  uint32_t stepped;
  /// How far its value may move.
  float precision;
} bxb_scalar_info;

/// Describes a clip.
bxb_status bxb_clip_get_info(const struct bxb_clip *clip, struct bxb_clip_info *info);

/// Describes every joint. `capacity` must be at least the joint count.
bxb_status bxb_clip_get_joint_infos(const struct bxb_clip *clip,
                                    struct bxb_joint_info *joints,
                                    size_t capacity);

/// Describes every scalar track. `capacity` must be at least the scalar count.
bxb_status bxb_clip_get_scalar_infos(const struct bxb_clip *clip,
                                     struct bxb_scalar_info *scalars,
                                     size_t capacity);

/* ---- Markers: named times in a clip ---------------------------------------------------------- */

/// A marker that playing a clip has met. Since 1.2.
typedef struct bxb_marker {
  /// When it is met, with the loops before it counted in.
  double time;
  /// It lives as long as the clip.
  const char *name;
  /// The length of `name` in bytes, without its NUL.
  size_t name_length;
} bxb_marker;

/// The markers that are met from `start` to `end`, in that order: through any number of loops, and
/// backward too. A marker at `start` is met, and one at `end` is left for the next step, unless the
/// clip stops there. So steps that follow on from each other meet each marker once in each loop,
/// and one from 0 to the duration lists them all. `repeat` is a flag that loops a clamped clip, as
/// in `bxb_root_motion_options`. More than 1,048,576 is `BXB_ERROR_LIMIT_EXCEEDED`. This does not
/// allocate. Since 1.2.
bxb_status bxb_clip_markers_between(const struct bxb_clip *clip,
                                    double start,
                                    double end,
                                    uint32_t repeat,
                                    struct bxb_marker *markers,
                                    size_t capacity,
                                    size_t stride,
                                    size_t *count);

/* ---- Measuring a clip against its source ----------------------------------------------------- */

/// How far a clip is from its source. Set `size` first.
typedef struct bxb_measure_report {
  /// Your `sizeof(bxb_measure_report)`.
  uint32_t size;
  /// A flag: every joint and scalar track is within its precision at every sample.
  uint32_t within_precision;
  /// The joint that has `max_error`.
  uint32_t joint;
  /// The sample that has `max_error`.
  uint32_t sample;
  /// The scalar track that has `max_scalar_error`.
  uint32_t scalar;
  /// The sample that has `max_scalar_error`.
  uint32_t scalar_sample;
  /// The furthest that any point of a shell or a mesh moves.
  double max_error;
  /// The largest error of any scalar track.
  double max_scalar_error;
  /// The largest ratio of an error to its own precision.
  double max_ratio;
} bxb_measure_report;

/// Measures a clip against `source` in double precision, with the precisions and shell distances
/// stored in the clip, and on the `mesh_boxes` of `source` if the clip covers a mesh.
/// `errors` may be null; otherwise it needs room for samples × joints values,
/// and gets each joint's error at each sample, laid out as the poses are. `report` may be null.
bxb_status bxb_clip_measure_error(const struct bxb_clip *clip,
                                  const struct bxb_raw_clip *source,
                                  float *errors,
                                  size_t capacity,
                                  struct bxb_measure_report *report,
                                  struct bxb_diagnostic *diagnostic);

/* ---- Blending poses, adding them, and taking them to object space ---------------------------- */

/// Moves `pose` toward `other`, in place: weight 0 keeps it and 1 reaches `other`. Rotations take
/// the shorter way, by normalised linear interpolation. The `bxb_pose_` functions do not check
/// the transforms' values: a NaN or a zero quaternion gives NaN.
bxb_status bxb_pose_blend(struct bxb_transform *pose,
                          const struct bxb_transform *other,
                          size_t count,
                          float weight);

/// Puts `additive` on top of `pose`, in place. The rotations come out with unit length.
bxb_status bxb_pose_apply_additive(struct bxb_transform *pose,
                                   const struct bxb_transform *additive,
                                   size_t count,
                                   bxb_additive mode);

/// Replaces `pose` with the additive pose that gives it when applied to `base`. A joint that no
/// additive transform can reach, as from a base with zero scale, gets `BXB_ERROR_NOT_FINITE`.
bxb_status bxb_pose_make_additive(struct bxb_transform *pose,
                                  const struct bxb_transform *base,
                                  size_t count,
                                  bxb_additive mode);

/// Composes a local pose into object space as matrices, which is `BXB_SCALE_MATRIX`.
bxb_status bxb_pose_to_object_matrices(const struct bxb_transform *local,
                                       const int32_t *parents,
                                       size_t count,
                                       struct bxb_matrix *object);

/// Composes a local pose into object space in place, keeping rotation and scale apart, which is
/// `BXB_SCALE_SEPARATE`.
bxb_status bxb_pose_to_object_transforms(struct bxb_transform *pose,
                                         const int32_t *parents,
                                         size_t count);

#ifdef __cplusplus
}
#endif

#endif
/*
 * Boxbone: skeletons, root motion, layers, inverse kinematics, packs and clip bounds.
 *
 * boxbone.h states the rules that every function follows.
 */

#ifndef BOXBONE_CHARACTER_H
#define BOXBONE_CHARACTER_H


#ifdef __cplusplus
extern "C" {
#endif

/* ---- Skeletons ------------------------------------------------------------------------------- */

/// A hierarchy of joints that is ready to evaluate. It never changes, so threads may share it.
/// Since 1.1.
typedef struct bxb_skeleton bxb_skeleton;

/// What one mesh's vertices are bound to. Since 1.1.
typedef struct bxb_skin {
  /// It may be empty, but is never null.
  const char *name;
  /// The joint of each skinning matrix, in the order that the vertices' indices count in.
  const uint32_t *joints;
  /// One for each of `joints`. Null when import could not read them; in a skeleton, each then
  /// undoes its joint's rest pose.
  const struct bxb_matrix *inverse_binds;
  /// The length of both arrays.
  size_t joint_count;
} bxb_skin;

/// What a skeleton has besides its parents. Every pointer may be null, and everything is copied.
/// Since 1.1.
typedef struct bxb_skeleton_options {
  /// Set by `bxb_skeleton_options_init`.
  uint32_t size;
  /// The level to evaluate with. Each clip decodes at its own.
  bxb_simd simd;
  /// For each joint, what it takes when no blend layer gives it weight. Null is the identity.
  const struct bxb_transform *rest_pose;
  /// One for each joint.
  const char *const *joint_names;
  /// The joint of each skinning matrix. Null is those of the first of `skins`, or else every
  /// joint in order.
  const uint32_t *skin_joints;
  /// The length of `skin_joints`, or 0 when that is null. At most `BXB_MAX_JOINTS`.
  size_t skin_joint_count;
  /// One for each skinning matrix. Null is the inverse of its joint's rest pose in object space,
  /// or the identity where that has no inverse.
  const struct bxb_matrix *inverse_binds;
  /// For the skeleton and its subsets.
  struct bxb_allocator allocator;
  /// Every skin of the character, for `bxb_skeleton_create_for_skins`. Since 1.2.
  const struct bxb_skin *skins;
  /// The length of `skins`. Since 1.2.
  size_t skin_count;
  /// The number of scalar tracks, and so the length of the next three. At most `BXB_MAX_SCALARS`.
  /// With 0, the skeleton takes whatever tracks its clips have. Since 1.2.
  size_t scalar_count;
  /// A clip that names other tracks is refused. Since 1.2.
  const char *const *scalar_names;
  /// What each track takes when no blend layer gives it weight. Null is 0. Since 1.2.
  const float *rest_scalars;
  /// The joint through which masks apply to each track, or -1 for none, as with null. Since 1.2.
  const int32_t *scalar_joints;
  /// Those of object space. A clip that states others is refused. Since 1.2.
  struct bxb_axes axes;
  /// Unused. Since 1.2.
  uint32_t reserved;
} bxb_skeleton_options;

/// Fills in the defaults. `size` is your `sizeof(bxb_skeleton_options)`. Since 1.1.
bxb_status bxb_skeleton_options_init(struct bxb_skeleton_options *options, size_t size);

/// Makes a skeleton from each joint's parent, or -1 for a root. Joints may come in any order.
/// Since 1.1.
bxb_status bxb_skeleton_create(const int32_t *parents,
                               size_t joint_count,
                               const struct bxb_skeleton_options *options,
                               struct bxb_skeleton **skeleton,
                               struct bxb_diagnostic *diagnostic);

/// Makes the same skeleton, but one that evaluates only `joints` and their ancestors, for a level
/// of detail or a socket. Joints keep their numbers, so it takes the same layers and arrays, and
/// gives the same bits. In the skinning output, each other joint follows its nearest evaluated
/// ancestor, as it lies in the rest pose. Its other outputs are left alone. The subset does not
/// refer to `skeleton`, and is destroyed as any other. Since 1.1.
bxb_status bxb_skeleton_create_subset(const struct bxb_skeleton *skeleton,
                                      const uint32_t *joints,
                                      size_t count,
                                      struct bxb_skeleton **subset);

/// Makes the same skeleton, but one whose skinning output has the matrices of the skins with these
/// indices, one skin after another. So a character of several meshes is still evaluated once. It
/// does not refer to `skeleton`, and is destroyed as any other. Since 1.2.
bxb_status bxb_skeleton_create_for_skins(const struct bxb_skeleton *skeleton,
                                         const uint32_t *skins,
                                         size_t count,
                                         struct bxb_skeleton **made);

/// Makes a copy of `clip` that plays faster, for about a dozen times the memory: its joints are
/// decoded once, at every sample. It works wherever a clip does, with any skeleton that `clip`
/// fits, and with the root motion and bounds of `clip`. It has the same bits at samples, and
/// differs only by rounding between them. It uses the skeleton's allocator, does not refer to
/// `skeleton` or `clip`, and is freed with `bxb_clip_destroy`. `bxb_clip_get_info` gives its
/// `unpacked_bytes`; a clip that would need more than `BXB_MAX_UNPACKED_BYTES` gets
/// `BXB_ERROR_LIMIT_EXCEEDED`. Since 1.2.
bxb_status bxb_skeleton_unpack_clip(const struct bxb_skeleton *skeleton,
                                    const struct bxb_clip *clip,
                                    struct bxb_clip **unpacked,
                                    struct bxb_diagnostic *diagnostic);

/// Frees a skeleton. Since 1.1.
bxb_status bxb_skeleton_destroy(struct bxb_skeleton *skeleton);

/* ---- What a skeleton holds ------------------------------------------------------------------- */

/// What a skeleton holds. The arrays live as long as it does. Since 1.1.
typedef struct bxb_skeleton_info {
  /// Your `sizeof(bxb_skeleton_info)`.
  uint32_t size;
  /// The level that evaluates it.
  bxb_simd simd;
  /// The number of joints, those that a subset leaves out included.
  size_t joint_count;
  /// The length of `evaluated_joints`.
  size_t evaluated_joint_count;
  /// The number of skinning matrices.
  size_t skin_joint_count;
  /// The scratch memory that `bxb_skeleton_evaluate` needs, for any number of layers and
  /// characters. A subset needs as much as its skeleton.
  size_t scratch_bytes;
  /// Each joint's parent, or -1.
  const int32_t *parents;
  /// The rest pose, bit for bit as it was given.
  const struct bxb_transform *rest_pose;
  /// The joints that are evaluated, each after its parent.
  const uint16_t *evaluated_joints;
  /// The joint of each skinning matrix.
  const uint32_t *skin_joints;
  /// The inverse bind matrix of each skinning matrix.
  const struct bxb_matrix *inverse_binds;
  /// The number of skins that `bxb_skeleton_get_skin` has. Since 1.2.
  size_t skin_count;
  /// The number of scalar tracks that it was given. With none, it takes its clips'. Since 1.2.
  size_t scalar_count;
  /// What each track takes when no blend layer gives it weight. Since 1.2.
  const float *rest_scalars;
  /// The joint through which masks apply to each track, or -1. Since 1.2.
  const int32_t *scalar_joints;
  /// Those of object space, when they were given. Since 1.2.
  struct bxb_axes axes;
  /// Unused. Since 1.2.
  uint32_t reserved;
} bxb_skeleton_info;

/// Describes a skeleton. Since 1.1.
bxb_status bxb_skeleton_get_info(const struct bxb_skeleton *skeleton,
                                 struct bxb_skeleton_info *info);

/// Each joint's name, or null for each when there are none. They live as long as the skeleton.
/// Since 1.1.
bxb_status bxb_skeleton_get_joint_names(const struct bxb_skeleton *skeleton,
                                        const char **names,
                                        size_t capacity);

/// The same for each scalar track, in the order that the clips and the output have them. Since 1.2.
bxb_status bxb_skeleton_get_scalar_names(const struct bxb_skeleton *skeleton,
                                         const char **names,
                                         size_t capacity);

/// One of the skins, whose name and arrays live as long as the skeleton. Past the last,
/// `BXB_ERROR_OUT_OF_RANGE`. Since 1.2.
bxb_status bxb_skeleton_get_skin(const struct bxb_skeleton *skeleton,
                                 size_t index,
                                 struct bxb_skin *skin);

/// The index of the first joint with this name, or `BXB_ERROR_NOT_FOUND`. Since 1.2.
bxb_status bxb_skeleton_find_joint(const struct bxb_skeleton *skeleton,
                                   const char *name,
                                   uint32_t *joint);

/// A layer's mask that is 1 for `joint` and all below it, and 0 for the other joints. Since 1.2.
bxb_status bxb_skeleton_get_mask(const struct bxb_skeleton *skeleton,
                                 size_t joint,
                                 float *mask,
                                 size_t capacity);

/* ---- Root motion: how a clip carries its character ------------------------------------------- */

/// One joint's motion through a clip, split into the character's path and a pose that stays in
/// place, where the rest pose stands. It never changes, and refers to neither the clip nor the
/// skeleton. Since 1.1.
typedef struct bxb_root_motion bxb_root_motion;

/// In the `along` bits: movement along the x axis of object space. Since 1.1.
#define BXB_ALONG_X 1

/// In the `along` bits: movement along y. Since 1.1.
#define BXB_ALONG_Y 2

/// In the `along` bits: movement along z. Since 1.1.
#define BXB_ALONG_Z 4

/// In place of the `along` bits: movement along the two axes that are not up. Since 1.2.
#define BXB_ALONG_GROUND 8

/// One of the `BXB_TURN_` values: which part of a joint's turning belongs to the character.
/// Since 1.1.
typedef uint32_t bxb_turning;

/// None of it. Since 1.1.
#define BXB_TURN_NONE 0

/// Its heading about the x axis of object space, which is up if no axes are stated. Since 1.1.
#define BXB_TURN_X 1

/// The same about y. Since 1.1.
#define BXB_TURN_Y 2

/// The same about z. Since 1.1.
#define BXB_TURN_Z 3

/// All of it. Since 1.1.
#define BXB_TURN_ALL 4

/// Its heading about the up axis: the skeleton's, or else the clip's, or else y. Since 1.2.
#define BXB_TURN_UP 5

/// Which motion is taken out of a clip. The defaults suit a walk. Since 1.1.
typedef struct bxb_root_motion_options {
  /// Set by `bxb_root_motion_options_init`.
  uint32_t size;
  /// `BXB_ALONG_` bits: the movement that is taken. The default is `BXB_ALONG_GROUND`.
  uint32_t along;
  /// The turning that is taken. The default is `BXB_TURN_UP`.
  bxb_turning turning;
  /// A flag that loops a clamped clip whose last sample is the first of the next loop. A wrapped
  /// clip always loops.
  uint32_t repeat;
  /// For the result.
  struct bxb_allocator allocator;
  /// A flag that turns the pose in place so that it starts facing as the rest pose does. By
  /// default it faces as it does in the clip. Since 1.2.
  uint32_t face_forward;
  /// Unused. Since 1.2.
  uint32_t reserved;
} bxb_root_motion_options;

/// Fills in the defaults. `size` is your `sizeof(bxb_root_motion_options)`. Since 1.1.
bxb_status bxb_root_motion_options_init(struct bxb_root_motion_options *options, size_t size);

/// Decodes `joint` and its ancestors at every sample of a plain clip. A wrapped clip that was given
/// its `loop_end` knows how far the joint goes from its last sample to the next loop's first. In any
/// other, that step is taken to be the mean of the two steps beside it. Since 1.1.
bxb_status bxb_root_motion_create(const struct bxb_skeleton *skeleton,
                                  const struct bxb_clip *clip,
                                  size_t joint,
                                  const struct bxb_root_motion_options *options,
                                  struct bxb_root_motion **root_motion,
                                  struct bxb_diagnostic *diagnostic);

/// Frees the root motion. Since 1.1.
bxb_status bxb_root_motion_destroy(struct bxb_root_motion *root_motion);

/// How the character moves from one time to another, through any number of loops, and backward
/// too. It is in the character's space at `start`, so the new world transform is `world * motion`.
/// This does not allocate. Since 1.1.
bxb_status bxb_root_motion_between(const struct bxb_root_motion *root_motion,
                                   double start,
                                   double end,
                                   struct bxb_transform *motion);

/// Where the character stands at `time` in the clip's own space. This times the pose in place is
/// the clip. It does not allocate. Since 1.2.
bxb_status bxb_root_motion_at(const struct bxb_root_motion *root_motion,
                              double time,
                              struct bxb_transform *place);

/* ---- Characters: from layers of clips to skinning matrices ----------------------------------- */

/// One of the `BXB_LAYER_` values: how a layer joins the others. Since 1.1.
typedef uint32_t bxb_layer_mode;

/// Averaged with the other blend layers, in any order, with the weights normalised for each joint.
/// A joint with no weight takes the rest pose. Since 1.1.
#define BXB_LAYER_BLEND 0

/// Then, in the order given: moves the pose toward its own by its weight, as `bxb_pose_blend` does.
/// Since 1.1.
#define BXB_LAYER_OVERRIDE 1

/// In that same order: is put on top of the pose. Its weight scales its angles and its other
/// differences from neutral, also above 1 and below 0. Additive clips and poses go in these layers
/// and no others. Since 1.1.
#define BXB_LAYER_ADDITIVE 2

/// As `BXB_LAYER_OVERRIDE`, but rotations move toward the layer's in object space, so that an aim
/// stays level whatever the joints above it do. It reads those joints too, even where its mask is
/// 0. Since 1.2.
#define BXB_LAYER_OVERRIDE_OBJECT 3

/// One of the `BXB_MATRIX_` values: the order of a skinning matrix's floats. The translation is
/// the last column. Since 1.1.
typedef uint32_t bxb_matrix_layout;

/// Four columns of three, as in `bxb_matrix`. Since 1.1.
#define BXB_MATRIX_COLUMNS_3X4 0

/// Three rows of four. Since 1.1.
#define BXB_MATRIX_ROWS_3X4 1

/// Four columns of four, as in glTF and OpenGL. Since 1.1.
#define BXB_MATRIX_COLUMNS_4X4 2

/// Four rows of four. Since 1.1.
#define BXB_MATRIX_ROWS_4X4 3

/// A clip or a pose, and how much of it each joint takes. Start from zeros, and set the weight.
/// Since 1.1.
typedef struct bxb_layer {
  /// A clip with the skeleton's joints, or null when there is a `pose`.
  const struct bxb_clip *clip;
  /// Optional: the clip's own root motion, which is taken out so that the clip plays in place.
  const struct bxb_root_motion *root_motion;
  /// In place of a clip: one local transform for each joint. Its values are not checked.
  const struct bxb_transform *pose;
  /// Optional: a factor of the weight for each joint, up to 1e18. From -0.01 to 0 counts as 0.
  const float *mask;
  /// In seconds.
  double time;
  /// The time at the last update. `bxb_layers_advance` sets it, and `bxb_root_motion_of_layers`
  /// reads it.
  double previous_time;
  /// Finite. Only an additive layer's may be negative; in another, -0.01 to 0 counts as 0. A
  /// layer with no weight is checked, but not decoded.
  float weight;
  /// How the layer joins the others.
  bxb_layer_mode mode;
  /// What a time between two samples gives.
  bxb_rounding rounding;
  /// Set when `pose` is additive. A clip has its own mode.
  bxb_additive pose_additive;
  /// The skeleton's joint count, or 0 when `pose` is null.
  uint32_t pose_count;
  /// The skeleton's joint count, or 0 when `mask` is null.
  uint32_t mask_count;
} bxb_layer;

/// One character's layers and outputs. Start from zeros: an output that is null is not wanted.
/// Each needs room for all the skeleton's joints, or all of its skin, even for a subset. Since 1.1.
typedef struct bxb_character {
  /// With none, the character takes the rest pose.
  const struct bxb_layer *layers;
  /// The length of `layers`.
  size_t layer_count;
  /// Optional: places the skinning matrices, and nothing else, in the world.
  const struct bxb_matrix *world;
  /// The local pose.
  struct bxb_transform *local;
  /// In transforms.
  size_t local_capacity;
  /// The local pose in your own structs, as `bxb_clip_decode_into` writes them.
  void *local_into;
  /// The size of `local_into`.
  size_t local_into_bytes;
  /// Describes `local_into`. Null is the default layout.
  const struct bxb_pose_layout *local_into_layout;
  /// Object space, composed as matrices, which is `BXB_SCALE_MATRIX`.
  struct bxb_matrix *object_matrices;
  /// In matrices.
  size_t object_matrix_capacity;
  /// Object space, with rotation and scale kept apart, which is `BXB_SCALE_SEPARATE`.
  struct bxb_transform *object_transforms;
  /// In transforms.
  size_t object_transform_capacity;
  /// `world * object * inverse bind` for each of the skin's joints. It is never read, so it may
  /// be a mapped graphics buffer.
  float *skinning;
  /// In floats, of which a matrix has 12 or 16.
  size_t skinning_capacity;
  /// The blended scalar tracks. A mask applies through each track's joint in the skeleton. A
  /// layer that has no tracks takes no part.
  float *scalars;
  /// The skeleton and each clip must have exactly this many scalar tracks, or none.
  uint32_t scalar_count;
  /// The order of each skinning matrix's floats.
  bxb_matrix_layout skinning_layout;
} bxb_character;

/// Evaluates the layers of `count` characters into their outputs. `scratch` is at least the
/// `scratch_bytes` of `bxb_skeleton_get_info`, at any address, and each thread needs its own. This
/// keeps no state and does not allocate. Every character is checked first, so a call that fails
/// writes nothing; the diagnostic's message names the character and the layer. Several characters
/// in one call take less time than each alone, and get the same bits. Since 1.1.
bxb_status bxb_skeleton_evaluate(const struct bxb_skeleton *skeleton,
                                 const struct bxb_character *characters,
                                 size_t count,
                                 void *scratch,
                                 size_t scratch_bytes,
                                 struct bxb_diagnostic *diagnostic);

/// Moves each layer on by `seconds`, which may be negative, and sets its `previous_time`. Blend
/// layers that loop move together, at their weighted speed: from marker to marker where their names
/// agree, and over the whole loop otherwise. One that is out of step is first brought to the
/// heaviest one's phase, also if it has no weight. There may be 32 of them. This does not allocate.
/// Since 1.2.
bxb_status bxb_layers_advance(struct bxb_layer *layers,
                              size_t count,
                              double seconds,
                              struct bxb_diagnostic *diagnostic);

/// How a character moves while each layer goes from its `previous_time` to its `time`, in the form
/// of `bxb_root_motion_between`. The layers' motions are blended and overridden as the joint that
/// carries them is. A layer with no root motion stands still, and additive layers are left out.
/// Since 1.1.
bxb_status bxb_root_motion_of_layers(const struct bxb_layer *layers,
                                     size_t count,
                                     struct bxb_transform *motion,
                                     struct bxb_diagnostic *diagnostic);

/* ---- Correcting a pose: inverse kinematics, and the ways to and from object space ------------ */

/// Where the end of a limb is to go. Since 1.2.
typedef struct bxb_reach_goal {
  /// Set by `bxb_reach_goal_init`.
  uint32_t size;
  /// The end of the limb, such as a wrist or an ankle. It keeps its local transform.
  uint32_t joint;
  /// The elbow or knee: any ancestor of `joint`. The default, -1, is its parent.
  int32_t middle;
  /// The shoulder or hip: any ancestor of `middle`. The default, -1, is its parent.
  int32_t base;
  /// Optional: x, y and z of a point in object space for the middle joint to point at. With none,
  /// the limb turns as little as it can.
  const float *pole;
  /// A point in object space.
  float target[3];
  /// The share of the limb's length, from 0 to 1, over which it falls behind a target that moves
  /// out of reach. That keeps it from snapping straight. With the default, 0, it reaches all that
  /// it can.
  float softness;
  /// The share of the way that the end goes, from 0 to 1. The default is 1.
  float weight;
  /// Unused.
  uint32_t reserved;
} bxb_reach_goal;

/// Fills in the defaults. `size` is your `sizeof(bxb_reach_goal)`. Since 1.2.
bxb_status bxb_reach_goal_init(struct bxb_reach_goal *goal, size_t size);

/// What a joint is to point at. Since 1.2.
typedef struct bxb_aim_goal {
  /// Set by `bxb_aim_goal_init`.
  uint32_t size;
  /// The joint that turns.
  uint32_t joint;
  /// A point in object space.
  float target[3];
  /// The direction that is to point there, in the joint's own space. It must be set, and may have
  /// any length but 0.
  float forward[3];
  /// The share of the turn to make, from 0 to 1. The default is 1.
  float weight;
} bxb_aim_goal;

/// Fills in the defaults. `size` is your `sizeof(bxb_aim_goal)`. Since 1.2.
bxb_status bxb_aim_goal_init(struct bxb_aim_goal *goal, size_t size);

/// Two-bone inverse kinematics. It turns two joints of the `local` pose, so that the end of their
/// limb comes as near to the target as it can. Bones keep their lengths. `count` is the skeleton's
/// joint count. `object` may be null; if you have the pose's current matrices, they save composing
/// the joints above. Joints that are not a chain get `BXB_ERROR_INVALID_PARENTS`, and a NaN gets
/// `BXB_ERROR_NOT_FINITE`. This does not allocate, and nor do the three below. Since 1.2.
bxb_status bxb_skeleton_reach(const struct bxb_skeleton *skeleton,
                              const struct bxb_reach_goal *goal,
                              struct bxb_transform *local,
                              const struct bxb_matrix *object,
                              size_t count,
                              struct bxb_diagnostic *diagnostic);

/// Turns one joint of the `local` pose toward the target, by the least turn. A target at the joint
/// leaves it as it is. The other arguments are those of `bxb_skeleton_reach`. Since 1.2.
bxb_status bxb_skeleton_aim(const struct bxb_skeleton *skeleton,
                            const struct bxb_aim_goal *goal,
                            struct bxb_transform *local,
                            const struct bxb_matrix *object,
                            size_t count,
                            struct bxb_diagnostic *diagnostic);

/// Brings object space up to date for `joint` and all below it, once their `local` transforms have
/// changed. They get the bits of a whole pass. Either form of object space may be null, and each
/// array has the skeleton's joint count. A subset updates only the joints that it evaluates.
/// Since 1.2.
bxb_status bxb_skeleton_update_object(const struct bxb_skeleton *skeleton,
                                      size_t joint,
                                      const struct bxb_transform *local,
                                      struct bxb_matrix *object_matrices,
                                      struct bxb_transform *object_transforms,
                                      size_t count);

/// Turns `object_transforms` into the local pose that gives them, in place, as for a ragdoll.
/// `count` is the skeleton's joint count. A subset converts only the joints that it evaluates. On
/// an axis where a parent's scale is 0, a joint takes the rest pose's translation and scale. A NaN
/// or a zero quaternion gets `BXB_ERROR_NOT_FINITE`. Since 1.2.
bxb_status bxb_skeleton_to_local(const struct bxb_skeleton *skeleton,
                                 struct bxb_transform *object_transforms,
                                 size_t count,
                                 struct bxb_diagnostic *diagnostic);

/* ---- Packs: one file for a character --------------------------------------------------------- */

/// A character's skeleton, stored once, and its named clips. It never changes, so threads may
/// share it. Since 1.1.
typedef struct bxb_pack bxb_pack;

/// Stores a skeleton and `count` clips of its joints, in the order given. `names` must differ, and
/// may be null when the clips store theirs. The clips lose their own names, parents and axes,
/// which the pack holds; compress them with the skeleton's rest pose to leave that out too. The
/// pack has the clips' unit, their axes if the skeleton has none, and the skeleton's allocator. It
/// borrows nothing. Since 1.1.
bxb_status bxb_pack_create(const struct bxb_skeleton *skeleton,
                           const struct bxb_clip *const *clips,
                           const char *const *names,
                           size_t count,
                           struct bxb_pack **pack,
                           struct bxb_diagnostic *diagnostic);

/// Checks a stored pack's skeleton and its list of clips. No clip's own bytes are read until that
/// clip is opened. The options also apply to its skeletons and clips, except that `rest_pose` is
/// not used. Without `copy`, the bytes must stay alive and unchanged until the pack is destroyed.
/// Since 1.1.
bxb_status bxb_pack_open(const void *bytes,
                         size_t byte_count,
                         const struct bxb_open_options *options,
                         struct bxb_pack **pack,
                         struct bxb_diagnostic *diagnostic);

/// Frees a pack. Clips that were opened from it can then only be destroyed. Since 1.1.
bxb_status bxb_pack_destroy(struct bxb_pack *pack);

/// Makes the pack's skeleton, ready to evaluate its clips. It does not refer to the pack, and is
/// destroyed as any other. Since 1.1.
bxb_status bxb_pack_create_skeleton(const struct bxb_pack *pack, struct bxb_skeleton **skeleton);

/// Finds a clip by its name, or gives `BXB_ERROR_NOT_FOUND`, and checks that clip alone. The clip
/// borrows from the pack, which must outlive its use, and is destroyed as any other. Since 1.1.
bxb_status bxb_pack_open_clip(const struct bxb_pack *pack,
                              const char *name,
                              struct bxb_clip **clip,
                              struct bxb_diagnostic *diagnostic);

/// As `bxb_pack_open_clip`, for the clip with this index. Since 1.1.
bxb_status bxb_pack_open_clip_at(const struct bxb_pack *pack,
                                 size_t index,
                                 struct bxb_clip **clip,
                                 struct bxb_diagnostic *diagnostic);

/// Makes a copy of one clip that outlives the pack, and has its names, parents and axes again.
/// Since 1.1.
bxb_status bxb_pack_extract_clip(const struct bxb_pack *pack,
                                 size_t index,
                                 struct bxb_clip **clip,
                                 struct bxb_diagnostic *diagnostic);

/// What a pack holds. Set `size` first. Since 1.1.
typedef struct bxb_pack_info {
  /// Your `sizeof(bxb_pack_info)`.
  uint32_t size;
  /// The version of the stored format.
  uint32_t format_version;
  /// The number of joints in the skeleton and in every clip.
  uint32_t joint_count;
  /// The length of the pack's unit, or 0 when no clip stated it.
  float meters_per_unit;
  /// The number of clips.
  size_t clip_count;
  /// The bytes to store. They live as long as the pack.
  const void *bytes;
  /// The length of `bytes`.
  size_t byte_count;
} bxb_pack_info;

/// Describes a pack. Since 1.1.
bxb_status bxb_pack_get_info(const struct bxb_pack *pack, struct bxb_pack_info *info);

/// The name of the clip with this index. It lives as long as the pack. Since 1.1.
bxb_status bxb_pack_get_clip_name(const struct bxb_pack *pack, size_t index, const char **name);

/* ---- Clip bounds: boxes that hold a character over a span of time ---------------------------- */

/// A clip's object-space boxes over time. It never changes, and does not refer to the clip.
typedef struct bxb_clip_bounds bxb_clip_bounds;

/// How a clip is bounded.
typedef struct bxb_clip_bounds_options {
  /// Set by `bxb_clip_bounds_options_init`.
  uint32_t size;
  /// The number of poses in `additive_base`: 1, or the clip's sample count.
  uint32_t additive_base_pose_count;
  /// What an additive clip plays on. A base with a pose for each sample is taken to be
  /// interpolated and rounded as the clip is.
  const struct bxb_transform *additive_base;
  /// For the bounds and for scratch memory.
  struct bxb_allocator allocator;
  /// Optional: the clip's own root motion, to bound it as it plays in place. The bounds loop if
  /// this does. Since 1.2.
  const struct bxb_root_motion *root_motion;
} bxb_clip_bounds_options;

/// Fills in the defaults. `size` is your `sizeof(bxb_clip_bounds_options)`.
bxb_status bxb_clip_bounds_options_init(struct bxb_clip_bounds_options *options, size_t size);

/// Decodes a whole clip once and bounds it. Each of its `joint_count` joints has a parent, and a
/// radius in object space that its scale does not change. The rest pose, looping and scale
/// composition of the open clip all apply.
bxb_status bxb_clip_bounds_create(const struct bxb_clip *clip,
                                  const int32_t *parents,
                                  const float *radii,
                                  size_t joint_count,
                                  const struct bxb_clip_bounds_options *options,
                                  struct bxb_clip_bounds **bounds,
                                  struct bxb_diagnostic *diagnostic);

/// Frees the bounds.
bxb_status bxb_clip_bounds_destroy(struct bxb_clip_bounds *bounds);

/// A box that holds every joint's sphere at every time from `start` to `end`: between samples,
/// across a loop's seam, on stepped tracks and under every rounding. A blend of two clips is not
/// guaranteed to stay inside their boxes. The times may be infinite, but not NaN or reversed.
/// This takes time logarithmic in the clip's length, and does not allocate.
bxb_status bxb_clip_bounds_over(const struct bxb_clip_bounds *bounds,
                                double start,
                                double end,
                                struct bxb_box *result);

/// The box around `bounds` once `world` has moved it, rounded outward. `result` may be `bounds`.
/// Any finite coordinate is accepted, also past `BXB_MAX_COORDINATE`.
bxb_status bxb_box_transform(const struct bxb_box *bounds,
                             const struct bxb_transform *world,
                             struct bxb_box *result);

/// As `bxb_box_transform`, for a matrix.
bxb_status bxb_box_transform_matrix(const struct bxb_box *bounds,
                                    const struct bxb_matrix *world,
                                    struct bxb_box *result);

#ifdef __cplusplus
}
#endif

#endif
/*
 * Boxbone: reading Biovision, glTF and FBX files.
 *
 * boxbone.h states the rules that every function follows.
 */

#ifndef BOXBONE_IMPORT_H
#define BOXBONE_IMPORT_H


#ifdef __cplusplus
extern "C" {
#endif

/* ---- Imported animations --------------------------------------------------------------------- */

/// A skeleton's local transforms at a fixed rate; sample `i` is at `i / sample_rate` seconds. Set
/// `size` first. The pointers live as long as the `bxb_import`, and an empty array is null.
typedef struct bxb_animation {
  /// Your `sizeof(bxb_animation)`.
  uint32_t size;
  /// 0 when the file animates only scalar tracks.
  uint32_t joint_count;
  /// At least 1.
  uint32_t sample_count;
  /// The number of scalar tracks: morph weights, and then the other numbers that change.
  uint32_t scalar_count;
  /// Samples a second.
  double sample_rate;
  /// The length of one unit of these translations, or 0 for Biovision, which does not state it.
  double meters_per_unit;
  /// A glTF animation's name, an FBX take's, or a Biovision file's stem. It may be empty, but is
  /// never null.
  const char *name;
  /// One for each joint. They may repeat.
  const char *const *joint_names;
  /// Each joint's parent, which comes before it, or -1 for a root.
  const int32_t *parents;
  /// Every joint of sample 0, then of sample 1, and so on. Rotations have unit length.
  const struct bxb_transform *poses;
  /// For each joint, the `BXB_STEP_` bits of the tracks that the file holds from key to key.
  const uint8_t *stepped;
  /// Each joint's transform when nothing animates it.
  const struct bxb_transform *rest_pose;
  /// One for each scalar track, as "node/target" or "node/property".
  const char *const *scalar_names;
  /// Every scalar of sample 0, then of sample 1, and so on.
  const float *scalars;
  /// For each scalar track, 1 when the file holds it from key to key, otherwise 0.
  const uint8_t *stepped_scalars;
  /// Unused. Since 1.1.
  size_t reserved;
  /// The file's skins, in its order. Since 1.1.
  const struct bxb_skin *skins;
  /// A sentence for each thing that was irregular, left out or guessed. Since 1.1.
  const char *const *warnings;
  /// The length of `skins`. Since 1.1.
  uint32_t skin_count;
  /// The length of `warnings`. Since 1.1.
  uint32_t warning_count;
  /// Null, or laid out as `poses` are: the `BXB_STEP_` bits of the tracks that hold this sample
  /// and then jump to the next. Since 1.2.
  const uint8_t *cuts;
  /// Null, or a flag for the same, laid out as `scalars` are. Since 1.2.
  const uint8_t *scalar_cuts;
  /// For each joint, a box in its own space round the vertices that it carries, or a box of
  /// zeros. Null when no joint carries any. Since 1.2.
  const struct bxb_box *mesh_boxes;
  /// For each joint, how far the blend of two samples gets from the file's curves. Null when
  /// that was not measured. Since 1.2.
  const float *sampling_errors;
  /// The rate before it was raised to follow the curves. Since 1.2.
  double starting_rate;
  /// The precision that the rate was chosen for: by default, 0.1 mm in this unit. Give it to
  /// `bxb_compress_options`. Since 1.2.
  float precision;
  /// 3 cm in this unit. Since 1.2.
  float object_shell;
  /// `BXB_PROMISE_ANY_TIME`, unless the rate was named or its measuring was turned off. Since 1.2.
  bxb_promise promise;
  /// The distance that was named in place of ten precisions, or 0. Since 1.2.
  float between;
  /// A flag: these poses are further from the file than the promise allows, because the rate
  /// reached a limit or shear was lost. A warning says where. Since 1.2.
  uint32_t misses_promise;
  /// What it was imported for. Give it to `bxb_compress_options`. Since 1.2.
  bxb_looping looping;
  /// Each scalar track's value when nothing animates it. Since 1.2.
  const float *rest_scalars;
  /// For each scalar track, the joint that it belongs to, or -1. Since 1.2.
  const int32_t *scalar_joints;
  /// For each scalar track, what its precision is a share of: 1 for a morph weight, and for any
  /// other the distance from its least key to its greatest, if that is more. Since 1.2.
  const float *scalar_spans;
  /// The pose at which the next loop starts, when a repeated end was dropped. Otherwise null.
  /// Since 1.2.
  const struct bxb_transform *loop_end;
  /// Those of these poses, unless the file does not say. Since 1.2.
  struct bxb_axes axes;
  /// Unused. Since 1.2.
  uint32_t reserved_2;
} bxb_animation;

/* ---- Importing files, which needs a library built with the `import` feature (the default) ---- */

/// The animations of one Biovision (.bvh), glTF 2.0 (.gltf, .glb, .vrm, .vrma) or FBX file. FBX
/// and meshopt-compressed glTF need a library with the features `fbx` and `meshopt`.
typedef struct bxb_import bxb_import;

/// How a file is read.
typedef struct bxb_import_options {
  /// Set by `bxb_import_options_init`.
  uint32_t size;
  /// A flag that lets a glTF file name buffers outside its own folder. Default 0. Nothing is
  /// ever fetched from a URL.
  uint32_t allow_outside_buffers;
  /// Samples a second. The default, 0, starts from a rate that has a sample on the keys, and
  /// rises until the animation follows the curves between them.
  double sample_rate;
  /// Multiplies every translation before it is rounded to a float. Above zero; default 1.
  double length_scale;
  /// A slower rate is raised to the first multiple of itself that reaches this. Default 0.
  /// Since 1.1.
  double min_sample_rate;
  /// Starts each animation at the sample nearest to this many seconds. Default 0. Since 1.1.
  double trim_start;
  /// Ends it at the sample nearest to this many seconds. The default, 0, keeps the end. Since 1.1.
  double trim_end;
  /// A flag that first moves time 0 to each animation's first key. Default 0. Since 1.1.
  uint32_t trim_to_first_key;
  /// How the clips will be played. `BXB_LOOP_WRAP` makes a seamless loop: it starts at the first
  /// key unless `trim_start` is set, and drops a repeated end. Since 1.1.
  bxb_looping looping;
  /// A flag that drops a last sample which repeats the first, even without `BXB_LOOP_WRAP`.
  /// Since 1.1.
  uint32_t drop_repeated_end;
  /// A flag that gives one animation of one sample, the rest pose, even if the file has no
  /// animation. With `skeleton`, it is that one with what this file adds. Default 0. Since 1.1.
  uint32_t skeleton_only;
  /// Brings every animation to this one's joints, axes, bone lengths and scalar tracks, by name.
  /// They get its rest pose, skins and mesh too. Its samples are not read, and the rest only
  /// during the call. Without `rest_scalars`, each file keeps its own tracks. Default null.
  /// Since 1.1.
  const struct bxb_animation *skeleton;
  /// Unused. Since 1.1.
  size_t reserved;
  /// The precision that the clips will have, in the unit of the result. The default, 0, is
  /// 0.1 mm. Since 1.2.
  double precision;
  /// How far a clip may be from the curves between samples, in the same unit. The default, 0, is
  /// ten precisions, and no bound with a named rate. `INFINITY` is no bound. Since 1.2.
  double between;
  /// Keeps only the joints whose names match one of these patterns, and their ancestors. `*` is
  /// any text, and `?` one character. An animation that is brought to `skeleton` has all of that
  /// one's. Default null. Since 1.2.
  const char *const *keep_joints;
  /// The length of `keep_joints`. Since 1.2.
  size_t keep_joint_count;
  /// A flag for the same with the joints that carry a mesh or a socket. With both, either will do.
  /// Since 1.2.
  uint32_t keep_carrying_joints;
  /// A flag that plays the file's own bone lengths on `skeleton`, even where they differ from
  /// that one's. Default 0. Since 1.2.
  uint32_t keep_bone_lengths;
} bxb_import_options;

/// Fills in the defaults. `size` is your `sizeof(bxb_import_options)`.
bxb_status bxb_import_options_init(struct bxb_import_options *options, size_t size);

/// Reads every animation in a file, telling the format from its contents. On success there is at
/// least one; a file with none gets `BXB_ERROR_NO_ANIMATION`. The diagnostic's message names the
/// file, and the line or the animation and channel.
bxb_status bxb_import_file(const char *path,
                           const struct bxb_import_options *options,
                           struct bxb_import **imported,
                           struct bxb_diagnostic *diagnostic);

/// Like `bxb_import_file`, for a file's contents, which are not needed after the call. A glTF
/// file's external buffers are read from `folder`; when that is null, no file is opened.
bxb_status bxb_import_memory(const void *bytes,
                             size_t byte_count,
                             const char *folder,
                             const struct bxb_import_options *options,
                             struct bxb_import **imported,
                             struct bxb_diagnostic *diagnostic);

/// Frees the handle and everything that its `bxb_animation`s point to.
bxb_status bxb_import_destroy(struct bxb_import *imported);

/* ---- What an import holds -------------------------------------------------------------------- */

/// The number of animations.
bxb_status bxb_import_get_count(const struct bxb_import *imported, size_t *count);

/// One animation, in the order of the file. Past the last, `BXB_ERROR_OUT_OF_RANGE`.
bxb_status bxb_import_get_animation(const struct bxb_import *imported,
                                    size_t index,
                                    struct bxb_animation *animation);

/// Makes a raw clip that points at an imported animation's samples, cuts, mesh and names, and has
/// its promise and axes. `size` is your `sizeof(bxb_raw_clip)`. Set the names to null afterwards to leave
/// them out.
bxb_status bxb_raw_clip_from_animation(const struct bxb_animation *animation,
                                       struct bxb_raw_clip *raw,
                                       size_t size);

/// Makes the options of a skeleton that plays the clips which are imported onto this animation.
/// They point at its rest pose, names, skins and scalar tracks, and have its axes. `size` is your
/// `sizeof(bxb_skeleton_options)`. Since 1.2.
bxb_status bxb_skeleton_options_from_animation(const struct bxb_animation *animation,
                                               struct bxb_skeleton_options *options,
                                               size_t size);

#ifdef __cplusplus
}
#endif

#endif

/*
 * Boxbone: a dynamic AABB tree and skeletal clip compression. MIT licence.
 *
 * These rules hold for every function, and are not repeated below.
 *
 * Statuses. A call that can fail returns a `bxb_status`, which is `BXB_OK` (0) on success. A
 * failed call leaves its object as it was, and leaves its outputs untouched unless it says
 * otherwise. Outputs come last. Calls that take a `bxb_diagnostic` accept null for it.
 *
 * Handles are opaque. Destroying null succeeds. Calls on a `const` handle may run at once from
 * many threads; any other call needs the handle to itself. Ids carry a generation: zero is never
 * an id, and the id of a removed box is an error.
 *
 * Option and report structs start with their size and only grow at the end. Fill options with
 * their `_init` function, passing your own `sizeof`, or pass null for the defaults. Before passing
 * a report, set its `size` to your `sizeof`; no more than that is written. Array elements never
 * change size. Enums are integers, and unknown values are errors. Flags are 0 or 1.
 *
 * Arrays are a pointer and a count, and sometimes a byte stride, where 0 means tightly packed.
 * Null with a count of 0 is fine. Pointers must be aligned for their type; stored bytes may be
 * at any address. Outputs must not overlap inputs unless the call allows it. A buffer that is
 * too small gets `BXB_ERROR_BUFFER_TOO_SMALL`, and the count output gets the size needed. A query
 * may have written part of the buffer, and can be repeated without loss.
 *
 * Memory comes from the allocator that each object was given. Running out is a status, never an
 * abort. Tree queries and clip decoding do not allocate. Only import uses the process's heap
 * regardless, within its documented limits.
 *
 * Callbacks must return normally: no exception or `longjmp` may leave one. Changing or destroying
 * a tree from inside its own callback gets `BXB_ERROR_BUSY`. A bug inside the library gives
 * `BXB_ERROR_INTERNAL`, after which the handle can only be destroyed.
 *
 * The library starts no threads, prints nothing, keeps no global state and never changes the
 * floating-point mode. Every SIMD level gives the same bits. Result order and the encoder's bytes
 * are fixed within one version of the library.
 *
 * Lengths are in your unit, and the defaults assume metres. Times are seconds. Text is UTF-8.
 */

#ifndef BOXBONE_H
#define BOXBONE_H

#include <stddef.h>
#include <stdint.h>

/**
 * The major version of this header. Programs keep working on every later version.
 */
#define BXB_VERSION_MAJOR 1

/**
 * The minor version of this header.
 */
#define BXB_VERSION_MINOR 0

/**
 * The patch version of this header.
 */
#define BXB_VERSION_PATCH 0

/**
 * In a joint's stepped bits: the rotation holds each sample until the next.
 */
#define BXB_STEP_ROTATION 1

/**
 * In a joint's stepped bits: the translation holds each sample until the next.
 */
#define BXB_STEP_TRANSLATION 2

/**
 * In a joint's stepped bits: the scale holds each sample until the next.
 */
#define BXB_STEP_SCALE 4

/**
 * The animations of one Biovision (.bvh) or glTF 2.0 (.gltf, .glb) file.
 */
typedef struct bxb_import bxb_import;

/**
 * `BXB_OK` or one of the `BXB_ERROR_` values. Later versions may add more errors.
 */
typedef int32_t bxb_status;

/**
 * A joint's transform. A point `p` maps to `translation + rotation * (scale * p)`.
 */
typedef struct bxb_transform {
  /**
   * A quaternion in the order x, y, z, w.
   */
  float rotation[4];
  /**
   * In your unit of length.
   */
  float translation[3];
  /**
   * Zero, negative and unequal factors are allowed.
   */
  float scale[3];
} bxb_transform;

/**
 * A skeleton's local transforms at a fixed rate; sample `i` is at `i / sample_rate` seconds. Set
 * `size` first. The pointers live as long as the `bxb_import`, and an empty array is null.
 */
typedef struct bxb_animation {
  /**
   * Your `sizeof(bxb_animation)`.
   */
  uint32_t size;
  /**
   * 0 when the file animates only morph weights.
   */
  uint32_t joint_count;
  /**
   * At least 1.
   */
  uint32_t sample_count;
  /**
   * The number of morph weights.
   */
  uint32_t scalar_count;
  /**
   * Samples a second.
   */
  double sample_rate;
  /**
   * The length of one unit of these translations, or 0 for Biovision, which does not state it.
   */
  double metres_per_unit;
  /**
   * A glTF animation's name, or a Biovision file's stem. It may be empty, but is never null.
   */
  const char *name;
  /**
   * One for each joint. They may repeat.
   */
  const char *const *joint_names;
  /**
   * Each joint's parent, which comes before it, or -1 for a root.
   */
  const int32_t *parents;
  /**
   * Every joint of sample 0, then of sample 1, and so on. Rotations have unit length.
   */
  const struct bxb_transform *poses;
  /**
   * For each joint, the `BXB_STEP_` bits of the tracks that the file holds from key to key.
   */
  const uint8_t *stepped;
  /**
   * Each joint's transform when nothing animates it.
   */
  const struct bxb_transform *rest_pose;
  /**
   * One for each morph weight, as "node/target".
   */
  const char *const *scalar_names;
  /**
   * Every morph weight of sample 0, then of sample 1, and so on.
   */
  const float *scalars;
  /**
   * For each morph weight, 1 when the file holds it from key to key, otherwise 0.
   */
  const uint8_t *stepped_scalars;
} bxb_animation;

/**
 * How a file is read.
 */
typedef struct bxb_import_options {
  /**
   * Set by `bxb_import_options_init`.
   */
  uint32_t size;
  /**
   * A flag that lets a glTF file name buffers outside its own folder. Default 0. Nothing is
   * ever fetched from a URL.
   */
  uint32_t allow_outside_buffers;
  /**
   * Samples a second. The default, 0, is the file's own rate, or 30 for glTF keys without one.
   */
  double sample_rate;
  /**
   * Multiplies every translation before it is rounded to a float. Above zero; default 1.
   */
  double length_scale;
} bxb_import_options;

/**
 * Why and where a call failed. Set `size` first. It is filled in on success too.
 */
typedef struct bxb_diagnostic {
  /**
   * Your `sizeof(bxb_diagnostic)`.
   */
  uint32_t size;
  /**
   * What the call returned.
   */
  bxb_status status;
  /**
   * The joint at fault, or -1.
   */
  int32_t joint;
  /**
   * The scalar track at fault, or -1.
   */
  int32_t scalar;
  /**
   * The sample at fault, or -1.
   */
  int64_t sample;
  /**
   * The line of a text file at fault, counted from 1, or -1.
   */
  int64_t line;
  /**
   * A NUL-terminated sentence for a person, cut to fit. Empty on success.
   */
  char message[512];
} bxb_diagnostic;

/**
 * One of the `BXB_SIMD_` values.
 */
typedef uint32_t bxb_simd;

/**
 * In options: the fastest level that the processor has.
 */
#define BXB_SIMD_AUTO 0

/**
 * Portable code.
 */
#define BXB_SIMD_SCALAR 1

/**
 * x86_64 with SSE4.1.
 */
#define BXB_SIMD_SSE41 2

/**
 * x86_64 with AVX2, BMI1, BMI2 and POPCNT.
 */
#define BXB_SIMD_AVX2 3

/**
 * aarch64.
 */
#define BXB_SIMD_NEON 4

/**
 * Success.
 */
#define BXB_OK 0

/**
 * A required pointer is null, or a pointer is misaligned for its type.
 */
#define BXB_ERROR_NULL_POINTER 1

/**
 * An argument or option has a value that the call does not accept.
 */
#define BXB_ERROR_INVALID_ARGUMENT 2

/**
 * The allocator has no memory left.
 */
#define BXB_ERROR_OUT_OF_MEMORY 3

/**
 * The output buffer is too small.
 */
#define BXB_ERROR_BUFFER_TOO_SMALL 4

/**
 * A struct's size field is not set, or it uses fields that this library lacks.
 */
#define BXB_ERROR_STRUCT_SIZE 5

/**
 * This processor does not have the requested SIMD level.
 */
#define BXB_ERROR_UNSUPPORTED_SIMD 6

/**
 * The input is larger than a documented limit.
 */
#define BXB_ERROR_LIMIT_EXCEEDED 7

/**
 * A tree cannot be changed or destroyed while one of its callbacks runs.
 */
#define BXB_ERROR_BUSY 8

/**
 * Boxbone has a bug; the handle can now only be destroyed.
 */
#define BXB_ERROR_INTERNAL 9

/**
 * A box has a NaN coordinate, or its minimum exceeds its maximum.
 */
#define BXB_ERROR_INVALID_BOX 10

/**
 * A coordinate or an index is outside the allowed range.
 */
#define BXB_ERROR_OUT_OF_RANGE 11

/**
 * The id does not name a box that is in this tree.
 */
#define BXB_ERROR_STALE_ID 12

/**
 * A batch names the same id more than once.
 */
#define BXB_ERROR_DUPLICATE_ID 13

/**
 * The tree's structure is inconsistent.
 */
#define BXB_ERROR_INVALID_TREE 14

/**
 * A value is NaN or infinite.
 */
#define BXB_ERROR_NOT_FINITE 15

/**
 * The parents do not form a hierarchy of the clip's joints.
 */
#define BXB_ERROR_INVALID_PARENTS 16

/**
 * A rotation is a zero quaternion.
 */
#define BXB_ERROR_INVALID_ROTATION 17

/**
 * A precision or shell distance is not a finite number above zero.
 */
#define BXB_ERROR_INVALID_PRECISION 18

/**
 * The stored data is cut off, damaged or of another kind.
 */
#define BXB_ERROR_CORRUPT 19

/**
 * The stored data needs a newer version of Boxbone.
 */
#define BXB_ERROR_NEWER_FORMAT 20

/**
 * The clip needs the rest pose that it was compressed with.
 */
#define BXB_ERROR_REST_POSE 21

/**
 * The progress callback cancelled the call.
 */
#define BXB_ERROR_CANCELLED 22

/**
 * A file could not be read.
 */
#define BXB_ERROR_IO 23

/**
 * The file is malformed.
 */
#define BXB_ERROR_INVALID_FILE 24

/**
 * The file uses a format or feature that is not supported.
 */
#define BXB_ERROR_UNSUPPORTED_FILE 25

/**
 * The file holds no animation.
 */
#define BXB_ERROR_NO_ANIMATION 26

#ifdef __cplusplus
extern "C" {
#endif // __cplusplus

/**
 * The number of animations.
 */
bxb_status bxb_import_count(const struct bxb_import *imported, size_t *count);

/**
 * One animation, in the order of the file. Past the last, `BXB_ERROR_OUT_OF_RANGE`.
 */
bxb_status bxb_import_animation(const struct bxb_import *imported,
                                size_t index,
                                struct bxb_animation *animation);

/**
 * Fills in the defaults. `size` is your `sizeof(bxb_import_options)`.
 */
bxb_status bxb_import_options_init(struct bxb_import_options *options, size_t size);

/**
 * Reads every animation in a file, telling the format from its contents. On success there is at
 * least one; a file with none gets `BXB_ERROR_NO_ANIMATION`. The diagnostic's message names the
 * file, and the line or the animation and channel.
 */
bxb_status bxb_import_file(const char *path,
                           const struct bxb_import_options *options,
                           struct bxb_import **imported,
                           struct bxb_diagnostic *diagnostic);

/**
 * Like `bxb_import_file`, for a file's contents, which are not needed after the call. A glTF
 * file's external buffers are read from `folder`; when that is null, no file is opened.
 */
bxb_status bxb_import_memory(const void *bytes,
                             size_t byte_count,
                             const char *folder,
                             const struct bxb_import_options *options,
                             struct bxb_import **imported,
                             struct bxb_diagnostic *diagnostic);

/**
 * Frees the handle and everything that its `bxb_animation`s point to.
 */
bxb_status bxb_import_destroy(struct bxb_import *imported);

/**
 * The version of the linked library as static text, such as "1.0.0".
 */
const char *bxb_version(void);

/**
 * The level that `BXB_SIMD_AUTO` picks on this processor.
 */
bxb_simd bxb_simd_best(void);

/**
 * 1 when this processor can run `simd`, otherwise 0.
 */
uint32_t bxb_simd_available(bxb_simd simd);

/**
 * Static text: "auto", "scalar", "sse4.1", "avx2", "neon" or "unknown".
 */
const char *bxb_simd_name(bxb_simd simd);

/**
 * A static sentence for any status, never null.
 */
const char *bxb_status_text(bxb_status status);

#ifdef __cplusplus
}  // extern "C"
#endif  // __cplusplus

#endif  /* BOXBONE_H */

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
 * One of the `BXB_SIMD_` values.
 */
typedef uint32_t bxb_simd;

/**
 * `BXB_OK` or one of the `BXB_ERROR_` values. Later versions may add more errors.
 */
typedef int32_t bxb_status;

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

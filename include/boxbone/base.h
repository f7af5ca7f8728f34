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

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
#include "boxbone/base.h"

/* The dynamic AABB tree. */
#include "boxbone/tree.h"

/* Compressing and decoding clips, and blending poses. */
#include "boxbone/clip.h"

/* Skeletons, root motion, layers, inverse kinematics, packs and clip bounds. */
#include "boxbone/character.h"

/* Reading Biovision, glTF and FBX files. */
#include "boxbone/import.h"

#endif

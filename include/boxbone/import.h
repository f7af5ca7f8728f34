/*
 * Boxbone: reading Biovision, glTF and FBX files.
 *
 * boxbone.h states the rules that every function follows.
 */

#ifndef BOXBONE_IMPORT_H
#define BOXBONE_IMPORT_H

#include "character.h"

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

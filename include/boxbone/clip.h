/*
 * Boxbone: compressing and decoding clips, and blending poses.
 *
 * boxbone.h states the rules that every function follows.
 */

#ifndef BOXBONE_CLIP_H
#define BOXBONE_CLIP_H

#include "base.h"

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

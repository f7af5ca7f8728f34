/*
 * Boxbone: skeletons, root motion, layers, inverse kinematics, packs and clip bounds.
 *
 * boxbone.h states the rules that every function follows.
 */

#ifndef BOXBONE_CHARACTER_H
#define BOXBONE_CHARACTER_H

#include "clip.h"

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

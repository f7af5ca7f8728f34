// Every call of the C++ wrapper for skeletons, layers, markers and root motion.
#include <boxbone.hpp>
#include <vector>

#include "../c/check.h"

using namespace boxbone;

static Transform at(float x) { return {{0, 0, 0, 1}, {x, 0, 0}, {1, 1, 1}}; }

static void an_imported_skeleton() {
  static const char file[] =
      R"({"asset": {"version": "2.0"}, "skins": [{"joints": [0]}, {"name": "hat", "joints": [1]}],
          "nodes": [{"children": [1]}, {"name": "face", "mesh": 0}],
          "meshes": [{"primitives": [{"targets": [{}]}]}]})";
  ImportOptions options;
  options.skeleton_only = 1;
  const Import model = Import::from_memory({file, sizeof file - 1}, nullptr, options).value();
  const Skeleton skeleton = to_skeleton(model.animation(0).value()).value();
  const uint32_t both[] = {0, 1};
  const char *track[1];
  CHECK_OK(skeleton.scalar_names(track).code());
  CHECK(!strcmp(track[0], "face/0") && !strcmp(skeleton.skin(1).value().name, "hat"));
  CHECK(skeleton.create_for_skins(both).value().info().value().skin_joint_count == 2);
}

static void layers_in_a_vector_keep_step() {
  const int32_t parents[] = {-1};
  const Transform poses[] = {at(0), at(1), at(2), at(3)}, extra[] = {at(10)};
  const char *name = "step";
  const double time = 1;
  const float half[] = {0.5f};
  RawClip raw = RawClip::from_poses(poses, parents, 1).value();
  raw.marker_names = &name, raw.marker_times = &time, raw.marker_count = 1;
  const Clip stored = Clip::compress(raw).value();
  const Skeleton skeleton = Skeleton::create(parents).value();
  const RootMotion motion = RootMotion::create(skeleton, stored, 0).value();
  const Clip clip = skeleton.unpack_clip(stored).value();
  CHECK(clip.info().value().unpacked_bytes > 0);

  std::vector<Layer> layers = {Layer(clip, 0), Layer(extra, 1, BXB_LAYER_ADDITIVE)};
  layers[0].set_root_motion(motion);
  layers[1].set_mask(half);
  CHECK_OK(layers_advance(layers, 2).code());
  CHECK_NEAR(RootMotion::of_layers(layers).value().translation[0], 2, 1e-3);
  CHECK_NEAR(motion.at(2).value().translation[0], 2, 1e-3);
  Buffer<Marker> met;
  CHECK_OK(clip.markers_between(0, 9, met).code());
  CHECK(met.size() == 1 && !strcmp(met[0].name, "step"));
  CHECK_OK(clip.markers_between(0, 9, met, true).code());
  CHECK(met.size() == 3 && met[2].time == 7);

  Transform local[1];
  std::vector<unsigned char> scratch(skeleton.info().value().scratch_bytes);
  const std::vector<Character> batch = {Character(layers).want_local(local)};
  CHECK_OK(skeleton.evaluate(batch, scratch).code());
  CHECK_NEAR(local[0].translation[0], 5, 1e-3);
}

// Only a type that is laid out as its C struct may stand in for it.
struct Larger : bxb_layer {
  int more;
};
static_assert(!std::is_convertible_v<std::vector<Larger> &, Span<const bxb_layer>>);
static_assert(!std::is_convertible_v<const std::vector<Layer> &, Span<bxb_layer>>);

static void an_arm_reaches() {
  const int32_t parents[] = {-1, 0, 1};
  const char *names[] = {"shoulder", "elbow", "wrist"};
  SkeletonOptions options;
  options.joint_names = names;
  const Skeleton skeleton = Skeleton::create(parents, options).value();
  Transform local[] = {at(0), at(3), at(4)}, transforms[3] = {};
  Matrix object[3] = {};
  float mask[3];
  ReachGoal arm;
  arm.joint = skeleton.find_joint("wrist").value();
  arm.target[1] = 5;
  CHECK_OK(skeleton.mask(1, mask).code());
  CHECK(mask[0] == 0 && mask[2] == 1);
  CHECK_STATUS(skeleton.reach(arm, local, {object, 2}).code(), BXB_ERROR_INVALID_ARGUMENT);
  CHECK_OK(skeleton.reach(arm, local).code());
  CHECK_OK(skeleton.update_object(0, local, object).code());
  AimGoal hand;
  hand.joint = arm.joint;
  hand.forward[0] = 1;
  CHECK_OK(skeleton.aim(hand, local, object).code());
  CHECK_OK(skeleton.update_object(hand.joint, local, object).code());
  CHECK_NEAR(object[2].axes[0][1], -1, 1e-5);
  CHECK_OK(skeleton.update_object(0, local, transforms).code());
  CHECK_NEAR(transforms[2].translation[1], 5, 1e-5);
  CHECK_OK(skeleton.to_local(transforms).code());
  CHECK_NEAR(transforms[2].translation[0], 4, 1e-5);
}

int main() {
  an_imported_skeleton();
  layers_in_a_vector_keep_step();
  an_arm_reaches();
  const int32_t parents[] = {-1, 0};
  const Transform poses[] = {at(0), at(1), at(4), at(1)}, pose[] = {at(8), at(3)};
  const float counts[] = {0, 2}, only_child[] = {0, 1};
  RawClip raw = RawClip::from_poses(poses, parents, 1).value();
  raw.scalar_count = 1;
  raw.scalars = counts;
  const Clip clip = Clip::compress(raw).value();

  const char *given[] = {"root", "tip"}, *names[2];
  SkeletonOptions options;
  options.joint_names = given;
  const Skeleton skeleton = Skeleton::create(parents, options).value();
  const uint32_t root[] = {0};
  const Skeleton subset = skeleton.create_subset(root).value();
  CHECK_OK(subset.joint_names(names).code());
  CHECK(!strcmp(names[1], "tip") && subset.info().value().evaluated_joint_count == 1);

  RootMotionOptions looped;
  looped.repeat = 1;
  const RootMotion motion = RootMotion::create(skeleton, clip, 0, looped).value();
  CHECK_NEAR(motion.between(0, 10).value().translation[0], 40, 1e-2);
  const bxb_layer layers[] = {Layer(clip, 2.5).with_root_motion(motion, 2),
                              Layer(pose, 0.5f, BXB_LAYER_OVERRIDE).with_mask(only_child)};
  CHECK_NEAR(RootMotion::of_layers(layers).value().translation[0], 2, 1e-3);

  std::vector<unsigned char> scratch(skeleton.info().value().scratch_bytes);
  Transform local[2], own[2], transforms[2];
  Matrix matrices[2];
  float skinning[24], scalar[1];
  const PoseLayout layout;
  Character character(layers);
  character.want_local(local).want_local_into(layout, own, sizeof own).want_scalars(scalar);
  character.want_object_matrices(matrices).want_object_transforms(transforms);
  CHECK_OK(
      skeleton.evaluate(character.want_skinning(skinning, BXB_MATRIX_ROWS_3X4), scratch).code());
  for (float x : {local[1].translation[0], own[1].translation[0], transforms[1].translation[0],
                  matrices[1].translation[0], skinning[15]})
    CHECK_NEAR(x, 2, 1e-3);
  CHECK_NEAR(scalar[0], 1, 1e-2);

  const bxb_layer empty_mask[] = {Layer(clip, 0).with_mask({})};
  const std::vector<bxb_character> batch = {character, Character(empty_mask)};
  CHECK_STATUS(skeleton.evaluate(batch, scratch).code(), BXB_ERROR_INVALID_ARGUMENT);
  CHECK_STATUS(Skeleton().evaluate(character, scratch).code(), BXB_ERROR_NULL_POINTER);
}

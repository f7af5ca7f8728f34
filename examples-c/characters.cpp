// Updates a crowd as an engine would. Each character blends a walk, a jog and a run, waves with
// its upper body, breathes through an additive clip, and is carried along by root motion. One call
// then gives everyone's skinning matrices, and a subset of the skeleton finds a hand.
#include <boxbone.hpp>
#include <vector>

#include "common/walker.h"

using boxbone::Transform;
using Pose = std::vector<Transform>;

constexpr int CHARACTERS = 200, FRAMES = 150, FRAME_RATE = 50, SKIN_FLOATS = 12 * WALKER_JOINTS;
constexpr uint32_t HIPS = 0, SPINE = 1, RIGHT_ARM = 11, RIGHT_HAND = 13;
constexpr double EFFORTS[3] = {1, 1.3, 1.6}, METERS_A_STRIDE[3] = {1.4, 2.6, 4.2};

static std::vector<int32_t> walker_parents() {
  std::vector<int32_t> parents;
  for (const walker_joint &joint : WALKER) parents.push_back(joint.parent);
  return parents;
}

static Pose pose_at(double strides, double effort) {
  Pose pose(WALKER_JOINTS);
  walker_pose(strides, effort, pose.data());
  return pose;
}

// A loop of one second, from `make(seconds)`. With a base, it is stored as an additive clip.
template <class Make>
static boxbone::Clip compress_loop(Make make, const Pose &base = {}) {
  Pose poses;
  for (int sample = 0; sample < WALKER_RATE; ++sample) {
    Pose pose = make(double(sample) / WALKER_RATE);
    if (!base.empty()) boxbone::pose_make_additive(pose, base, BXB_ADDITIVE_RELATIVE).expect_ok();
    poses.insert(poses.end(), pose.begin(), pose.end());
  }
  const std::vector<int32_t> parents = walker_parents();
  boxbone::RawClip raw = boxbone::RawClip::from_poses(poses, parents, WALKER_RATE).value();
  if (!base.empty()) {
    raw.additive = BXB_ADDITIVE_RELATIVE;
    raw.additive_base = base.data();
    raw.additive_base_pose_count = 1;
  }
  boxbone::CompressOptions options;
  options.looping = BXB_LOOP_WRAP;
  return boxbone::Clip::compress(raw, options).value();
}

// What all the characters share.
struct Rig {
  boxbone::Skeleton skeleton;
  boxbone::Clip gaits[3], wave, breath;
  boxbone::RootMotion motions[3];
  float upper_body[WALKER_JOINTS] = {};

  Rig() {
    const Pose rest = pose_at(0, 0);
    boxbone::SkeletonOptions options;
    options.rest_pose = rest.data();
    skeleton = boxbone::Skeleton::create(walker_parents(), options).value();

    // The hips twist with each stride, but these gaits go straight, so only movement is taken.
    boxbone::RootMotionOptions straight;
    straight.turning = BXB_TURN_NONE;
    for (int gait = 0; gait < 3; ++gait) {
      gaits[gait] = compress_loop([&](double time) {
        Pose pose = pose_at(time, EFFORTS[gait]);
        pose[HIPS].translation[2] = float(time * METERS_A_STRIDE[gait]);
        return pose;
      });
      motions[gait] = boxbone::RootMotion::create(skeleton, gaits[gait], HIPS, straight).value();
    }
    auto bent = [&](uint32_t joint, int axis, double angle) {
      Pose pose = rest;
      pose[joint].rotation[axis] = float(sin(angle / 2));
      pose[joint].rotation[3] = float(cos(angle / 2));
      return pose;
    };
    wave = compress_loop(
        [&](double time) { return bent(RIGHT_ARM, 2, -2.5 + 0.3 * sin(FULL_TURN * time)); });
    breath = compress_loop(
        [&](double time) { return bent(SPINE, 0, 0.05 * sin(FULL_TURN * time)); }, rest);

    // The mask fades in over three joints, from the spine up.
    for (uint32_t joint = SPINE; joint < WALKER_JOINTS; ++joint) {
      float above = upper_body[WALKER[joint].parent];
      if (joint == SPINE || above > 0) upper_body[joint] = fminf(above + 0.34f, 1);
    }
  }
};

struct Actor {
  float pace = 0;  // 0 walks, 1 jogs and 2 runs.
  double time = 0;
  Transform place = {{0, 0, 0, 1}, {0, 0, 0}, {1, 1, 1}};
  boxbone::Matrix world = {};
  bxb_layer layers[5] = {};
  float skinning[SKIN_FLOATS] = {};

  float share_of(int gait) const { return fmaxf(0, 1 - fabsf(pace - float(gait))); }

  void advance(const Rig &rig, double seconds) {
    const double before = std::exchange(time, time + seconds);
    for (int gait = 0; gait < 3; ++gait)
      layers[gait] = boxbone::Layer(rig.gaits[gait], time, share_of(gait))
                         .with_root_motion(rig.motions[gait], before);
    layers[3] = boxbone::Layer(rig.wave, time, 1, BXB_LAYER_OVERRIDE).with_mask(rig.upper_body);
    layers[4] = boxbone::Layer(rig.breath, time, pace / 2, BXB_LAYER_ADDITIVE);

    // The motion is in the character's own space, which is what a relative additive is.
    const Transform step = boxbone::RootMotion::of_layers(layers).value();
    boxbone::pose_apply_additive({&place, 1}, {&step, 1}, BXB_ADDITIVE_RELATIVE).expect_ok();
    const int32_t no_parent = -1;
    boxbone::pose_to_object_matrices({&place, 1}, {&no_parent, 1}, {&world, 1}).expect_ok();
  }
};

int main() {
  const Rig rig;
  std::vector<unsigned char> scratch(rig.skeleton.info().value().scratch_bytes);
  std::vector<Actor> actors(CHARACTERS);
  std::vector<bxb_character> batch;
  uint64_t seed = 1;
  for (Actor &actor : actors) {
    actor.pace = random_between(&seed, 0, 2);
    actor.time = random_between(&seed, 0, 1);
    batch.push_back(boxbone::Character(actor.layers)
                        .want_skinning(actor.skinning, BXB_MATRIX_ROWS_3X4, &actor.world));
  }

  const double start = processor_seconds();
  for (int frame = 0; frame < FRAMES; ++frame) {
    for (Actor &actor : actors) actor.advance(rig, 1.0 / FRAME_RATE);
    rig.skeleton.evaluate(batch, scratch).expect_ok();
  }
  printf("%d characters take %.2f ms a frame\n", CHARACTERS,
         1e3 * (processor_seconds() - start) / FRAMES);

  // Everyone has gone as far as their blend of gaits goes, and their skin has gone with them.
  for (const Actor &actor : actors) {
    double expected = 0;
    for (int gait = 0; gait < 3; ++gait)
      expected += actor.share_of(gait) * METERS_A_STRIDE[gait] * FRAMES / FRAME_RATE;
    EXPECT(fabs(actor.place.translation[2] - expected) < 0.01);
    EXPECT(fabs(actor.skinning[12 * HIPS + 11] - expected) < 0.01);
  }

  // A socket needs only its joint and that joint's ancestors.
  const boxbone::Skeleton arm = rig.skeleton.create_subset({&RIGHT_HAND, 1}).value();
  std::vector<boxbone::Matrix> object(WALKER_JOINTS);
  arm.evaluate(boxbone::Character(actors[0].layers).want_object_matrices(object), scratch)
      .expect_ok();
  const float height = object[RIGHT_HAND].translation[1];
  printf("the first has gone %.1f m, and waves at a height of %.2f m\n",
         actors[0].place.translation[2], height);
  EXPECT(height > 1.6f);
}

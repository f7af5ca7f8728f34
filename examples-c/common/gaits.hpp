// The clips that characters.cpp plays. They are generated here; a game would open a pack.
#ifndef EXAMPLES_GAITS_HPP
#define EXAMPLES_GAITS_HPP

#include <boxbone.hpp>
#include <vector>

#include "walker.h"

using Pose = std::vector<boxbone::Transform>;

constexpr float ANKLE_HEIGHT = 0.06f;
constexpr const char *ANKLES[2] = {"left foot", "right foot"};
constexpr const char *FOOTSTEPS[2] = {"left", "right"};

struct Gait {
  int samples;    // One stride takes so many,
  double meters;  // and goes this far.
  double stance;  // The share of it for which a foot is on the ground.
  double phase;   // The share after which the left foot lands.
  double effort;
};

// They differ in length, and start on different feet.
constexpr Gait WALK = {66, 1.2, 0.58, 0.1, 1}, RUN = {42, 2.1, 0.33, 0.7, 1.6};

inline Pose pose_at(double strides, double effort) {
  Pose pose(WALKER_JOINTS);
  walker_pose(strides, effort, pose.data());
  return pose;
}

inline boxbone::Skeleton walker_skeleton() {
  std::vector<int32_t> parents;
  std::vector<const char *> names;
  for (const walker_joint &joint : WALKER) {
    parents.push_back(joint.parent);
    names.push_back(joint.name);
  }
  const Pose rest = pose_at(0, 0);
  boxbone::SkeletonOptions options;
  options.rest_pose = rest.data();
  options.joint_names = names.data();
  return boxbone::Skeleton::create(parents, options).value();
}

inline void set_angle(boxbone::Transform &joint, int axis, double angle) {
  for (int part = 0; part < 3; ++part)
    joint.rotation[part] = part == axis ? float(sin(angle / 2)) : 0;
  joint.rotation[3] = float(cos(angle / 2));
}

// The pose after some strides on flat ground. The left foot lands after each whole one.
inline Pose stride_pose(const boxbone::Skeleton &skeleton, const Gait &gait, double strides) {
  Pose pose = pose_at(strides + 0.75, gait.effort);
  pose[0].rotation[2] = float(0.02 * cos(FULL_TURN * strides));  // The hips rock as they twist.
  pose[0].translation[1] = float(0.86 + 0.015 * cos(2 * FULL_TURN * (strides - gait.stance / 2)));
  set_angle(pose[skeleton.find_joint("spine").value()], 0,
            0.4 * (gait.effort - 1) + 0.05 * sin(2 * FULL_TURN * strides));
  for (int side = 0; side < 2; ++side) {
    const double own = strides + 0.5 * side - floor(strides + 0.5 * side);
    const double swing = fmax(0, (own - gait.stance) / (1 - gait.stance));
    const float knee[3] = {side ? -0.1f : 0.1f, 0.5f, 2};
    boxbone::ReachGoal goal;
    goal.joint = skeleton.find_joint(ANKLES[side]).value();
    goal.pole = knee;
    goal.target[0] = knee[0];
    goal.target[1] = float(ANKLE_HEIGHT + 0.12 * gait.effort * sin(FULL_TURN / 2 * swing));
    goal.target[2] = float(gait.meters * (gait.stance / 2 - own + swing * swing * (3 - 2 * swing)));
    skeleton.reach(goal, pose).expect_ok();
  }
  return pose;
}

inline boxbone::RawClip raw_clip(const boxbone::Skeleton &skeleton, const Pose &poses) {
  const boxbone::Span<const int32_t> parents = {skeleton.info().value().parents, WALKER_JOINTS};
  return boxbone::RawClip::from_poses(poses, parents, WALKER_RATE).value();
}

// One stride that loops, with a marker where each foot lands.
inline boxbone::Clip gait_clip(const boxbone::Skeleton &skeleton, const Gait &gait) {
  Pose poses;
  for (int sample = 0; sample < gait.samples; ++sample) {
    const double strides = double(sample) / gait.samples;
    Pose pose = stride_pose(skeleton, gait, strides - gait.phase);
    pose[0].translation[2] = float(strides * gait.meters);
    poses.insert(poses.end(), pose.begin(), pose.end());
  }
  const double seconds = double(gait.samples) / WALKER_RATE;
  const double landings[2] = {gait.phase * seconds, fmod(gait.phase + 0.5, 1) * seconds};
  boxbone::RawClip raw = raw_clip(skeleton, poses);
  raw.marker_names = FOOTSTEPS;
  raw.marker_times = landings;
  raw.marker_count = 2;
  boxbone::CompressOptions options;
  options.looping = BXB_LOOP_WRAP;
  return boxbone::Clip::compress(raw, options).value();
}

// Standing, with the right arm pointing straight ahead.
inline boxbone::Clip pointing_clip(const boxbone::Skeleton &skeleton) {
  Pose pose = pose_at(0, 0);
  set_angle(pose[skeleton.find_joint("right arm").value()], 0, -FULL_TURN / 4);
  return boxbone::Clip::compress(raw_clip(skeleton, pose)).value();
}

#endif

// Plays two looping clips, and fades from the walk to the run over two seconds.
#include <boxbone.hpp>
#include <vector>

#include "common/walker.h"

constexpr double WALK_EFFORT = 1, RUN_EFFORT = 1.6;
constexpr int FRAMES = 100, FRAME_RATE = 50, LEFT_TOES = 18;

static boxbone::Clip compress_stride(double effort) {
  boxbone::CompressOptions options;
  options.looping = BXB_LOOP_WRAP;
  walk *source = walk_create(1, effort);
  boxbone::Result<boxbone::Clip> clip = boxbone::Clip::compress(source->raw, options);
  walk_destroy(source);
  return std::move(clip).value();
}

static boxbone::Vec3 toes_of(const std::vector<boxbone::Transform> &pose) {
  std::vector<int32_t> parents;
  for (const walker_joint &joint : WALKER) parents.push_back(joint.parent);
  std::vector<boxbone::Matrix> joints(pose.size());
  boxbone::pose_to_object_matrices(pose, parents, joints).expect_ok();
  const float *toes = joints[LEFT_TOES].translation;
  return {toes[0], toes[1], toes[2]};
}

int main() {
  const boxbone::Clip walking = compress_stride(WALK_EFFORT), running = compress_stride(RUN_EFFORT);
  std::vector<boxbone::Transform> pose(WALKER_JOINTS), other(WALKER_JOINTS);

  for (int frame = 0; frame <= FRAMES; ++frame) {
    double time = double(frame) / FRAME_RATE;
    float weight = float(frame) / FRAMES;
    walking.decode(time, pose).expect_ok();
    running.decode(time, other).expect_ok();
    boxbone::pose_blend(pose, other, weight).expect_ok();
    boxbone::Vec3 toes = toes_of(pose);
    if (frame % 20 == 0)
      printf("%.1f s: %3.0f%% run, toes at %+.3f m\n", time, 100 * weight, toes[2]);

    // The blend is within 2 mm of the gait that lies between the two.
    walker_pose(time, WALK_EFFORT + weight * (RUN_EFFORT - WALK_EFFORT), other.data());
    boxbone::Vec3 expected = toes_of(other);
    for (size_t axis = 0; axis < 3; ++axis) EXPECT(fabsf(toes[axis] - expected[axis]) < 0.002f);
  }
}

/* A generated skeleton that walks on the spot. It is in metres, with y up, and faces along z. */
#ifndef EXAMPLES_WALKER_H
#define EXAMPLES_WALKER_H

#include "support.h"

enum { WALKER_JOINTS = 23, WALKER_RATE = 60 };

#define FULL_TURN 6.283185307179586

typedef struct walker_joint {
  const char *name;
  int32_t parent;
  float offset[3];
  int axis;    /* It turns about this axis, */
  float angle; /* around this angle in radians, */
  float swing; /* this far to either side, */
  float delay; /* and this share of a stride late. */
} walker_joint;

static const walker_joint WALKER[WALKER_JOINTS] = {
    {"hips", -1, {0, 0.95f, 0}, 1, 0, 0.10f, 0},
    {"spine", 0, {0, 0.12f, 0}, 2, 0, 0.04f, 0.25f},
    {"chest", 1, {0, 0.18f, 0}, 1, 0, 0.18f, 0.5f},
    {"neck", 2, {0, 0.22f, 0}, 0, 0.1f, 0.03f, 0.1f},
    {"head", 3, {0, 0.18f, 0}, 1, 0, 0.08f, 0},
    {"left shoulder", 2, {0.06f, 0.16f, 0}, 1, 0, 0.06f, 0.5f},
    {"left arm", 5, {0.14f, 0, 0}, 0, 0, 0.45f, 0.5f},
    {"left forearm", 6, {0, -0.29f, 0}, 0, -0.4f, 0.25f, 0.55f},
    {"left hand", 7, {0, -0.26f, 0}, 0, 0, 0.15f, 0.65f},
    {"left fingers", 8, {0, -0.10f, 0}, 2, -0.3f, 0, 0},
    {"right shoulder", 2, {-0.06f, 0.16f, 0}, 1, 0, 0.06f, 0.5f},
    {"right arm", 10, {-0.14f, 0, 0}, 0, 0, 0.45f, 0},
    {"right forearm", 11, {0, -0.29f, 0}, 0, -0.4f, 0.25f, 0.05f},
    {"right hand", 12, {0, -0.26f, 0}, 0, 0, 0.15f, 0.15f},
    {"right fingers", 13, {0, -0.10f, 0}, 2, 0.3f, 0, 0},
    {"left thigh", 0, {0.10f, -0.05f, 0}, 0, -0.15f, 0.45f, 0},
    {"left shin", 15, {0, -0.43f, 0}, 0, 0.5f, 0.45f, 0.2f},
    {"left foot", 16, {0, -0.41f, 0}, 0, -0.1f, 0.25f, 0.1f},
    {"left toes", 17, {0, -0.05f, 0.15f}, 0, -0.15f, 0.15f, 0.5f},
    {"right thigh", 0, {-0.10f, -0.05f, 0}, 0, -0.15f, 0.45f, 0.5f},
    {"right shin", 19, {0, -0.43f, 0}, 0, 0.5f, 0.45f, 0.7f},
    {"right foot", 20, {0, -0.41f, 0}, 0, -0.1f, 0.25f, 0.6f},
    {"right toes", 21, {0, -0.05f, 0.15f}, 0, -0.15f, 0.15f, 0},
};

/* The local pose after a number of strides. An `effort` of 1 walks and 1.6 runs. */
static inline void walker_pose(double strides, double effort, bxb_transform *pose) {
  for (int index = 0; index < WALKER_JOINTS; ++index) {
    const walker_joint *joint = &WALKER[index];
    double angle = joint->angle + joint->swing * sin(FULL_TURN * (strides - joint->delay));
    bxb_transform local = {{0, 0, 0, 1}, {0, 0, 0}, {1, 1, 1}};
    local.rotation[joint->axis] = (float)sin(effort * angle / 2);
    local.rotation[3] = (float)cos(effort * angle / 2);
    for (int axis = 0; axis < 3; ++axis) local.translation[axis] = joint->offset[axis];
    pose[index] = local;
  }
  /* The hips rise with each step, which is twice a stride. */
  pose[0].translation[1] += (float)(0.02 * effort * cos(2 * FULL_TURN * strides));
}

/* Samples at one stride a second, so that the clip loops. `raw` points into this struct. */
typedef struct walk {
  bxb_raw_clip raw;
  int32_t parents[WALKER_JOINTS];
  const char *names[WALKER_JOINTS];
  bxb_transform *poses;
} walk;

static inline walk *walk_create(uint32_t seconds, double effort) {
  uint32_t samples = seconds * WALKER_RATE;
  walk *made = (walk *)allocate_zeroed(1, sizeof(walk));
  made->poses = (bxb_transform *)allocate_zeroed(samples * WALKER_JOINTS, sizeof(bxb_transform));
  for (uint32_t sample = 0; sample < samples; ++sample)
    walker_pose((double)sample / WALKER_RATE, effort, made->poses + sample * WALKER_JOINTS);
  for (int joint = 0; joint < WALKER_JOINTS; ++joint) {
    made->parents[joint] = WALKER[joint].parent;
    made->names[joint] = WALKER[joint].name;
  }
  TRY(bxb_raw_clip_init(&made->raw, sizeof made->raw));
  made->raw.joint_count = WALKER_JOINTS;
  made->raw.sample_count = samples;
  made->raw.sample_rate = WALKER_RATE;
  made->raw.poses = made->poses;
  made->raw.parents = made->parents;
  made->raw.joint_names = made->names;
  made->raw.name = "a generated walk";
  return made;
}

static inline void walk_destroy(walk *made) {
  free(made->poses);
  free(made);
}

#endif

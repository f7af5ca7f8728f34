/* Inverse kinematics, masks and object space through the C ABI, with answers worked out by hand. */
#include "counting_allocator.h"

enum { FOOT, HIP, TWIST, KNEE, TAIL, JOINTS };

/* A straight leg that hangs from y = 7, with bones of 3 and 4. */
static const int32_t PARENTS[JOINTS] = {KNEE, -1, HIP, TWIST, -1};
static const char *const NAMES[JOINTS] = {"foot", "hip", "twist", "knee", "tail"};
static const float HEIGHTS[JOINTS] = {-4, 7, -1, -2, 0};

static bxb_transform local[JOINTS];
static bxb_matrix object[JOINTS];

static void stand(void) {
  for (int joint = 0; joint < JOINTS; ++joint) {
    const bxb_transform transform = {{0, 0, 0, 1}, {0, HEIGHTS[joint], 0}, {1, 1, 1}};
    local[joint] = transform;
  }
  CHECK_OK(bxb_pose_to_object_matrices(local, PARENTS, JOINTS, object));
}

static void check_point(const float *point, double x, double y, double z) {
  CHECK_NEAR(point[0], x, 1e-5);
  CHECK_NEAR(point[1], y, 1e-5);
  CHECK_NEAR(point[2], z, 1e-5);
}

static void names_and_masks(const bxb_skeleton *skeleton) {
  const float expected[JOINTS] = {1, 0, 1, 1, 0};
  float mask[JOINTS];
  uint32_t joint = 99;
  CHECK_STATUS(bxb_skeleton_find_joint(skeleton, "toe", &joint), BXB_ERROR_NOT_FOUND);
  CHECK_STATUS(bxb_skeleton_find_joint(skeleton, NULL, &joint), BXB_ERROR_NULL_POINTER);
  CHECK(joint == 99);
  CHECK_OK(bxb_skeleton_find_joint(skeleton, "twist", &joint));
  CHECK_STATUS(bxb_skeleton_get_mask(skeleton, joint, mask, 4), BXB_ERROR_BUFFER_TOO_SMALL);
  CHECK_STATUS(bxb_skeleton_get_mask(skeleton, JOINTS, mask, JOINTS), BXB_ERROR_OUT_OF_RANGE);
  CHECK_OK(bxb_skeleton_get_mask(skeleton, joint, mask, JOINTS));
  CHECK(!memcmp(mask, expected, sizeof mask));
}

static void a_leg_reaches_and_its_foot_aims(const bxb_skeleton *skeleton) {
  const float pole[3] = {0, 5, 10};
  bxb_reach_goal leg;
  bxb_aim_goal foot;
  bxb_transform transforms[JOINTS];
  stand();
  memcpy(transforms, local, sizeof local);
  CHECK_OK(bxb_pose_to_object_transforms(transforms, PARENTS, JOINTS));
  CHECK_OK(bxb_reach_goal_init(&leg, sizeof leg));
  leg.joint = FOOT, leg.base = HIP, leg.pole = pole, leg.target[1] = 2;
  CHECK_OK(bxb_skeleton_reach(skeleton, &leg, local, NULL, JOINTS, NULL));
  CHECK_OK(bxb_skeleton_update_object(skeleton, HIP, local, object, transforms, JOINTS));
  check_point(object[FOOT].translation, 0, 2, 0);
  check_point(transforms[KNEE].translation, 0, 7 - 1.8, 2.4);

  CHECK_OK(bxb_aim_goal_init(&foot, sizeof foot));
  foot.joint = FOOT, foot.forward[2] = 2, foot.target[0] = 3, foot.target[1] = 6;
  CHECK_OK(bxb_skeleton_aim(skeleton, &foot, local, object, JOINTS, NULL));
  CHECK_OK(bxb_skeleton_update_object(skeleton, FOOT, local, object, NULL, JOINTS));
  check_point(object[FOOT].axes[2], 0.6, 0.8, 0);

  CHECK_OK(bxb_skeleton_to_local(skeleton, transforms, JOINTS, NULL));
  for (int joint = 0; joint < JOINTS; ++joint)
    check_point(transforms[joint].translation, 0, HEIGHTS[joint], 0);
}

static void bad_input_writes_nothing(const bxb_skeleton *skeleton) {
  bxb_reach_goal leg;
  bxb_aim_goal foot;
  bxb_diagnostic diagnostic;
  bxb_transform before[JOINTS];
  stand();
  memcpy(before, local, sizeof local);
  diagnostic.size = sizeof diagnostic;
  CHECK_OK(bxb_reach_goal_init(&leg, sizeof leg));
  CHECK_OK(bxb_aim_goal_init(&foot, sizeof foot));
  leg.base = TAIL;
  CHECK_STATUS(bxb_skeleton_reach(skeleton, &leg, local, object, JOINTS, &diagnostic),
               BXB_ERROR_INVALID_PARENTS);
  CHECK(diagnostic.joint == FOOT && strstr(diagnostic.message, "middle joint"));
  leg.base = -2;
  CHECK_STATUS(bxb_skeleton_reach(skeleton, &leg, local, object, JOINTS, NULL),
               BXB_ERROR_INVALID_PARENTS);
  leg.base = -1, leg.target[2] = NAN;
  CHECK_STATUS(bxb_skeleton_reach(skeleton, &leg, local, object, JOINTS, NULL),
               BXB_ERROR_NOT_FINITE);
  CHECK_STATUS(bxb_skeleton_reach(skeleton, NULL, local, object, JOINTS, NULL),
               BXB_ERROR_NULL_POINTER);
  leg.size = 8;
  CHECK_STATUS(bxb_skeleton_reach(skeleton, &leg, local, object, JOINTS, NULL),
               BXB_ERROR_STRUCT_SIZE);
  CHECK_STATUS(bxb_skeleton_aim(skeleton, &foot, local, NULL, JOINTS, NULL),
               BXB_ERROR_INVALID_ARGUMENT);
  CHECK_STATUS(bxb_skeleton_to_local(skeleton, local, JOINTS - 1, NULL),
               BXB_ERROR_INVALID_ARGUMENT);
  CHECK_STATUS(bxb_skeleton_update_object(skeleton, HIP, local, NULL, NULL, JOINTS),
               BXB_ERROR_NULL_POINTER);
  CHECK_STATUS(bxb_skeleton_update_object(skeleton, JOINTS, local, object, NULL, JOINTS),
               BXB_ERROR_OUT_OF_RANGE);
  CHECK(!memcmp(before, local, sizeof local));
}

/* The hip has turned a quarter, and the layer keeps the knee as it stands. */
static void an_override_in_object_space(const bxb_skeleton *skeleton) {
  static unsigned char scratch[1 << 15];
  bxb_transform turned[JOINTS];
  float mask[JOINTS];
  const bxb_layer layers[] = {{.pose = turned, .pose_count = JOINTS, .weight = 1},
                              {.pose = local,
                               .pose_count = JOINTS,
                               .weight = 1,
                               .mask = mask,
                               .mask_count = JOINTS,
                               .mode = BXB_LAYER_OVERRIDE_OBJECT}};
  const bxb_character character = {.layers = layers,
                                   .layer_count = 2,
                                   .object_matrices = object,
                                   .object_matrix_capacity = JOINTS};
  stand();
  memcpy(turned, local, sizeof local);
  turned[HIP].rotation[2] = 1;
  CHECK_OK(bxb_skeleton_get_mask(skeleton, KNEE, mask, JOINTS));
  CHECK_OK(bxb_skeleton_evaluate(skeleton, &character, 1, scratch, sizeof scratch, NULL));
  check_point(object[FOOT].translation, 3, 3, 0);
}

int main(void) {
  FOR_EACH_SIMD(simd) {
    counter counts;
    bxb_skeleton_options options;
    bxb_skeleton *skeleton;
    CHECK_OK(bxb_skeleton_options_init(&options, sizeof options));
    options.joint_names = NAMES, options.simd = simd,
    options.allocator = counting_allocator(&counts);
    CHECK_OK(bxb_skeleton_create(PARENTS, JOINTS, &options, &skeleton, NULL));
    counts.fail_at = counts.calls + 1;
    names_and_masks(skeleton);
    a_leg_reaches_and_its_foot_aims(skeleton);
    bad_input_writes_nothing(skeleton);
    an_override_in_object_space(skeleton);
    CHECK(counts.calls < counts.fail_at);
    CHECK_OK(bxb_skeleton_destroy(skeleton));
  }
  return 0;
}

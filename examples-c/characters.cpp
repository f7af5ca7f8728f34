// Updates a crowd as an engine would. Each character goes from a walk to a run over uneven ground,
// carried by root motion. Markers keep the two gaits in step, and say when to plant a foot. Inverse
// kinematics holds that foot on the ground, and an override in object space keeps an arm level.
//
// Usage: characters [PICTURE.svg]
#include <cstring>

#include "common/gaits.hpp"
#include "common/walk_picture.hpp"

using boxbone::Vec3;

constexpr int CHARACTERS = 40, FRAMES = 210, FRAME_RATE = 60;

static float ground_at(float z) {
  return float(0.14 * sin(1.1 * z - 1) + 0.04 * sin(2.7 * z) + 0.1);
}

// What all the characters share.
struct Rig {
  boxbone::Skeleton skeleton = walker_skeleton();
  // Everyone plays these short loops all the time, so they are worth their memory unpacked.
  boxbone::Clip gaits[2] = {skeleton.unpack_clip(gait_clip(skeleton, WALK)).value(),
                            skeleton.unpack_clip(gait_clip(skeleton, RUN)).value()};
  boxbone::Clip pointing = pointing_clip(skeleton);
  boxbone::RootMotion motions[2];
  uint32_t ankles[2] = {joint(ANKLES[0]), joint(ANKLES[1])};
  uint32_t hips = joint("hips"), arm = joint("right arm"), hand = joint("right hand");
  float arm_mask[WALKER_JOINTS];

  Rig() {
    for (int gait = 0; gait < 2; ++gait)
      motions[gait] = boxbone::RootMotion::create(skeleton, gaits[gait], hips).value();
    skeleton.mask(arm, arm_mask).expect_ok();
  }

  uint32_t joint(const char *name) const { return skeleton.find_joint(name).value(); }
};

struct Foot {
  bool has_landed = false;  // In this frame.
  float grip = 0;           // 1 while it is planted, and falling to 0 as the gait lifts it.
  Vec3 spot = {};           // Where it is planted, in the world.
};

struct Actor {
  float hurry = 0;  // How soon it breaks into a run.
  std::vector<boxbone::Layer> layers;
  boxbone::Transform place = {{0, 0, 0, 1}, {0, 0, 0}, {1, 1, 1}};
  boxbone::Matrix world = {};
  Foot feet[2];
  int footsteps = 0, last_side = -1;
  boxbone::Transform local[WALKER_JOINTS] = {};
  boxbone::Matrix object[WALKER_JOINTS] = {};
  bxb_layer corrected[1] = {};
  float skinning[12 * WALKER_JOINTS] = {};

  // Before evaluation: moves time and the character on, and finds the footsteps.
  void advance(const Rig &rig, float pace, boxbone::Buffer<boxbone::Marker> &met) {
    layers[0].weight = 1 - pace;
    layers[1].weight = pace;
    boxbone::layers_advance(layers, 1.0 / FRAME_RATE).expect_ok();

    // The motion is in the character's own space, which is what a relative additive is.
    const boxbone::Transform step = boxbone::RootMotion::of_layers(layers).value();
    boxbone::pose_apply_additive({&place, 1}, {&step, 1}, BXB_ADDITIVE_RELATIVE).expect_ok();
    update_world();

    // The gaits are in step, so either one's markers will do.
    rig.gaits[0].markers_between(layers[0].previous_time, layers[0].time, met).expect_ok();
    feet[0].has_landed = feet[1].has_landed = false;
    for (const boxbone::Marker &marker : met) {
      const int side = strcmp(marker.name, FOOTSTEPS[1]) == 0;
      EXPECT(side != std::exchange(last_side, side));
      feet[side].has_landed = true;
      ++footsteps;
    }
  }

  // After evaluation: the gaits were made for flat ground, so this puts the feet on the real one.
  void plant_feet(const Rig &rig) {
    Vec3 targets[2];
    for (int side = 0; side < 2; ++side) {
      Foot &foot = feet[side];
      Vec3 &target = targets[side] = in_world(rig.ankles[side]);
      const float lift = object[rig.ankles[side]].translation[1] - ANKLE_HEIGHT;
      if (foot.has_landed) foot.spot = target, foot.grip = 1;
      if (lift > 0.002f && !foot.has_landed) foot.grip = fmaxf(0, foot.grip - 0.2f);
      for (int axis : {0, 2}) target[axis] += foot.grip * (foot.spot[axis] - target[axis]);
      target[1] = ground_at(target[2]) + ANKLE_HEIGHT + lift * (1 - foot.grip);
    }
    // The body sinks to the lower foot, and the other knee bends.
    place.translation[1] = fminf(ground_at(targets[0][2]), ground_at(targets[1][2]));
    update_world();
    for (int side = 0; side < 2; ++side) place_foot(rig, rig.ankles[side], targets[side]);
  }

  void place_foot(const Rig &rig, uint32_t ankle, const Vec3 &target) {
    const float ahead[3] = {object[ankle].translation[0], 0.5f, 2};
    boxbone::ReachGoal leg;
    leg.joint = ankle;
    leg.pole = ahead;
    to_object(target, leg.target);
    rig.skeleton.reach(leg, local, object).expect_ok();
    const int32_t thigh = WALKER[WALKER[ankle].parent].parent;
    rig.skeleton.update_object(thigh, local, object).expect_ok();

    // The sole follows the slope.
    boxbone::AimGoal sole;
    sole.joint = ankle;
    sole.forward[2] = 1;
    const float rise = ground_at(target[2] + 0.15f) - ground_at(target[2]);
    to_object({target[0], target[1] + rise, target[2] + 0.15f}, sole.target);
    rig.skeleton.aim(sole, local, object).expect_ok();
    rig.skeleton.update_object(ankle, local, object).expect_ok();
  }

  void update_world() {
    const int32_t no_parent = -1;
    boxbone::pose_to_object_matrices({&place, 1}, {&no_parent, 1}, {&world, 1}).expect_ok();
  }

  Vec3 in_world(uint32_t joint) const {
    Vec3 point = {world.translation[0], world.translation[1], world.translation[2]};
    for (int axis = 0; axis < 3; ++axis)
      for (int part = 0; part < 3; ++part)
        point[part] += world.axes[axis][part] * object[joint].translation[axis];
    return point;
  }

  // `world` has no scale, so its axes undo it.
  void to_object(const Vec3 &point, float (&result)[3]) const {
    for (int axis = 0; axis < 3; ++axis) {
      result[axis] = 0;
      for (int part = 0; part < 3; ++part)
        result[axis] += world.axes[axis][part] * (point[part] - world.translation[part]);
    }
  }
};

// A planted foot is where it landed, on the ground, and the arm is level however the back leans.
static void check(const Rig &rig, const Actor &actor) {
  for (int side = 0; side < 2; ++side) {
    const Vec3 ankle = actor.in_world(rig.ankles[side]), &spot = actor.feet[side].spot;
    EXPECT(ankle[1] > ground_at(ankle[2]) + ANKLE_HEIGHT - 0.001f);
    if (actor.feet[side].grip < 1) continue;
    EXPECT(fabsf(ankle[0] - spot[0]) + fabsf(ankle[2] - spot[2]) < 0.001f);
    EXPECT(ankle[1] < ground_at(spot[2]) + ANKLE_HEIGHT + 0.001f);
  }
  EXPECT(fabsf(actor.in_world(rig.hand)[1] - actor.in_world(rig.arm)[1]) < 0.001f);
}

static void draw(const Rig &rig, const Actor &actor, WalkPicture &picture) {
  Vec3 joints[WALKER_JOINTS];
  for (uint32_t joint = 0; joint < WALKER_JOINTS; ++joint) joints[joint] = actor.in_world(joint);
  for (int side = 0; side < 2; ++side) {
    picture.trace(side, joints[rig.ankles[side]]);
    if (!actor.feet[side].has_landed) continue;
    picture.footstep(side, FOOTSTEPS[side], joints[rig.ankles[side]]);
    picture.figure(joints, rig.arm_mask);
  }
}

int main(int argc, char **argv) {
  const Rig rig;
  std::vector<unsigned char> scratch(rig.skeleton.info().value().scratch_bytes);
  std::vector<Actor> actors(CHARACTERS);
  std::vector<boxbone::Character> posing, skinning;
  for (int index = 0; index < CHARACTERS; ++index) {
    Actor &actor = actors[index];
    const double time = 0.37 * index;
    actor.hurry = 0.4f + 0.02f * float(index);
    actor.layers = {
        boxbone::Layer(rig.gaits[0], time).with_root_motion(rig.motions[0]),
        boxbone::Layer(rig.gaits[1], time).with_root_motion(rig.motions[1]),
        boxbone::Layer(rig.pointing, 0, 1, BXB_LAYER_OVERRIDE_OBJECT).with_mask(rig.arm_mask)};
    actor.corrected[0] = boxbone::Layer(actor.local);
    posing.emplace_back(actor.layers).want_local(actor.local).want_object_matrices(actor.object);
    skinning.emplace_back(actor.corrected)
        .want_skinning(actor.skinning, BXB_MATRIX_ROWS_3X4, &actor.world);
  }

  WalkPicture picture(ground_at);
  boxbone::Buffer<boxbone::Marker> met;
  double spent = 0;
  for (int frame = 0; frame < FRAMES; ++frame) {
    const double start = processor_seconds();
    const float late = fmaxf(0, float(frame) / FRAME_RATE - 0.5f);
    for (Actor &actor : actors) actor.advance(rig, fminf(1, late * actor.hurry), met);
    rig.skeleton.evaluate(posing, scratch).expect_ok();
    for (Actor &actor : actors) actor.plant_feet(rig);
    rig.skeleton.evaluate(skinning, scratch).expect_ok();
    spent += processor_seconds() - start;
    for (const Actor &actor : actors) check(rig, actor);
    draw(rig, actors[0], picture);
  }
  printf("%d characters take %.2f ms a frame\n", CHARACTERS, 1e3 * spent / FRAMES);
  if (argc > 1) picture.save(argv[1]);

  // Everyone has gone straight, and their skin has gone with them.
  for (const Actor &actor : actors) {
    EXPECT(actor.footsteps >= 7 && actor.place.translation[2] > 6);
    EXPECT(fabsf(actor.place.translation[0]) < 0.01f);
    EXPECT(fabsf(actor.skinning[12 * rig.hips + 11] - actor.place.translation[2]) < 0.01f);
  }

  // A socket needs only its joint and that joint's ancestors.
  const boxbone::Skeleton arm = rig.skeleton.create_subset({&rig.hand, 1}).value();
  boxbone::Matrix object[WALKER_JOINTS];
  arm.evaluate(boxbone::Character(actors[0].layers).want_object_matrices(object), scratch)
      .expect_ok();
  EXPECT(object[rig.hand].translation[1] == actors[0].object[rig.hand].translation[1]);
  printf("the first has gone %.1f m in %d footsteps, and points from a height of %.2f m\n",
         actors[0].place.translation[2], actors[0].footsteps, object[rig.hand].translation[1]);
}

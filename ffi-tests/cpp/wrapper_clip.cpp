// Every call of the wrapper for clips, poses and import, on a motion that is known in closed form.
#include <boxbone.hpp>
#include <string>
#include <vector>

#include "../c/check.h"

using namespace boxbone;

namespace {

constexpr int32_t PARENTS[] = {-1, 0};
constexpr double TOLERANCE = 2e-3;  // Twice the default precision of a scalar track.

Transform at(float x, float y) { return {{0, 0, 0, 1}, {x, y, 0}, {1, 1, 1}}; }

// For four seconds the root's x is the time and a scalar is twice that. The child is 1 above.
struct Slide {
  Slide() {
    for (float time : {0.0f, 1.0f, 2.0f, 3.0f, 4.0f}) {
      poses.insert(poses.end(), {at(time, 0), at(0, 1)});
      weights.push_back(2 * time);
    }
    raw = RawClip::from_poses(poses, PARENTS, 1).value();
    raw.scalars = weights.data();
    raw.scalar_count = 1;
  }
  std::vector<Transform> poses;
  std::vector<float> weights;
  RawClip raw;
};

void every_decoder_gives_the_motion() {
  const Clip clip = Clip::compress(Slide().raw).value();
  Transform pose[2], samples[4];
  clip.decode(1.25, pose).expect_ok();
  CHECK_NEAR(pose[0].translation[0], 1.25, TOLERANCE);
  clip.decode(1.25, pose, BXB_ROUND_CEILING).expect_ok();
  CHECK_NEAR(pose[0].translation[0], 2, TOLERANCE);
  clip.decode_samples(3, 2, samples).expect_ok();
  CHECK_NEAR(samples[2].translation[0], 4, TOLERANCE);
  CHECK_NEAR(clip.decode_joint(2.5, 0, BXB_ROUND_FLOOR).value().translation[0], 2, TOLERANCE);
  CHECK_NEAR(clip.decode_joint(2.5, 1).value().translation[1], 1, TOLERANCE);
  CHECK_STATUS(clip.decode(0, {pose, 1}).code(), BXB_ERROR_BUFFER_TOO_SMALL);

  Vec3 positions[2];
  PoseLayout layout;
  layout.stride = sizeof(Vec3);
  layout.translation_offset = 0;
  layout.rotation_offset = layout.scale_offset = BXB_SKIP;
  clip.decode_into(0.5, layout, positions, sizeof positions).expect_ok();
  CHECK_NEAR(positions[0][0], 0.5, TOLERANCE);

  float weights[2];
  clip.decode_scalars(1.5, weights).expect_ok();
  CHECK_NEAR(weights[0], 3, TOLERANCE);
  clip.decode_scalar_samples(1, 2, weights).expect_ok();
  CHECK_NEAR(weights[1], 4, TOLERANCE);
  CHECK_NEAR(clip.decode_scalar(3.5, 0).value(), 7, TOLERANCE);
}

void options_and_reports_pass_through() {
  Slide slide;
  CompressOptions options;
  CompressReport report;
  options.store_parents = 1;
  options.scalar_precision = 0.25f;
  Clip clip = Clip::compress(slide.raw, options, &report).value();
  CHECK(report.bytes == clip.bytes().value().size() && clip.info().value().duration == 4);

  JointInfo joints[2];
  ScalarInfo scalars[1];
  clip.joint_infos(joints).expect_ok();
  clip.scalar_infos(scalars).expect_ok();
  CHECK(joints[1].parent == 0 && scalars[0].precision == 0.25f);

  std::vector<float> errors(slide.poses.size());
  CHECK(clip.measure_error(slide.raw).value().within_precision);
  slide.poses[3].translation[1] += 0.5f;
  CHECK(!clip.measure_error(slide.raw, errors).value().within_precision);
  CHECK_NEAR(errors[3], 0.5, TOLERANCE);

  Diagnostic diagnostic;
  slide.poses[3].rotation[3] = 0;
  CHECK_STATUS(Clip::compress(slide.raw, options, nullptr, &diagnostic).code(),
               BXB_ERROR_INVALID_ROTATION);
  CHECK(diagnostic.joint == 1 && diagnostic.sample == 1);
  CHECK_STATUS(RawClip::from_poses({slide.poses.data(), 3}, PARENTS, 1).code(),
               BXB_ERROR_INVALID_ARGUMENT);
  CHECK_STATUS(RawClip::from_poses(slide.poses, {}, 1).code(), BXB_ERROR_INVALID_ARGUMENT);
}

void progress_ends_at_one_and_can_cancel() {
  Slide slide;
  double last = 0;
  CHECK(Clip::compress_with_progress(slide.raw, CompressOptions(), [&](double done) {
          last = done;
        }).ok());
  CHECK(last == 1);
  auto cancel = [](double) { return false; };
  CHECK_STATUS(Clip::compress_with_progress(slide.raw, CompressOptions(), cancel).code(),
               BXB_ERROR_CANCELLED);
}

void a_copy_outlives_its_bytes_and_a_borrower_shares_them() {
  Clip original = Clip::compress(Slide().raw).value();
  Bytes bytes = original.bytes().value();
  CHECK(Clip::open_borrowed(bytes).value().bytes().value().data() == bytes.data());
  std::string file(bytes.begin(), bytes.end());
  Clip copy = Clip::open_copy(file).value();
  file.assign(file.size(), 0);
  CHECK_NEAR(copy.decode_joint(3, 0).value().translation[0], 3, TOLERANCE);
  CHECK_STATUS(Clip::open_copy(file).code(), BXB_ERROR_CORRUPT);
}

void poses_blend_add_and_compose() {
  Transform pose[] = {at(0, 0), at(0, 1)};
  const Transform other[] = {at(4, 0), at(0, 5)};
  Matrix matrices[2];
  pose_blend(pose, other, 0.25f).expect_ok();
  CHECK(pose[0].translation[0] == 1 && pose[1].translation[1] == 2);
  pose_make_additive(pose, other, BXB_ADDITIVE_MULTIPLIED_SCALE).expect_ok();
  CHECK(pose[0].translation[0] == -3);
  pose_apply_additive(pose, other, BXB_ADDITIVE_MULTIPLIED_SCALE).expect_ok();
  pose_to_object_matrices(pose, PARENTS, matrices).expect_ok();
  pose_to_object_transforms(pose, PARENTS).expect_ok();
  CHECK(matrices[1].translation[0] == 1 && pose[1].translation[0] == 1);

  Span<Transform> half(pose, 1);
  for (Status status :
       {pose_blend(half, other, 0), pose_make_additive(half, other, BXB_ADDITIVE_RELATIVE),
        pose_apply_additive(half, other, BXB_ADDITIVE_RELATIVE),
        pose_to_object_matrices(half, PARENTS, matrices), pose_to_object_transforms(half, PARENTS)})
    CHECK_STATUS(status.code(), BXB_ERROR_INVALID_ARGUMENT);
  CHECK_STATUS(pose_to_object_matrices(pose, PARENTS, {matrices, 1}).code(),
               BXB_ERROR_BUFFER_TOO_SMALL);
}

void bounds_hold_a_span_and_move_with_the_character() {
  const Clip clip = Clip::compress(Slide().raw).value();
  const float radii[] = {0.25f, 0.5f};
  const ClipBounds bounds = ClipBounds::create(clip, PARENTS, radii).value();
  Box box = bounds.over(1, 2).value();
  CHECK(box.min[0] < 0.501f && box.max[0] > 2.499f && box.max[0] < 4);
  CHECK_NEAR(box.max[1], 1.5, 0.01);

  const Matrix doubled = {{{2, 0, 0}, {0, 2, 0}, {0, 0, 2}}, {0, 0, 0}};
  CHECK_NEAR(box_transform(box, at(0, 10)).value().max[1], 11.5, 0.01);
  CHECK_NEAR(box_transform_matrix(box, doubled).value().max[1], 3, 0.02);

  Diagnostic diagnostic;
  CHECK_STATUS(bounds.over(2, 1).code(), BXB_ERROR_INVALID_ARGUMENT);
  CHECK_STATUS(
      ClipBounds::create(clip, PARENTS, {radii, 1}, ClipBoundsOptions(), &diagnostic).code(),
      BXB_ERROR_INVALID_ARGUMENT);
  CHECK(diagnostic.status == BXB_ERROR_INVALID_ARGUMENT && strstr(diagnostic.message, "radii"));
}

void an_imported_file_compresses() {
  const std::string text =
      "HIERARCHY\nROOT hips\n{\nOFFSET 0 0 0\nCHANNELS 3 Xposition Yposition Zposition\n"
      "End Site\n{\nOFFSET 0 1 0\n}\n}\nMOTION\nFrames: 2\nFrame Time: 1\n0 0 0\n6 0 0\n";
  ImportOptions options;
  options.length_scale = 0.5;
  Import file = Import::from_memory(text, nullptr, options).value();
  CHECK(file.count().value() == 1);
  CHECK_STATUS(file.animation(1).code(), BXB_ERROR_OUT_OF_RANGE);
  Clip clip = Clip::compress(RawClip::from_animation(file.animation(0).value()).value()).value();
  CHECK_NEAR(clip.decode_joint(1, 0).value().translation[0], 3, TOLERANCE);

  Import longer = Import::from_memory(text + "9 0 0\n").value();
  Animation irregular = longer.animation(0).value();
  CHECK(warnings(irregular).size() == 1 && skins(irregular).size() == 0);
  for (const char *warning : warnings(irregular)) CHECK(strstr(warning, "the file has 3"));

  Diagnostic diagnostic;
  CHECK_STATUS(Import::from_file("missing.bvh", options, &diagnostic).code(), BXB_ERROR_IO);
  CHECK(strstr(diagnostic.message, "missing.bvh"));
}

}  // namespace

int main() {
  every_decoder_gives_the_motion();
  options_and_reports_pass_through();
  progress_ends_at_one_and_can_cancel();
  a_copy_outlives_its_bytes_and_a_borrower_shares_them();
  poses_blend_add_and_compose();
  bounds_hold_a_span_and_move_with_the_character();
  an_imported_file_compresses();
}

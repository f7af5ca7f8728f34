// Every call of the wrapper for packs, on clips of the high effort.
#include <boxbone.hpp>
#include <string>
#include <vector>

#include "../c/check.h"

using namespace boxbone;

namespace {

constexpr int32_t PARENTS[] = {-1};

Clip slide(float distance) {
  const Transform poses[] = {{{0, 0, 0, 1}, {0, 0, 0}, {1, 1, 1}},
                             {{0, 0, 0, 1}, {distance, 0, 0}, {1, 1, 1}}};
  CompressOptions options;
  options.effort = BXB_EFFORT_HIGH;
  return Clip::compress(RawClip::from_poses(poses, PARENTS, 1).value(), options).value();
}

float end_of(const Clip &clip) { return clip.decode_joint(1, 0).value().translation[0]; }

std::vector<unsigned char> stored_pack() {
  const Skeleton skeleton = Skeleton::create(PARENTS).value();
  const Clip walk = slide(1), run = slide(3);
  const bxb_clip *clips[] = {walk.get(), run.get()};
  const char *names[] = {"walk", "run"};
  CHECK_STATUS(Pack::create(skeleton, clips, {names, 1}).code(), BXB_ERROR_INVALID_ARGUMENT);
  Diagnostic why;
  CHECK(!Pack::create(skeleton, clips, {}, &why).ok() && strstr(why.message, "name is empty"));
  const Pack pack = Pack::create(skeleton, clips, names).value();
  const Bytes bytes = pack.bytes().value();
  return {bytes.begin(), bytes.end()};
}

}  // namespace

int main() {
  const std::vector<unsigned char> stored = stored_pack();
  const Pack pack = Pack::open_borrowed(stored).value();
  CHECK(pack.info().value().bytes == stored.data() && pack.info().value().clip_count == 2);
  CHECK(pack.clip_name(1).value() == std::string("run"));
  CHECK_STATUS(pack.open_clip("swim").code(), BXB_ERROR_NOT_FOUND);
  CHECK_NEAR(end_of(Pack::open_copy(stored_pack()).value().extract_clip(1).value()), 3, 1e-4);

  const Skeleton skeleton = pack.create_skeleton().value();
  const Clip walk = pack.open_clip("walk").value(), run = pack.open_clip_at(1).value();
  const bxb_layer layers[] = {Layer(walk, 1), Layer(run, 1)};
  std::vector<unsigned char> scratch(skeleton.info().value().scratch_bytes);
  Transform pose[1];
  skeleton.evaluate(Character(layers).want_local(pose), scratch).expect_ok();
  CHECK_NEAR(pose[0].translation[0], 2, 1e-4);
  CHECK_STATUS(Pack().info().code(), BXB_ERROR_NULL_POINTER);
  return 0;
}

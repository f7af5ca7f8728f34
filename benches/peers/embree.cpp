#include "embree.hpp"

#include <embree4/rtcore.h>

#include <algorithm>
#include <cmath>

namespace {

// Holds what each test of a box would otherwise work out again.
struct Context : RTCRayQueryContext {
  const Segment *ray;
  float rate[3];
};

void bound(const RTCBoundsFunctionArguments *call) {
  const auto &[min, max] = static_cast<const bxb_box *>(call->geometryUserPtr)[call->primID];
  *call->bounds_o = {min[0], min[1], min[2], 0, max[0], max[1], max[2], 0};
}

void intersect(const RTCIntersectFunctionNArguments *call) {
  const auto &[min, max] = static_cast<const bxb_box *>(call->geometryUserPtr)[call->primID];
  const Context &context = *static_cast<const Context *>(call->context);
  RTCRayHit &result = *reinterpret_cast<RTCRayHit *>(call->rayhit);
  float enter = 0, leave = result.ray.tfar;
  for (int axis = 0; axis < 3; ++axis) {
    const float low = (min[axis] - context.ray->origin[axis]) * context.rate[axis];
    const float high = (max[axis] - context.ray->origin[axis]) * context.rate[axis];
    enter = std::max(enter, std::min(low, high));
    leave = std::min(leave, std::max(low, high));
  }
  if (enter <= leave) result.ray.tfar = enter, result.hit.primID = call->primID;
}

}  // namespace

struct EmbreeScene::Handles {
  RTCDevice device = rtcNewDevice("threads=1");
  RTCScene scene = rtcNewScene(device);
};

EmbreeScene::EmbreeScene(const std::vector<bxb_box> &boxes) : handles(new Handles) {
  RTCGeometry geometry = rtcNewGeometry(handles->device, RTC_GEOMETRY_TYPE_USER);
  rtcSetGeometryUserPrimitiveCount(geometry, unsigned(boxes.size()));
  rtcSetGeometryUserData(geometry, const_cast<bxb_box *>(boxes.data()));
  rtcSetGeometryBoundsFunction(geometry, bound, nullptr);
  rtcSetGeometryIntersectFunction(geometry, intersect);
  rtcCommitGeometry(geometry);
  rtcAttachGeometry(handles->scene, geometry);
  rtcReleaseGeometry(geometry);
  rtcCommitScene(handles->scene);
}

EmbreeScene::~EmbreeScene() {
  rtcReleaseScene(handles->scene);
  rtcReleaseDevice(handles->device);
}

float EmbreeScene::cast(const Segment &ray) const {
  const auto &[from, along] = ray;
  Context context;
  rtcInitRayQueryContext(&context);
  context.ray = &ray;
  for (int axis = 0; axis < 3; ++axis) context.rate[axis] = 1 / along[axis];
  RTCIntersectArguments arguments;
  rtcInitIntersectArguments(&arguments);
  arguments.context = &context;
  RTCRayHit result;
  result.ray = {from[0], from[1], from[2], 0, along[0], along[1], along[2], 0, 1, ~0u, 0, 0};
  result.hit.geomID = result.hit.primID = RTC_INVALID_GEOMETRY_ID;
  rtcIntersect1(handles->scene, &result, &arguments);
  return result.hit.primID == RTC_INVALID_GEOMETRY_ID ? INFINITY : result.ray.tfar;
}

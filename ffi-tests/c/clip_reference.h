/* The arithmetic of poses in double precision, written apart from the library's. */
#ifndef CLIP_REFERENCE_H
#define CLIP_REFERENCE_H

#include "check.h"

#define PI 3.14159265358979323846

typedef struct vector {
  double at[3];
} vector;

typedef struct quaternion {
  double x, y, z, w;
} quaternion;

typedef struct exact_transform {
  quaternion rotation;
  vector translation, scale;
} exact_transform;

static inline vector vector_of(double x, double y, double z) {
  vector result = {{x, y, z}};
  return result;
}

/* a + b * factor */
static inline vector add_scaled(vector a, vector b, double factor) {
  for (int axis = 0; axis < 3; ++axis) a.at[axis] += b.at[axis] * factor;
  return a;
}

static inline vector by_axis(vector a, vector b) {
  return vector_of(a.at[0] * b.at[0], a.at[1] * b.at[1], a.at[2] * b.at[2]);
}

static inline double distance(vector a, vector b) {
  vector d = add_scaled(a, b, -1);
  return sqrt(d.at[0] * d.at[0] + d.at[1] * d.at[1] + d.at[2] * d.at[2]);
}

/* Unlike fmax, this keeps a NaN, so that no check passes on one. */
static inline double larger(double a, double b) { return a > b || isnan(a) ? a : b; }

static inline double dot(quaternion a, quaternion b) {
  return a.x * b.x + a.y * b.y + a.z * b.z + a.w * b.w;
}

static inline quaternion unit(quaternion q) {
  double length = sqrt(dot(q, q));
  quaternion result = {q.x / length, q.y / length, q.z / length, q.w / length};
  return result;
}

static inline quaternion product(quaternion a, quaternion b) {
  quaternion result = {
      a.w * b.x + a.x * b.w + a.y * b.z - a.z * b.y, a.w * b.y - a.x * b.z + a.y * b.w + a.z * b.x,
      a.w * b.z + a.x * b.y - a.y * b.x + a.z * b.w, a.w * b.w - a.x * b.x - a.y * b.y - a.z * b.z};
  return result;
}

static inline quaternion turn(double x, double y, double z, double angle) {
  double factor = sin(angle / 2) / sqrt(x * x + y * y + z * z);
  quaternion result = {x * factor, y * factor, z * factor, cos(angle / 2)};
  return result;
}

static inline vector rotate(quaternion q, vector v) {
  quaternion point = {v.at[0], v.at[1], v.at[2], 0}, inverse = {-q.x, -q.y, -q.z, q.w};
  point = product(product(q, point), inverse);
  return vector_of(point.x, point.y, point.z);
}

static inline exact_transform exact(const bxb_transform *t) {
  quaternion rotation = {t->rotation[0], t->rotation[1], t->rotation[2], t->rotation[3]};
  exact_transform result = {unit(rotation),
                            {{t->translation[0], t->translation[1], t->translation[2]}},
                            {{t->scale[0], t->scale[1], t->scale[2]}}};
  return result;
}

static inline bxb_transform transform_of(quaternion q, vector t, vector s) {
  bxb_transform result = {{(float)q.x, (float)q.y, (float)q.z, (float)q.w},
                          {(float)t.at[0], (float)t.at[1], (float)t.at[2]},
                          {(float)s.at[0], (float)s.at[1], (float)s.at[2]}};
  return result;
}

static inline vector apply(const exact_transform *t, vector point) {
  return add_scaled(t->translation, rotate(t->rotation, by_axis(t->scale, point)), 1);
}

static inline exact_transform blended(exact_transform a, exact_transform b, double weight) {
  quaternion p = a.rotation, q = b.rotation;
  double keep = 1 - weight, take = dot(p, q) < 0 ? -weight : weight;
  quaternion sum = {keep * p.x + take * q.x, keep * p.y + take * q.y, keep * p.z + take * q.z,
                    keep * p.w + take * q.w};
  a.rotation = unit(sum);
  a.translation = add_scaled(a.translation, add_scaled(b.translation, a.translation, -1), weight);
  a.scale = add_scaled(a.scale, add_scaled(b.scale, a.scale, -1), weight);
  return a;
}

/* As `blended`, turning at a steady rate. */
static inline exact_transform played(exact_transform a, exact_transform b, double weight) {
  const double angle = acos(fmin(fabs(dot(a.rotation, b.rotation)), 1));
  const double keep = sin((1 - weight) * angle), take = sin(weight * angle);
  exact_transform result = blended(a, b, weight);
  if (angle > 0) result.rotation = blended(a, b, take / (keep + take)).rotation;
  return result;
}

static inline exact_transform on_top_of(exact_transform base, exact_transform additive,
                                        bxb_additive mode) {
  exact_transform result;
  if (mode == BXB_ADDITIVE_ONE_PLUS_SCALE)
    additive.scale = add_scaled(additive.scale, vector_of(1, 1, 1), 1);
  result.rotation = product(base.rotation, additive.rotation);
  result.translation = mode == BXB_ADDITIVE_RELATIVE
                           ? apply(&base, additive.translation)
                           : add_scaled(base.translation, additive.translation, 1);
  result.scale = by_axis(base.scale, additive.scale);
  return result;
}

/* Where a point in a joint's own space is in object space. */
static inline vector object_point(const exact_transform *pose, const int32_t *parents,
                                  bxb_scale_composition composition, int32_t joint, vector point) {
  exact_transform total = pose[joint];
  if (composition == BXB_SCALE_MATRIX) {
    for (; joint >= 0; joint = parents[joint]) point = apply(&pose[joint], point);
    return point;
  }
  /* Kept apart, the composition is not associative, so it must start at the root. */
  int32_t chain[64], depth = 0;
  for (; joint >= 0; joint = parents[joint]) {
    CHECK(depth < 64);
    chain[depth++] = joint;
  }
  for (total = pose[chain[--depth]]; depth > 0;)
    total = on_top_of(total, pose[chain[--depth]], BXB_ADDITIVE_RELATIVE);
  return apply(&total, point);
}

/* How far apart two poses put the three points on a joint's axes. */
static inline double shell_error(const exact_transform *a, const exact_transform *b,
                                 const int32_t *parents, bxb_scale_composition composition,
                                 int32_t joint, double shell_distance) {
  double error = 0;
  for (int axis = 0; axis < 3; ++axis) {
    vector point = vector_of(0, 0, 0);
    point.at[axis] = shell_distance;
    error = larger(error, distance(object_point(a, parents, composition, joint, point),
                                   object_point(b, parents, composition, joint, point)));
  }
  return error;
}

/* The largest difference of translation, of scale, or of rotation as a chord of the unit sphere. */
static inline double difference(exact_transform a, exact_transform b) {
  double result = larger(distance(a.translation, b.translation), distance(a.scale, b.scale));
  for (int axis = 0; axis < 3; ++axis) {
    vector point = vector_of(axis == 0, axis == 1, axis == 2);
    result = larger(result, distance(rotate(a.rotation, point), rotate(b.rotation, point)));
  }
  return result;
}

#endif

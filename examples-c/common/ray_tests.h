/* Rays against boxes and the parts of capsules. The `enter_` functions give t, or infinity. */
#ifndef EXAMPLES_RAY_TESTS_H
#define EXAMPLES_RAY_TESTS_H

#include <boxbone.h>
#include <math.h>

/* In double precision, since the squares of far distances cancel. */
typedef struct vector {
  double x, y, z;
} vector;

static inline vector between(const float from[3], const float to[3]) {
  vector difference = {(double)to[0] - from[0], (double)to[1] - from[1], (double)to[2] - from[2]};
  return difference;
}

static inline double dot(vector a, vector b) { return a.x * b.x + a.y * b.y + a.z * b.z; }

/* The smaller root of a t^2 + 2 b t + c, unless it is behind the ray. */
static inline double entry_root(double a, double b, double c) {
  double discriminant = b * b - a * c;
  if (a <= 0 || discriminant < 0) return INFINITY;
  double t = (-b - sqrt(discriminant)) / a;
  return t >= 0 ? t : INFINITY;
}

static inline vector direction_of(const bxb_ray *ray) {
  vector direction = {ray->direction[0], ray->direction[1], ray->direction[2]};
  return direction;
}

static inline double enter_sphere(const bxb_ray *ray, const float center[3], double radius) {
  vector offset = between(center, ray->origin), direction = direction_of(ray);
  return entry_root(dot(direction, direction), dot(offset, direction),
                    dot(offset, offset) - radius * radius);
}

static inline double enter_tube(const bxb_ray *ray, const float start[3], const float end[3],
                                double radius) {
  vector axis = between(start, end), offset = between(start, ray->origin);
  vector direction = direction_of(ray);
  double length_squared = dot(axis, axis), along = dot(axis, offset), rate = dot(axis, direction);
  double t = entry_root(length_squared * dot(direction, direction) - rate * rate,
                        length_squared * dot(offset, direction) - along * rate,
                        length_squared * (dot(offset, offset) - radius * radius) - along * along);
  double reached = along + t * rate;
  return reached >= 0 && reached <= length_squared ? t : INFINITY;
}

/* A bit each for a point more than `radius` left of, right of, above and below a ray whose
 * direction has length 1. The ray misses a capsule whose ends share a bit. */
static inline unsigned sides_cleared(const bxb_ray *ray, const float point[3], double radius) {
  vector ahead = direction_of(ray), offset = between(ray->origin, point);
  vector left = {ahead.z, 0, -ahead.x};
  vector up = {-ahead.x * ahead.y, ahead.x * ahead.x + ahead.z * ahead.z, -ahead.z * ahead.y};
  double across = dot(left, offset), height = dot(up, offset);
  return (unsigned)((across > radius) | (across < -radius) << 1 | (height > radius) << 2 |
                    (height < -radius) << 3);
}

/* A capsule without the sphere at `start`, which belongs to the bone before. */
static inline double enter_bone(const bxb_ray *ray, const float start[3], const float end[3],
                                double radius) {
  double ball = enter_sphere(ray, end, radius), tube = enter_tube(ray, start, end, radius);
  return ball < tube ? ball : tube;
}

/* Undoes a rotation about the y axis. */
static inline vector turn_back(vector v, const float rotation[4]) {
  double sine = 2.0 * rotation[1] * rotation[3], cosine = 1 - 2.0 * rotation[1] * rotation[1];
  vector turned = {cosine * v.x - sine * v.z, v.y, sine * v.x + cosine * v.z};
  return turned;
}

static inline int meets_box(vector origin, vector direction, double max_t, const bxb_box *box) {
  double from[3] = {origin.x, origin.y, origin.z};
  double rate[3] = {direction.x, direction.y, direction.z};
  double enter = 0, leave = max_t;
  for (int axis = 0; axis < 3; ++axis) {
    if (rate[axis] == 0) {
      if (from[axis] < box->min[axis] || from[axis] > box->max[axis]) return 0;
      continue;
    }
    double a = (box->min[axis] - from[axis]) / rate[axis];
    double b = (box->max[axis] - from[axis]) / rate[axis];
    double first = a < b ? a : b, last = a < b ? b : a;
    if (first > enter) enter = first;
    if (last < leave) leave = last;
  }
  return enter <= leave;
}

#endif

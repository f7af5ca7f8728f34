// Part of boxbone.hpp: boxes that hold a character over a span of time.
#ifndef BOXBONE_CLIP_BOUNDS_HPP
#define BOXBONE_CLIP_BOUNDS_HPP

#include "clip.hpp"

namespace boxbone {

using ClipBoundsOptions = detail::Defaults<bxb_clip_bounds_options, bxb_clip_bounds_options_init>;

/// Owns a `bxb_clip_bounds`, which does not refer to its clip.
class ClipBounds : public detail::Owner<bxb_clip_bounds, bxb_clip_bounds_destroy> {
 public:
  using Owner::Owner;

  static Result<ClipBounds> create(const Clip &clip, Span<const int32_t> parents,
                                   Span<const float> radii,
                                   const bxb_clip_bounds_options &options = ClipBoundsOptions(),
                                   bxb_diagnostic *diagnostic = nullptr) noexcept {
    return make<ClipBounds>([&](bxb_clip_bounds **bounds) {
      if (radii.size() != parents.size()) return refuse_lengths(diagnostic);
      return bxb_clip_bounds_create(clip.get(), parents.data(), radii.data(), parents.size(),
                                    &options, bounds, diagnostic);
    });
  }

  Result<Box> over(double start, double end) const noexcept {
    return detail::fetch<Box>(bxb_clip_bounds_over, get(), start, end);
  }

 private:
  static bxb_status refuse_lengths(bxb_diagnostic *diagnostic) noexcept {
    if (diagnostic && diagnostic->size >= sizeof *diagnostic)
      *diagnostic = {diagnostic->size,
                     BXB_ERROR_INVALID_ARGUMENT,
                     -1,
                     -1,
                     -1,
                     -1,
                     "there must be as many radii as parents"};
    return BXB_ERROR_INVALID_ARGUMENT;
  }
};

inline Result<Box> box_transform(const Box &box, const Transform &world) noexcept {
  return detail::fetch<Box>(bxb_box_transform, &box, &world);
}

inline Result<Box> box_transform_matrix(const Box &box, const Matrix &world) noexcept {
  return detail::fetch<Box>(bxb_box_transform_matrix, &box, &world);
}

}  // namespace boxbone

#endif

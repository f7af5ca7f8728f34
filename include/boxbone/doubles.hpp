// Part of boxbone.hpp: boxes and paths in double precision, rounded so that no hit is lost.
#ifndef BOXBONE_DOUBLES_HPP
#define BOXBONE_DOUBLES_HPP

#include "arrays.hpp"

namespace boxbone {

using DoubleBox = bxb_double_box;
using DoubleSweep = bxb_double_sweep;

/// `boxes` is the output, and needs room for each of `given`.
inline Status boxes_from_doubles(Strided<DoubleBox> given, Span<Box> boxes) noexcept {
  if (boxes.size() < given.size()) return BXB_ERROR_BUFFER_TOO_SMALL;
  return bxb_boxes_from_doubles(given.first(), given.size(), given.stride(), boxes.data());
}
inline Result<Box> box_from_doubles(const DoubleBox &given) noexcept {
  return detail::fetch<Box>(bxb_boxes_from_doubles, &given, size_t{1}, size_t{0});
}

/// `sweeps` is the output, and needs room for each of `given`.
inline Status sweeps_from_doubles(Strided<DoubleSweep> given, Span<bxb_sweep> sweeps) noexcept {
  if (sweeps.size() < given.size()) return BXB_ERROR_BUFFER_TOO_SMALL;
  return bxb_sweeps_from_doubles(given.first(), given.size(), given.stride(), sweeps.data());
}
inline Result<bxb_sweep> sweep_from_doubles(const DoubleSweep &given) noexcept {
  return detail::fetch<bxb_sweep>(bxb_sweeps_from_doubles, &given, size_t{1}, size_t{0});
}

}  // namespace boxbone

#endif

// Part of boxbone.hpp: compressed clips, and arithmetic on poses.
#ifndef BOXBONE_CLIP_HPP
#define BOXBONE_CLIP_HPP

#include "arrays.hpp"
#include "callback.hpp"
#include "owner.hpp"

namespace boxbone {

using Transform = bxb_transform;
using Matrix = bxb_matrix;
using JointInfo = bxb_joint_info;
using Marker = bxb_marker;
using ScalarInfo = bxb_scalar_info;
using ClipInfo = detail::Sized<bxb_clip_info>;
using CompressReport = detail::Sized<bxb_compress_report>;
using MeasureReport = detail::Sized<bxb_measure_report>;
using CompressOptions = detail::Defaults<bxb_compress_options, bxb_compress_options_init>;
using OpenOptions = detail::Defaults<bxb_open_options, bxb_open_options_init>;
using PoseLayout = detail::Defaults<bxb_pose_layout, bxb_pose_layout_init>;

/// A `bxb_raw_clip`, empty at first. It points at your arrays, which must outlive its use.
struct RawClip : detail::Defaults<bxb_raw_clip, bxb_raw_clip_init> {
  /// Takes the counts from the arrays: `samples` must be a whole number of poses.
  static Result<RawClip> from_poses(Span<const Transform> samples, Span<const int32_t> hierarchy,
                                    double rate) noexcept {
    RawClip raw;
    size_t joints = hierarchy.size();
    if (joints == 0 || samples.size() % joints != 0) return {BXB_ERROR_INVALID_ARGUMENT, raw};
    if (joints > UINT32_MAX || samples.size() / joints > UINT32_MAX)
      return {BXB_ERROR_LIMIT_EXCEEDED, raw};
    raw.joint_count = static_cast<uint32_t>(joints);
    raw.sample_count = static_cast<uint32_t>(samples.size() / joints);
    raw.sample_rate = rate;
    raw.poses = samples.data();
    raw.parents = hierarchy.data();
    return {BXB_OK, raw};
  }
  static Result<RawClip> from_animation(const bxb_animation &animation) noexcept {
    RawClip raw;
    Status status = bxb_raw_clip_from_animation(&animation, &raw, sizeof(bxb_raw_clip));
    return {status, raw};
  }
};

/// Owns a `bxb_clip`.
class Clip : public detail::Owner<bxb_clip, bxb_clip_destroy> {
 public:
  using Owner::Owner;

  // Making and storing

  static Result<Clip> compress(const bxb_raw_clip &raw,
                               const bxb_compress_options &options = CompressOptions(),
                               bxb_compress_report *report = nullptr,
                               bxb_diagnostic *diagnostic = nullptr) noexcept {
    return make<Clip>([&](bxb_clip **clip) {
      return bxb_clip_compress(&raw, &options, clip, report, diagnostic);
    });
  }
  /// `on_progress(double done)` replaces the options' callback. It returns nothing, or false to
  /// cancel.
  template <class Function>
  static Result<Clip> compress_with_progress(const bxb_raw_clip &raw, bxb_compress_options options,
                                             Function &&on_progress,
                                             bxb_compress_report *report = nullptr,
                                             bxb_diagnostic *diagnostic = nullptr) {
    detail::Callback<std::remove_reference_t<Function>> callback(on_progress);
    options.progress = &decltype(callback)::on_progress;
    options.progress_context = &callback;
    Result<Clip> clip = compress(raw, options, report, diagnostic);
    callback.rethrow();
    return clip;
  }
  /// Opens a copy of the bytes and the rest pose, whatever `options.copy` says.
  static Result<Clip> open_copy(Bytes stored, const bxb_open_options &options = OpenOptions(),
                                bxb_diagnostic *diagnostic = nullptr) noexcept {
    return open_as(true, stored, options, diagnostic);
  }
  /// Opens the bytes in place. They and the rest pose must outlive the clip, unchanged.
  static Result<Clip> open_borrowed(Bytes stored, const bxb_open_options &options = OpenOptions(),
                                    bxb_diagnostic *diagnostic = nullptr) noexcept {
    return open_as(false, stored, options, diagnostic);
  }
  /// A temporary container would be gone before the first decode.
  template <class Range, class... Rest,
            class = std::enable_if_t<!std::is_trivially_destructible_v<Range>>>
  static Result<Clip> open_borrowed(Range &&, Rest &&...) = delete;
  /// The bytes to store, which live as long as the clip.
  Result<Bytes> bytes() const noexcept {
    const void *first = nullptr;
    size_t size = 0;
    Status status = bxb_clip_get_bytes(get(), &first, &size);
    return {status, {first, size}};
  }

  // Decoding

  Status decode(double time, Span<Transform> pose,
                bxb_rounding rounding = BXB_ROUND_INTERPOLATE) const noexcept {
    return bxb_clip_decode(get(), time, rounding, pose.data(), pose.size());
  }
  Status decode_samples(size_t first, size_t count, Span<Transform> poses) const noexcept {
    return bxb_clip_decode_samples(get(), first, count, poses.data(), poses.size());
  }
  Result<Transform> decode_joint(double time, size_t joint,
                                 bxb_rounding rounding = BXB_ROUND_INTERPOLATE) const noexcept {
    return detail::fetch<Transform>(bxb_clip_decode_joint, get(), time, rounding, joint);
  }
  Status decode_into(double time, const bxb_pose_layout &layout, void *output, size_t byte_count,
                     bxb_rounding rounding = BXB_ROUND_INTERPOLATE) const noexcept {
    return bxb_clip_decode_into(get(), time, rounding, &layout, output, byte_count);
  }
  Status decode_scalars(double time, Span<float> values,
                        bxb_rounding rounding = BXB_ROUND_INTERPOLATE) const noexcept {
    return bxb_clip_decode_scalars(get(), time, rounding, values.data(), values.size());
  }
  Status decode_scalar_samples(size_t first, size_t count, Span<float> values) const noexcept {
    return bxb_clip_decode_scalar_samples(get(), first, count, values.data(), values.size());
  }
  Result<float> decode_scalar(double time, size_t scalar,
                              bxb_rounding rounding = BXB_ROUND_INTERPOLATE) const noexcept {
    return detail::fetch<float>(bxb_clip_decode_scalar, get(), time, rounding, scalar);
  }

  Status markers_between(double start, double end, Buffer<Marker> &met,
                         bool repeat = false) const noexcept {
    return detail::Filler::fill(met, [&](Marker *markers, size_t capacity, size_t *count) {
      return bxb_clip_markers_between(get(), start, end, repeat, markers, capacity, 0, count);
    });
  }

  // Inspection

  Result<ClipInfo> info() const noexcept {
    return detail::fetch<ClipInfo>(bxb_clip_get_info, get());
  }
  Status joint_infos(Span<JointInfo> found) const noexcept {
    return bxb_clip_get_joint_infos(get(), found.data(), found.size());
  }
  Status scalar_infos(Span<ScalarInfo> found) const noexcept {
    return bxb_clip_get_scalar_infos(get(), found.data(), found.size());
  }
  Result<MeasureReport> measure_error(const bxb_raw_clip &source, Span<float> errors = {},
                                      bxb_diagnostic *diagnostic = nullptr) const noexcept {
    MeasureReport report;
    Status status = bxb_clip_measure_error(get(), &source, detail::or_null(errors), errors.size(),
                                           &report, diagnostic);
    return {status, report};
  }

 private:
  static Result<Clip> open_as(bool copy, Bytes stored, bxb_open_options options,
                              bxb_diagnostic *diagnostic) noexcept {
    options.copy = copy;
    return make<Clip>([&](bxb_clip **clip) {
      return bxb_clip_open(stored.data(), stored.size(), &options, clip, diagnostic);
    });
  }
};

inline Status pose_blend(Span<Transform> pose, Span<const Transform> other, float weight) noexcept {
  if (other.size() != pose.size()) return BXB_ERROR_INVALID_ARGUMENT;
  return bxb_pose_blend(pose.data(), other.data(), pose.size(), weight);
}

inline Status pose_apply_additive(Span<Transform> pose, Span<const Transform> additive,
                                  bxb_additive mode) noexcept {
  if (additive.size() != pose.size()) return BXB_ERROR_INVALID_ARGUMENT;
  return bxb_pose_apply_additive(pose.data(), additive.data(), pose.size(), mode);
}

inline Status pose_make_additive(Span<Transform> pose, Span<const Transform> base,
                                 bxb_additive mode) noexcept {
  if (base.size() != pose.size()) return BXB_ERROR_INVALID_ARGUMENT;
  return bxb_pose_make_additive(pose.data(), base.data(), pose.size(), mode);
}

inline Status pose_to_object_matrices(Span<const Transform> local, Span<const int32_t> parents,
                                      Span<Matrix> object) noexcept {
  if (parents.size() != local.size()) return BXB_ERROR_INVALID_ARGUMENT;
  if (object.size() < local.size()) return BXB_ERROR_BUFFER_TOO_SMALL;
  return bxb_pose_to_object_matrices(local.data(), parents.data(), local.size(), object.data());
}

inline Status pose_to_object_transforms(Span<Transform> pose,
                                        Span<const int32_t> parents) noexcept {
  if (parents.size() != pose.size()) return BXB_ERROR_INVALID_ARGUMENT;
  return bxb_pose_to_object_transforms(pose.data(), parents.data(), pose.size());
}

}  // namespace boxbone

#endif

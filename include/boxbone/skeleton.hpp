// Part of boxbone.hpp: skeletons and root motion.
#ifndef BOXBONE_SKELETON_HPP
#define BOXBONE_SKELETON_HPP

#include "clip.hpp"

namespace boxbone {

using Axes = bxb_axes;
using Skin = bxb_skin;
using SkeletonInfo = detail::Sized<bxb_skeleton_info>;
using SkeletonOptions = detail::Defaults<bxb_skeleton_options, bxb_skeleton_options_init>;
using ReachGoal = detail::Defaults<bxb_reach_goal, bxb_reach_goal_init>;
using AimGoal = detail::Defaults<bxb_aim_goal, bxb_aim_goal_init>;
using RootMotionOptions = detail::Defaults<bxb_root_motion_options, bxb_root_motion_options_init>;

/// Owns a `bxb_skeleton`.
class Skeleton : public detail::Owner<bxb_skeleton, bxb_skeleton_destroy> {
 public:
  using Owner::Owner;

  static Result<Skeleton> create(Span<const int32_t> parents,
                                 const bxb_skeleton_options &options = SkeletonOptions(),
                                 bxb_diagnostic *diagnostic = nullptr) noexcept {
    return make<Skeleton>([&](bxb_skeleton **skeleton) {
      return bxb_skeleton_create(parents.data(), parents.size(), &options, skeleton, diagnostic);
    });
  }
  Result<Skeleton> create_subset(Span<const uint32_t> joints) const noexcept {
    return make<Skeleton>([&](bxb_skeleton **subset) {
      return bxb_skeleton_create_subset(get(), joints.data(), joints.size(), subset);
    });
  }
  Result<Skeleton> create_for_skins(Span<const uint32_t> skins) const noexcept {
    return make<Skeleton>([&](bxb_skeleton **made) {
      return bxb_skeleton_create_for_skins(get(), skins.data(), skins.size(), made);
    });
  }
  Result<Clip> unpack_clip(const Clip &clip, bxb_diagnostic *diagnostic = nullptr) const noexcept {
    return make<Clip, bxb_clip>([&](bxb_clip **unpacked) {
      return bxb_skeleton_unpack_clip(get(), clip.get(), unpacked, diagnostic);
    });
  }

  Result<SkeletonInfo> info() const noexcept {
    return detail::fetch<SkeletonInfo>(bxb_skeleton_get_info, get());
  }
  Status joint_names(Span<const char *> names) const noexcept {
    return bxb_skeleton_get_joint_names(get(), names.data(), names.size());
  }
  Status scalar_names(Span<const char *> names) const noexcept {
    return bxb_skeleton_get_scalar_names(get(), names.data(), names.size());
  }
  Result<Skin> skin(size_t index) const noexcept {
    return detail::fetch<Skin>(bxb_skeleton_get_skin, get(), index);
  }
  Result<uint32_t> find_joint(const char *name) const noexcept {
    return detail::fetch<uint32_t>(bxb_skeleton_find_joint, get(), name);
  }
  Status mask(size_t joint, Span<float> factors) const noexcept {
    return bxb_skeleton_get_mask(get(), joint, factors.data(), factors.size());
  }

  Status evaluate(Span<const bxb_character> characters, Span<unsigned char> scratch,
                  bxb_diagnostic *diagnostic = nullptr) const noexcept {
    return bxb_skeleton_evaluate(get(), characters.data(), characters.size(), scratch.data(),
                                 scratch.size(), diagnostic);
  }
  Status evaluate(const bxb_character &character, Span<unsigned char> scratch,
                  bxb_diagnostic *diagnostic = nullptr) const noexcept {
    return evaluate(Span<const bxb_character>(&character, 1), scratch, diagnostic);
  }

  Status reach(const bxb_reach_goal &goal, Span<Transform> local, Span<const Matrix> object = {},
               bxb_diagnostic *diagnostic = nullptr) const noexcept {
    return bxb_skeleton_reach(get(), &goal, local.data(), detail::or_null(object),
                              count_of(local, object), diagnostic);
  }
  Status aim(const bxb_aim_goal &goal, Span<Transform> local, Span<const Matrix> object = {},
             bxb_diagnostic *diagnostic = nullptr) const noexcept {
    return bxb_skeleton_aim(get(), &goal, local.data(), detail::or_null(object),
                            count_of(local, object), diagnostic);
  }
  Status update_object(size_t joint, Span<const Transform> local,
                       Span<Matrix> object) const noexcept {
    if (object.size() != local.size()) return BXB_ERROR_INVALID_ARGUMENT;
    return bxb_skeleton_update_object(get(), joint, local.data(), object.data(), nullptr,
                                      local.size());
  }
  Status update_object(size_t joint, Span<const Transform> local,
                       Span<Transform> object) const noexcept {
    if (object.size() != local.size()) return BXB_ERROR_INVALID_ARGUMENT;
    return bxb_skeleton_update_object(get(), joint, local.data(), nullptr, object.data(),
                                      local.size());
  }
  Status to_local(Span<Transform> pose, bxb_diagnostic *diagnostic = nullptr) const noexcept {
    return bxb_skeleton_to_local(get(), pose.data(), pose.size(), diagnostic);
  }

 private:
  /// If the two disagree, a count that the library refuses, and then describes in the diagnostic.
  static size_t count_of(Span<Transform> local, Span<const Matrix> object) noexcept {
    return detail::absent_or_of_size(object.size(), local.size()) ? local.size() : 0;
  }
};

/// Owns a `bxb_root_motion`, which refers to neither its clip nor its skeleton.
class RootMotion : public detail::Owner<bxb_root_motion, bxb_root_motion_destroy> {
 public:
  using Owner::Owner;

  static Result<RootMotion> create(const Skeleton &skeleton, const Clip &clip, size_t joint,
                                   const bxb_root_motion_options &options = RootMotionOptions(),
                                   bxb_diagnostic *diagnostic = nullptr) noexcept {
    return make<RootMotion>([&](bxb_root_motion **motion) {
      return bxb_root_motion_create(skeleton.get(), clip.get(), joint, &options, motion,
                                    diagnostic);
    });
  }

  Result<Transform> between(double start, double end) const noexcept {
    return detail::fetch<Transform>(bxb_root_motion_between, get(), start, end);
  }
  Result<Transform> at(double time) const noexcept {
    return detail::fetch<Transform>(bxb_root_motion_at, get(), time);
  }
  static Result<Transform> of_layers(Span<const bxb_layer> layers,
                                     bxb_diagnostic *diagnostic = nullptr) noexcept {
    Transform motion{};
    Status status = bxb_root_motion_of_layers(layers.data(), layers.size(), &motion, diagnostic);
    return {status, motion};
  }
};

}  // namespace boxbone

#endif

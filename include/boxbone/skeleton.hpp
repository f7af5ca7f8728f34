// Part of boxbone.hpp: skeletons, root motion, and evaluating whole characters.
#ifndef BOXBONE_SKELETON_HPP
#define BOXBONE_SKELETON_HPP

#include "clip.hpp"

namespace boxbone {

using Axes = bxb_axes;
using Skin = bxb_skin;
using SkeletonInfo = detail::Sized<bxb_skeleton_info>;
using SkeletonOptions = detail::Defaults<bxb_skeleton_options, bxb_skeleton_options_init>;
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

  Status evaluate(Span<const bxb_character> characters, Span<unsigned char> scratch,
                  bxb_diagnostic *diagnostic = nullptr) const noexcept {
    return bxb_skeleton_evaluate(get(), characters.data(), characters.size(), scratch.data(),
                                 scratch.size(), diagnostic);
  }
  Status evaluate(const bxb_character &character, Span<unsigned char> scratch,
                  bxb_diagnostic *diagnostic = nullptr) const noexcept {
    return evaluate(Span<const bxb_character>(&character, 1), scratch, diagnostic);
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
  static Result<Transform> of_layers(Span<const bxb_layer> layers,
                                     bxb_diagnostic *diagnostic = nullptr) noexcept {
    Transform motion{};
    Status status = bxb_root_motion_of_layers(layers.data(), layers.size(), &motion, diagnostic);
    return {status, motion};
  }
};

/// A `bxb_layer`, so that an array of those can be filled with these. It points at what it is
/// given, which must outlive its use.
struct Layer : bxb_layer {
  Layer(const Clip &source, double seconds, float share = 1,
        bxb_layer_mode how = BXB_LAYER_BLEND) noexcept
      : bxb_layer() {
    clip = source.get();
    time = previous_time = seconds;
    weight = share;
    mode = how;
  }
  explicit Layer(Span<const Transform> source, float share = 1,
                 bxb_layer_mode how = BXB_LAYER_BLEND) noexcept
      : bxb_layer() {
    pose = source.data();
    pose_count = count_of(source.size());
    weight = share;
    mode = how;
  }

  Layer with_mask(Span<const float> factors) const noexcept {
    // C takes null for no mask, but an empty one has the wrong length.
    static constexpr float nothing = 0;
    Layer layer = *this;
    layer.mask = factors.empty() ? &nothing : factors.data();
    layer.mask_count = count_of(factors.size());
    return layer;
  }
  /// In place, having been at `previous` at the last update.
  Layer with_root_motion(const RootMotion &motion, double previous) const noexcept {
    Layer layer = *this;
    layer.root_motion = motion.get();
    layer.previous_time = previous;
    return layer;
  }

 private:
  /// Any length past the most joints is as wrong as another.
  static uint32_t count_of(size_t size) noexcept {
    return size > BXB_MAX_JOINTS ? BXB_MAX_JOINTS + 1 : static_cast<uint32_t>(size);
  }
};

/// A `bxb_character` with no outputs yet. It points at what it is given, as a `Layer` does.
struct Character : bxb_character {
  explicit Character(Span<const bxb_layer> stack) noexcept : bxb_character() {
    layers = stack.data();
    layer_count = stack.size();
  }

  Character &want_local(Span<Transform> pose) noexcept {
    local = pose.data();
    local_capacity = pose.size();
    return *this;
  }
  Character &want_local_into(const bxb_pose_layout &layout, void *output,
                             size_t byte_count) noexcept {
    local_into_layout = &layout;
    local_into = output;
    local_into_bytes = byte_count;
    return *this;
  }
  Character &want_object_matrices(Span<Matrix> matrices) noexcept {
    object_matrices = matrices.data();
    object_matrix_capacity = matrices.size();
    return *this;
  }
  Character &want_object_transforms(Span<Transform> transforms) noexcept {
    object_transforms = transforms.data();
    object_transform_capacity = transforms.size();
    return *this;
  }
  Character &want_skinning(Span<float> floats, bxb_matrix_layout layout,
                           const Matrix *place = nullptr) noexcept {
    skinning = floats.data();
    skinning_capacity = floats.size();
    skinning_layout = layout;
    world = place;
    return *this;
  }
  Character &want_scalars(Span<float> values) noexcept {
    scalars = values.data();
    scalar_count = values.size() > BXB_MAX_SCALARS ? BXB_MAX_SCALARS + 1
                                                   : static_cast<uint32_t>(values.size());
    return *this;
  }
};

}  // namespace boxbone

#endif

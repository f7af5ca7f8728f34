// Part of boxbone.hpp: layers, and the characters that they make up.
#ifndef BOXBONE_LAYER_HPP
#define BOXBONE_LAYER_HPP

#include "skeleton.hpp"

namespace boxbone {

/// A `bxb_layer`. An array of either will do wherever layers are taken. It points at what it is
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
  /// In an additive layer, the pose applies as `additive` says.
  explicit Layer(Span<const Transform> source, float share = 1,
                 bxb_layer_mode how = BXB_LAYER_BLEND,
                 bxb_additive additive = BXB_ADDITIVE_RELATIVE) noexcept
      : bxb_layer() {
    pose = source.data();
    pose_count = count_of(source.size());
    weight = share;
    mode = how;
    if (how == BXB_LAYER_ADDITIVE) pose_additive = additive;
  }

  void set_mask(Span<const float> factors) noexcept {
    // C takes null for no mask, but an empty one has the wrong length.
    static constexpr float nothing = 0;
    mask = factors.empty() ? &nothing : factors.data();
    mask_count = count_of(factors.size());
  }
  /// Makes it play in place.
  void set_root_motion(const RootMotion &motion) noexcept { root_motion = motion.get(); }

  [[nodiscard]] Layer with_mask(Span<const float> factors) const noexcept {
    Layer copy = *this;
    copy.set_mask(factors);
    return copy;
  }
  [[nodiscard]] Layer with_root_motion(const RootMotion &motion) const noexcept {
    return with_root_motion(motion, previous_time);
  }
  /// In place, having been at `previous` at the last update.
  [[nodiscard]] Layer with_root_motion(const RootMotion &motion, double previous) const noexcept {
    Layer copy = *this;
    copy.set_root_motion(motion);
    copy.previous_time = previous;
    return copy;
  }

 private:
  /// Any length past the most joints is as wrong as another.
  static uint32_t count_of(size_t size) noexcept {
    return size > BXB_MAX_JOINTS ? BXB_MAX_JOINTS + 1 : static_cast<uint32_t>(size);
  }
};

inline Status layers_advance(Span<bxb_layer> layers, double seconds,
                             bxb_diagnostic *diagnostic = nullptr) noexcept {
  return bxb_layers_advance(layers.data(), layers.size(), seconds, diagnostic);
}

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

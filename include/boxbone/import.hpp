// Part of boxbone.hpp: Biovision, glTF and FBX files. It needs the library's `import` feature.
#ifndef BOXBONE_IMPORT_HPP
#define BOXBONE_IMPORT_HPP

#include "skeleton.hpp"

namespace boxbone {

using Animation = detail::Sized<bxb_animation>;
using ImportOptions = detail::Defaults<bxb_import_options, bxb_import_options_init>;

/// An animation's warnings and skins, for range-based loops.
inline Span<const char *const> warnings(const bxb_animation &animation) noexcept {
  return {animation.warnings, animation.warning_count};
}
inline Span<const Skin> skins(const bxb_animation &animation) noexcept {
  return {animation.skins, animation.skin_count};
}

/// A skeleton that plays the clips which are imported onto this animation. It has the joints, the
/// rest pose, the axes, the scalar tracks and every skin.
inline Result<Skeleton> to_skeleton(const bxb_animation &animation,
                                    bxb_diagnostic *diagnostic = nullptr) noexcept {
  SkeletonOptions options;
  Status status =
      bxb_skeleton_options_from_animation(&animation, &options, sizeof(bxb_skeleton_options));
  if (!status.ok()) return {status, Skeleton()};
  return Skeleton::create({animation.parents, animation.joint_count}, options, diagnostic);
}

/// Owns a `bxb_import`, and so everything that its animations point to.
class Import : public detail::Owner<bxb_import, bxb_import_destroy> {
 public:
  using Owner::Owner;

  static Result<Import> from_file(const char *path,
                                  const bxb_import_options &options = ImportOptions(),
                                  bxb_diagnostic *diagnostic = nullptr) noexcept {
    return make<Import>([&](bxb_import **imported) {
      return bxb_import_file(path, &options, imported, diagnostic);
    });
  }
  static Result<Import> from_memory(Bytes bytes, const char *folder = nullptr,
                                    const bxb_import_options &options = ImportOptions(),
                                    bxb_diagnostic *diagnostic = nullptr) noexcept {
    return make<Import>([&](bxb_import **imported) {
      return bxb_import_memory(bytes.data(), bytes.size(), folder, &options, imported, diagnostic);
    });
  }

  Result<size_t> count() const noexcept {
    return detail::fetch<size_t>(bxb_import_get_count, get());
  }
  Result<Animation> animation(size_t index) const noexcept {
    return detail::fetch<Animation>(bxb_import_get_animation, get(), index);
  }
};

}  // namespace boxbone

#endif

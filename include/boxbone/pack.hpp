// Part of boxbone.hpp: packs, which hold a character's skeleton and its named clips.
#ifndef BOXBONE_PACK_HPP
#define BOXBONE_PACK_HPP

#include "skeleton.hpp"

namespace boxbone {

using PackInfo = detail::Sized<bxb_pack_info>;

/// Owns a `bxb_pack`.
class Pack : public detail::Owner<bxb_pack, bxb_pack_destroy> {
 public:
  using Owner::Owner;

  /// `clips` has each one's `Clip::get`. With no `names`, the clips' own are used.
  static Result<Pack> create(const Skeleton &skeleton, Span<const bxb_clip *const> clips,
                             Span<const char *const> names = {},
                             bxb_diagnostic *diagnostic = nullptr) noexcept {
    if (!names.empty() && names.size() != clips.size()) return {BXB_ERROR_INVALID_ARGUMENT, Pack()};
    return make<Pack>([&](bxb_pack **pack) {
      return bxb_pack_create(skeleton.get(), clips.data(), detail::or_null(names), clips.size(),
                             pack, diagnostic);
    });
  }
  /// Opens a copy of the bytes, whatever `options.copy` says.
  static Result<Pack> open_copy(Bytes stored, const bxb_open_options &options = OpenOptions(),
                                bxb_diagnostic *diagnostic = nullptr) noexcept {
    return open_as(true, stored, options, diagnostic);
  }
  /// Opens the bytes in place. They must outlive the pack, unchanged.
  static Result<Pack> open_borrowed(Bytes stored, const bxb_open_options &options = OpenOptions(),
                                    bxb_diagnostic *diagnostic = nullptr) noexcept {
    return open_as(false, stored, options, diagnostic);
  }
  /// A temporary container would be gone before the first clip is opened.
  template <class Range, class... Rest,
            class = std::enable_if_t<!std::is_trivially_destructible_v<Range>>>
  static Result<Pack> open_borrowed(Range &&, Rest &&...) = delete;

  Result<Skeleton> create_skeleton() const noexcept {
    return make<Skeleton, bxb_skeleton>(
        [&](bxb_skeleton **made) { return bxb_pack_create_skeleton(get(), made); });
  }
  /// The clip borrows from the pack, so a temporary pack has no such call.
  Result<Clip> open_clip(const char *name, bxb_diagnostic *diagnostic = nullptr) const & noexcept {
    return make<Clip, bxb_clip>(
        [&](bxb_clip **clip) { return bxb_pack_open_clip(get(), name, clip, diagnostic); });
  }
  Result<Clip> open_clip(const char *, bxb_diagnostic * = nullptr) const && = delete;
  Result<Clip> open_clip_at(size_t index, bxb_diagnostic *diagnostic = nullptr) const & noexcept {
    return make<Clip, bxb_clip>(
        [&](bxb_clip **clip) { return bxb_pack_open_clip_at(get(), index, clip, diagnostic); });
  }
  Result<Clip> open_clip_at(size_t, bxb_diagnostic * = nullptr) const && = delete;
  Result<Clip> extract_clip(size_t index, bxb_diagnostic *diagnostic = nullptr) const noexcept {
    return make<Clip, bxb_clip>(
        [&](bxb_clip **clip) { return bxb_pack_extract_clip(get(), index, clip, diagnostic); });
  }

  Result<PackInfo> info() const noexcept {
    return detail::fetch<PackInfo>(bxb_pack_get_info, get());
  }
  /// The bytes to store, which live as long as the pack.
  Result<Bytes> bytes() const noexcept {
    PackInfo found;
    Status status = bxb_pack_get_info(get(), &found);
    return {status, {found.bytes, found.byte_count}};
  }
  Result<const char *> clip_name(size_t index) const noexcept {
    return detail::fetch<const char *>(bxb_pack_get_clip_name, get(), index);
  }

 private:
  static Result<Pack> open_as(bool copy, Bytes stored, bxb_open_options options,
                              bxb_diagnostic *diagnostic) noexcept {
    options.copy = copy;
    return make<Pack>([&](bxb_pack **pack) {
      return bxb_pack_open(stored.data(), stored.size(), &options, pack, diagnostic);
    });
  }
};

}  // namespace boxbone

#endif

// Boxbone for C++17: move-only owners and lambdas over boxbone.h. MIT licence.
//
// `Tree::query_box` is `bxb_tree_query_box`, `Tree::stats` is `bxb_tree_get_stats`, and so on. The
// contracts in the C headers hold, and these rules are added to them.
//
// A call that can fail returns a `Status` or a `Result`. The wrapper throws only when you ask it
// to, through `Status::expect_ok` or `Result::value`; without exceptions those two abort.
//
// An empty owner, whether default-constructed or moved from, gives `BXB_ERROR_NULL_POINTER`.
// Arrays whose lengths should agree and do not give `BXB_ERROR_INVALID_ARGUMENT`.
//
// An exception that leaves a callback is caught, the library is told to stop, and the exception
// is thrown again once the library has returned.
//
// Include this file and not its parts. Nothing in `boxbone::detail` is for your use.
#ifndef BOXBONE_HPP
#define BOXBONE_HPP

// Microsoft's compiler gives its standard in `_MSVC_LANG` alone, unless it is told otherwise.
#if !(__cplusplus >= 201703L || (defined(_MSVC_LANG) && _MSVC_LANG >= 201703L))
#error "boxbone.hpp needs C++17 (in CMake, link boxbone::cpp); boxbone.h serves C and older C++"
#else

#include "boxbone/clip.hpp"
#include "boxbone/clip_bounds.hpp"
#include "boxbone/doubles.hpp"
#include "boxbone/import.hpp"
#include "boxbone/jobs.hpp"
#include "boxbone/layer.hpp"
#include "boxbone/pack.hpp"
#include "boxbone/skeleton.hpp"
#include "boxbone/tree.hpp"

namespace boxbone {

inline const char *version() noexcept { return bxb_version(); }
inline uint32_t version_number() noexcept { return bxb_version_number(); }
inline bxb_simd simd_best() noexcept { return bxb_simd_best(); }
inline bool simd_available(bxb_simd simd) noexcept { return bxb_simd_available(simd) != 0; }
inline const char *simd_name(bxb_simd simd) noexcept { return bxb_simd_name(simd); }

}  // namespace boxbone

#endif
#endif

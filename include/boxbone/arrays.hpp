// Part of boxbone.hpp: views of your arrays, and storage for answers of unknown length.
#ifndef BOXBONE_ARRAYS_HPP
#define BOXBONE_ARRAYS_HPP

#include <array>
#include <iterator>
#include <memory>
#include <new>
#include <type_traits>

#include "status.hpp"

namespace boxbone {

using Vec3 = std::array<float, 3>;
using Box = bxb_box;

namespace detail {

template <class Range>
using Element = std::remove_pointer_t<decltype(std::data(std::declval<Range &>()))>;

/// Compares pointers to arrays, so that elements of a larger, derived type do not pass.
template <class Range, class T>
using IfRangeOf = std::enable_if_t<std::is_convertible_v<Element<Range> (*)[], T (*)[]>>;

/// Also accepts a type such as `Layer`, which adds only functions to its C struct.
template <class Range, class T, class Own = Element<Range>>
using IfRangeLike = std::enable_if_t<std::is_convertible_v<Own (*)[], T (*)[]> ||
                                     (std::is_class_v<T> && std::is_convertible_v<Own *, T *> &&
                                      std::is_standard_layout_v<Own> && sizeof(Own) == sizeof(T))>;

struct Filler;

}  // namespace detail

/// A view of a C array, or of anything with `data()` and `size()`. It owns nothing.
template <class T>
class Span {
 public:
  constexpr Span() noexcept = default;
  constexpr Span(T *data, size_t size) noexcept : data_(data), size_(size) {}
  template <class Range, class = detail::IfRangeLike<Range, T>>
  constexpr Span(Range &&range) noexcept : Span(std::data(range), std::size(range)) {}

  constexpr T *data() const noexcept { return data_; }
  constexpr size_t size() const noexcept { return size_; }
  constexpr bool empty() const noexcept { return size_ == 0; }
  constexpr T *begin() const noexcept { return data_; }
  constexpr T *end() const noexcept { return data_ + size_; }
  constexpr T &operator[](size_t index) const noexcept { return data_[index]; }

 private:
  T *data_ = nullptr;
  size_t size_ = 0;
};

/// A view of stored data: any range of one-byte elements, or a pointer and a length.
class Bytes : public Span<const unsigned char> {
 public:
  Bytes() noexcept = default;
  Bytes(const void *data, size_t size) noexcept
      : Span(static_cast<const unsigned char *>(data), size) {}
  template <class Range, class = std::enable_if_t<sizeof(detail::Element<Range>) == 1>>
  Bytes(Range &&range) noexcept : Bytes(std::data(range), std::size(range)) {}
};

/// A view of inputs that may lie inside your own structs.
template <class T>
class Strided {
 public:
  Strided() noexcept = default;
  /// `first` points at anything that is laid out as a `T`. A `stride` of 0 is tightly packed.
  Strided(const void *first, size_t size, size_t stride) noexcept
      : first_(static_cast<const T *>(first)), size_(size), stride_(stride) {}
  template <class Range, class = detail::IfRangeOf<Range, const T>>
  Strided(Range &&range) noexcept : Strided(std::data(range), std::size(range), sizeof(T)) {}
  /// One member of each element, as in `{bodies, &Body::box}`.
  template <class Range, class Struct>
  Strided(const Range &range, T Struct::*member) noexcept
      : Strided(std::size(range) ? &(std::data(range)->*member) : nullptr, std::size(range),
                sizeof(*std::data(range))) {}

  const T *first() const noexcept { return first_; }
  size_t size() const noexcept { return size_; }
  size_t stride() const noexcept { return stride_; }

 private:
  const T *first_ = nullptr;
  size_t size_ = 0;
  size_t stride_ = 0;
};

/// Holds the answer of the last call that it was given to, and nothing if that failed. Keep one
/// from frame to frame, and it soon stops allocating.
template <class T>
class Buffer {
 public:
  /// Grows on the heap as needed.
  Buffer() noexcept = default;
  /// Uses your storage and never allocates. A larger answer is `BXB_ERROR_BUFFER_TOO_SMALL`.
  explicit Buffer(Span<T> storage) noexcept : storage_(storage), fixed_(true) {}
  Buffer(Buffer &&other) noexcept { *this = std::move(other); }
  Buffer &operator=(Buffer &&other) noexcept {
    heap_ = std::move(other.heap_);
    storage_ = std::exchange(other.storage_, {});
    size_ = std::exchange(other.size_, 0);
    needed_ = std::exchange(other.needed_, 0);
    fixed_ = std::exchange(other.fixed_, false);
    return *this;
  }

  T *data() noexcept { return storage_.data(); }
  const T *data() const noexcept { return storage_.data(); }
  size_t size() const noexcept { return size_; }
  bool empty() const noexcept { return size_ == 0; }
  /// The length of the last answer, even when it did not fit.
  size_t needed() const noexcept { return needed_; }
  T *begin() noexcept { return data(); }
  const T *begin() const noexcept { return data(); }
  T *end() noexcept { return data() + size_; }
  const T *end() const noexcept { return data() + size_; }
  T &operator[](size_t index) noexcept { return storage_[index]; }
  const T &operator[](size_t index) const noexcept { return storage_[index]; }

 private:
  friend struct detail::Filler;

  bool grow() noexcept {
    // Growing repeats the search, so leave room for the next answer to be somewhat longer.
    size_t capacity = needed_ + needed_ / 2;
    if (capacity > PTRDIFF_MAX / sizeof(T)) return false;
    heap_.reset(new (std::nothrow) T[capacity]);
    storage_ = {heap_.get(), heap_ ? capacity : 0};
    return heap_ != nullptr;
  }

  std::unique_ptr<T[]> heap_;
  Span<T> storage_;
  size_t size_ = 0;
  size_t needed_ = 0;
  bool fixed_ = false;
};

namespace detail {

struct Filler {
  /// Runs `call(elements, capacity, count)`, and once more if the buffer had to grow.
  template <class T, class Call>
  static Status fill(Buffer<T> &buffer, Call call) noexcept {
    auto attempt = [&] { return call(buffer.data(), buffer.storage_.size(), &buffer.needed_); };
    buffer.needed_ = 0;
    bxb_status code = attempt();
    if (code == BXB_ERROR_BUFFER_TOO_SMALL && !buffer.fixed_)
      code = buffer.grow() ? attempt() : BXB_ERROR_OUT_OF_MEMORY;
    buffer.size_ = code == BXB_OK ? buffer.needed_ : 0;
    return code;
  }
};

/// Calls a C function that ends in elements, capacity and count.
template <class T, class Function, class... Inputs>
Status list(Buffer<T> &buffer, Function function, Inputs... inputs) noexcept {
  return Filler::fill(buffer, [&](T *elements, size_t capacity, size_t *count) {
    return function(inputs..., elements, capacity, count);
  });
}

/// Calls a C function that ends in elements, capacity, count and visits.
template <class T, class Function, class... Inputs>
Status search(Buffer<T> &buffer, bxb_visits *visits, Function function, Inputs... inputs) noexcept {
  return Filler::fill(buffer, [&](T *elements, size_t capacity, size_t *count) {
    return function(inputs..., elements, capacity, count, visits);
  });
}

/// An optional array as C takes it.
template <class T>
T *or_null(Span<T> span) noexcept {
  return span.empty() ? nullptr : span.data();
}

inline bool absent_or_of_size(size_t size, size_t expected) noexcept {
  return size == 0 || size == expected;
}

}  // namespace detail
}  // namespace boxbone

#endif

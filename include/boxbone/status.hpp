// Part of boxbone.hpp: how failures are reported.
#ifndef BOXBONE_STATUS_HPP
#define BOXBONE_STATUS_HPP

#include <cstdio>
#include <cstdlib>
#include <exception>
#include <utility>

#include "../boxbone.h"

#if defined(__cpp_exceptions) || defined(_CPPUNWIND)
#define BXB_DETAIL_EXCEPTIONS 1
#else
#define BXB_DETAIL_EXCEPTIONS 0
#endif

namespace boxbone {

/// What `Status::expect_ok` and `Result::value` throw.
class Error : public std::exception {
 public:
  explicit Error(bxb_status code) noexcept : code_(code) {}
  bxb_status code() const noexcept { return code_; }
  const char *what() const noexcept override { return bxb_status_text(code_); }

 private:
  bxb_status code_;
};

/// A `bxb_status` that cannot be dropped unseen. It does not convert to `bool`, because in C a
/// true status is a failure and in C++ a true result is a success.
class [[nodiscard]] Status {
 public:
  constexpr Status(bxb_status code = BXB_OK) noexcept : code_(code) {}
  constexpr bool ok() const noexcept { return code_ == BXB_OK; }
  constexpr bxb_status code() const noexcept { return code_; }
  const char *text() const noexcept { return bxb_status_text(code_); }

  /// On failure, throws `Error`, or without exceptions prints the text and aborts.
  void expect_ok() const {
    if (ok()) return;
#if BXB_DETAIL_EXCEPTIONS
    throw Error(code_);
#else
    std::fprintf(stderr, "boxbone: %s\n", text());
    std::abort();
#endif
  }

 private:
  bxb_status code_;
};

/// A status, and a value when it is `ok`.
template <class T>
class [[nodiscard]] Result {
 public:
  Result(Status status, T value) : status_(status), value_(std::move(value)) {}
  bool ok() const noexcept { return status_.ok(); }
  bxb_status code() const noexcept { return status_.code(); }
  const char *text() const noexcept { return status_.text(); }
  Status status() const noexcept { return status_; }

  /// The value, after `Status::expect_ok`.
  T &value() & {
    status_.expect_ok();
    return value_;
  }
  const T &value() const & {
    status_.expect_ok();
    return value_;
  }
  T value() && { return std::move(value()); }

 private:
  Status status_;
  T value_;
};

namespace detail {

/// A C report whose `size` is set.
template <class Report>
struct Sized : Report {
  Sized() noexcept : Report() { this->size = sizeof(Report); }
};

/// C options that start at their defaults.
template <class Options, bxb_status (*init)(Options *, size_t)>
struct Defaults : Options {
  Defaults() noexcept : Options() { init(this, sizeof(Options)); }
};

/// Calls a C function whose last parameter is its one output.
template <class T, class Function, class... Inputs>
Result<T> fetch(Function function, Inputs... inputs) noexcept {
  T output{};
  Status status = function(inputs..., &output);
  return {status, output};
}

}  // namespace detail

using Diagnostic = detail::Sized<bxb_diagnostic>;

}  // namespace boxbone

#endif

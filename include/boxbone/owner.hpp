// Part of boxbone.hpp: what every owner of a C handle can do.
#ifndef BOXBONE_OWNER_HPP
#define BOXBONE_OWNER_HPP

#include "status.hpp"

namespace boxbone::detail {

template <class Handle, bxb_status (*destroy)(Handle *)>
class Owner {
 public:
  Owner() noexcept = default;
  /// Takes over a handle from the C API.
  explicit Owner(Handle *handle) noexcept : handle_(handle) {}
  Owner(Owner &&other) noexcept : handle_(other.release()) {}
  Owner &operator=(Owner &&other) noexcept {
    destroy(std::exchange(handle_, other.release()));
    return *this;
  }

  /// Whether there is a handle.
  explicit operator bool() const noexcept { return handle_ != nullptr; }
  /// The handle, for calls to the C API.
  Handle *get() noexcept { return handle_; }
  const Handle *get() const noexcept { return handle_; }
  /// Gives up the handle, which you must then destroy.
  [[nodiscard]] Handle *release() noexcept { return std::exchange(handle_, nullptr); }

  /// Destroys the handle now. Inside a tree's own callback this is `BXB_ERROR_BUSY` and keeps
  /// the tree. The destructor and assignment cannot report that, and would leak the tree.
  Status reset() noexcept {
    Status status = destroy(handle_);
    if (status.ok()) handle_ = nullptr;
    return status;
  }

 protected:
  ~Owner() { destroy(handle_); }

  /// Runs `call(&handle)`, and gives what it made to a new `Derived`.
  template <class Derived, class Made = Handle, class Call>
  static Result<Derived> make(Call call) noexcept {
    Made *handle = nullptr;
    Status status = call(&handle);
    return {status, Derived(handle)};
  }

 private:
  Handle *handle_ = nullptr;
};

}  // namespace boxbone::detail

#endif

// Part of boxbone.hpp: passes any callable to C, and keeps its exceptions out of the library.
#ifndef BOXBONE_CALLBACK_HPP
#define BOXBONE_CALLBACK_HPP

#include <type_traits>

#include "status.hpp"

namespace boxbone::detail {

// The two forms have different names to the linker, so a program may hold both.
#if BXB_DETAIL_EXCEPTIONS
inline namespace with_exceptions {
class Barrier {
 public:
  /// Returns what `call` does, or `stop` once it has thrown.
  template <class Answer, class Call>
  Answer run(Answer stop, Call call) noexcept {
    if (caught_) return stop;
    try {
      return call();
    } catch (...) {
      caught_ = std::current_exception();
      return stop;
    }
  }
  void rethrow() const {
    if (caught_) std::rethrow_exception(caught_);
  }

 private:
  std::exception_ptr caught_;
};
#else
inline namespace without_exceptions {
class Barrier {
 public:
  template <class Answer, class Call>
  Answer run(Answer, Call call) noexcept {
    return call();
  }
  void rethrow() const noexcept {}
};
#endif

/// The context of a C callback, with one static function for each of the C signatures.
template <class Function>
struct Callback : Barrier {
  explicit Callback(Function &callable) noexcept : function(callable) {}

  template <class Item>
  static uint32_t on_item(void *context, const Item *item) noexcept {
    return ask_to_continue(context, *item);
  }

  static uint32_t on_progress(void *context, double done) noexcept {
    return ask_to_continue(context, done);
  }

  static float on_cast(void *context, const bxb_cast_hit *hit, float max_t) noexcept {
    auto &self = *static_cast<Callback *>(context);
    static_assert(std::is_floating_point_v<decltype(self.function(*hit, max_t))>,
                  "a cast callback returns max_t to go on, less to clip, or -1.0f to stop");
    return self.run(-1.0f, [&] { return static_cast<float>(self.function(*hit, max_t)); });
  }

  template <class Argument>
  static uint32_t ask_to_continue(void *context, const Argument &argument) noexcept {
    auto &self = *static_cast<Callback *>(context);
    bool go_on = self.run(false, [&] {
      if constexpr (std::is_void_v<decltype(self.function(argument))>) {
        self.function(argument);
        return true;
      } else {
        return static_cast<bool>(self.function(argument));
      }
    });
    return go_on ? BXB_CONTINUE : BXB_STOP;
  }

  Function &function;
};

/// Calls a C function that ends in callback, context and visits.
template <class Item, class Function, class Search, class... Inputs>
Status each(Function &function, bxb_visits *visits, Search search, Inputs... inputs) {
  Callback<Function> callback(function);
  Status status;
  if constexpr (std::is_same_v<Item, bxb_cast_hit>)
    status = search(inputs..., &Callback<Function>::on_cast, &callback, visits);
  else
    status = search(inputs..., &Callback<Function>::template on_item<Item>, &callback, visits);
  callback.rethrow();
  return status;
}

}  // inline namespace
}  // namespace boxbone::detail

#endif

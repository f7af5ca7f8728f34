// Owners, statuses and callables, built with -fno-exceptions -fno-rtti.
#include <boxbone.hpp>
#include <memory>
#include <vector>

#include "../c/counting_allocator.h"

#if defined(__cpp_exceptions) || defined(__cpp_rtti)
#error "this program must be built without exceptions and RTTI"
#endif

using namespace boxbone;

namespace {

template <class T>
constexpr bool is_move_only =
    std::is_nothrow_move_constructible_v<T> &&std::is_nothrow_move_assignable_v<T> &&
    !std::is_copy_constructible_v<T> && !std::is_copy_assignable_v<T>;

static_assert(is_move_only<Tree> && is_move_only<Clip> && is_move_only<Import>);
static_assert(is_move_only<ClipBounds> && is_move_only<Buffer<Hit>>);
static_assert(sizeof(Tree) == sizeof(bxb_tree *));

struct LargerBox : Box {
  int extra;
};
static_assert(!std::is_convertible_v<std::vector<LargerBox> &, Strided<Box>>);
static_assert(!std::is_convertible_v<const std::vector<Id> &, Span<Id>>);

template <class Stored, class = void>
constexpr bool can_borrow = false;
template <class Stored>
constexpr bool can_borrow<Stored, decltype(void(Clip::open_borrowed(std::declval<Stored>())))> =
    true;
static_assert(can_borrow<std::vector<char> &> && can_borrow<Bytes>);
static_assert(!can_borrow<std::vector<char>>);

constexpr Box CUBE = {{0, 0, 0}, {1, 1, 1}};

Tree tree_of_three(counter *counts) {
  TreeOptions options;
  options.allocator = counting_allocator(counts);
  Tree tree = Tree::create(options).value();
  for (int i = 0; i < 3; ++i) CHECK(tree.insert(CUBE).ok());
  return tree;
}

void owners_free_each_handle_once() {
  counter first_counts, second_counts;
  {
    Tree first = tree_of_three(&first_counts), second = tree_of_three(&second_counts);
    second = std::move(first);
    CHECK(!first && second && first_counts.live_bytes > 0 && second_counts.live_bytes == 0);
    CHECK_STATUS(first.insert(CUBE).code(), BXB_ERROR_NULL_POINTER);

    Tree &same = second;
    second = std::move(same);
    Tree adopted(second.release());
    CHECK(!second && adopted.count().value() == 3);
  }
  CHECK(first_counts.live_bytes == 0);
  CHECK_STATUS(Clip().info().code(), BXB_ERROR_NULL_POINTER);
}

void a_tree_survives_a_reset_inside_its_callback() {
  counter counts;
  Tree tree = tree_of_three(&counts);
  Status inside;
  tree.query_box_each(CUBE, [&](const Hit &) { inside = tree.reset(); }).expect_ok();
  CHECK(inside.code() == BXB_ERROR_BUSY && tree.count().value() == 3);
  CHECK(tree.reset().ok() && !tree && counts.live_bytes == 0);
}

void running_out_of_memory_is_a_result() {
  counter counts;
  TreeOptions options;
  options.allocator = counting_allocator(&counts);
  counts.fail_at = 1;
  Result<Tree> tree = Tree::create(options);
  CHECK(!tree.ok() && tree.status().code() == BXB_ERROR_OUT_OF_MEMORY);
  CHECK(strcmp(tree.text(), bxb_status_text(BXB_ERROR_OUT_OF_MEMORY)) == 0);
}

int plain_calls = 0;
void plain_function(const Hit &) { ++plain_calls; }

void any_callable_is_used_in_place() {
  counter counts;
  Tree tree = tree_of_three(&counts);
  tree.query_box_each(CUBE, plain_function).expect_ok();
  tree.query_box_each(CUBE, &plain_function).expect_ok();
  CHECK(plain_calls == 6);

  struct StopAtSecond {
    std::unique_ptr<int> calls = std::make_unique<int>(0);
    bool operator()(const Hit &) { return ++*calls < 2; }
  } move_only;
  tree.query_box_each(CUBE, move_only).expect_ok();
  CHECK(*move_only.calls == 2);
}

}  // namespace

int main() {
  CHECK(version_number() == bxb_version_number());
  CHECK(strcmp(version(), bxb_version()) == 0 && simd_available(simd_best()));
  CHECK(strcmp(simd_name(BXB_SIMD_SCALAR), "scalar") == 0);
  owners_free_each_handle_once();
  a_tree_survives_a_reset_inside_its_callback();
  running_out_of_memory_is_a_result();
  any_callable_is_used_in_place();
}

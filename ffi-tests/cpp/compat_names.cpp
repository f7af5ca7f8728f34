// The wrapper keeps its released names. A lost one, or one that is now private, does not compile.
#include <boxbone.hpp>

namespace pinned {

#define NAME(name) using boxbone::name;
#define MEMBER(type, name)               \
  struct type##_##name : boxbone::type { \
    using boxbone::type::name;           \
  };
#include "../compat/v1.2/cpp_names.h"

}  // namespace pinned

int main() { return pinned::version_number() == 0; }

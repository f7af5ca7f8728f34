// The headers compile after windows.h, whose macros take some common words. Other systems get the
// same macros here, so that a clash shows wherever the tests run.

// GCC's standard library would undefine `min` and `max`, so it comes before them.
#include <array>
#include <cstdio>
#include <cstdlib>
#include <exception>
#include <iterator>
#include <memory>
#include <new>
#include <optional>
#include <type_traits>
#include <utility>

#ifdef _WIN32
#include <windows.h>
#else
#define near
#define far
#define small char
#define interface struct
#define IN
#define OUT
#define OPTIONAL
#define ERROR 0
#endif

// MinGW leaves these two out of C++.
#ifndef max
#define min(a, b) (((a) < (b)) ? (a) : (b))
#define max(a, b) (((a) > (b)) ? (a) : (b))
#endif

#include <boxbone.hpp>

int main() { return max(boxbone::Tree::create().ok(), false) ? 0 : 1; }

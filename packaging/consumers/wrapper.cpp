#include <boxbone.hpp>

int main() { return boxbone::Tree::create().value().stats().value().bodies == 0 ? 0 : 1; }

// Measurements of Boxbone against itself.
#pragma once

#include <cstdint>
#include <string>

void run_study(const std::string &study, const std::string &scene, uint32_t bodies, int repeats);

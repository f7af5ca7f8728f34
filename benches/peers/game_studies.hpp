// Measurements on the scenes of games.
#pragma once

#include "request.hpp"

// Frames, and then searches of the worn trees, beside the peers.
void study_scenes(const Request &request);
// The nodes that queries visit, over those in a tree just built. It has no noise.
void study_shape(const Request &request);

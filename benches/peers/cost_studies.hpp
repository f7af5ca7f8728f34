// Whether a call's cost follows what changed, and not what the tree holds.
#pragma once

#include "request.hpp"

// The worst frame with few movers among a million bodies, over the time of a whole rebuild.
void study_resting(const Request &request);
// The price of keeping pairs.
void study_kept(const Request &request);
// Queries on trees of a few bodies.
void study_tiny(const Request &request);
// Adding boxes to a large tree in one batch, over adding them one by one.
void study_batches(const Request &request);

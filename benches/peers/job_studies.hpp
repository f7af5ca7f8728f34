// What physics middleware needs besides speed on one thread: its job system, and rollback.
#pragma once

#include "request.hpp"

// A frame in which every body moves, with no job system, and with one and two workers.
void study_jobs(const Request &request);
// A copy against memcpy, and a restored snapshot against a rebuild.
void study_rollback(const Request &request);

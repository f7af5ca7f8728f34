// The nearest box on a ray, beside Embree.
#pragma once

#include "request.hpp"

void study_rays(const Request &request);

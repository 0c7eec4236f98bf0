/* Profilers spell C++ types in their own ways. This gives all the spelling of a demangler. */
#pragma once

#include "base/pool.h"
#include "base/span.h"

/* `name` itself if it needs no change. */
struct span types_respell(struct pool *pool, struct span name);

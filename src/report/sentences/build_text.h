/* A change of build in words. */
#pragma once

#include "compare/builds.h"

/* The compiler and the flags that differ, in brief; NULL if nothing does. */
const char *build_text(struct pool *pool, const struct build_change *build);

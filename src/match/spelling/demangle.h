/* libiberty's demanglers, kept within bounds: back-references let a short name expand without end.
 */
#pragma once

#include "base/pool.h"
#include "base/span.h"

/* The limits that ovdiff(1) states. A name past one stays mangled. */
#define LONGEST_MANGLED 8192
#define LONGEST_DEMANGLED 65536

/* Returns NULL if it is not a C++ or Rust name. */
const char *demangle(struct pool *pool, struct span name);

/* The manglings of C++ and Rust, and Rust's hashes. */
#pragma once

#include "match/spelling/spelling.h"

void peel_mangling(struct pool *pool, struct spelling *spelling);

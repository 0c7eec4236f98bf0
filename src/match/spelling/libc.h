/* The many implementations that glibc and Intel's runtime have of one function. */
#pragma once

#include "match/spelling/spelling.h"

void peel_libc_variant(struct spelling *spelling, bool in_libc);
bool libc_is_math(struct span name);

/* The flags that a compiler records, as the user gave them. */
#pragma once

#include "base/text.h"

/* Puts -march=native back in place of the hundred flags that GCC records for it. */
struct span flags_as_given(struct pool *pool, struct span flags);

/* Recovers the flags that a user gave from those that the compiler recorded, and compares them. */
#pragma once

#include "base/text.h"

/* Puts -march=native back in place of the hundred flags that GCC records for it. */
struct span flags_as_given(struct pool *pool, struct span flags);

/* Returns the flags that can change the code, each with its value. `text` may be NULL. */
string_list flags_split(struct pool *pool, const char *text);

/* Returns each of `flags` that `others` lacks, once, with the most important first. */
string_list flags_missing_from(struct pool *pool, const string_list *flags,
                               const string_list *others);

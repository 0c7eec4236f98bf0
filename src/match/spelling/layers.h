/*
 * A raw name is built in layers around the function's own. Each of these functions takes its layer
 * off the stem, if the layer is there. They are listed from the outermost layer inwards.
 */
#pragma once

#include "match/spelling/spelling.h"

/* Handles Python, Ruby, Java and JavaScript. Returns whether the name is one of theirs. */
bool peel_runtime_marks(struct pool *pool, struct spelling *spelling);
void peel_wrappers(struct spelling *spelling);
void peel_clone_suffixes(struct spelling *spelling);
void peel_mangling(struct pool *pool, struct spelling *spelling);
/* Removes the return type, and sets the parameters apart. */
void peel_signature(struct pool *pool, struct spelling *spelling);
void peel_fortran(struct pool *pool, struct spelling *spelling);
void peel_libc_variant(struct spelling *spelling, bool in_libc);

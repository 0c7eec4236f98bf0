/* The layers of a raw name. Each function takes its layer off spelling->stem, if it is there. */
#pragma once

#include "names/spelling.h"

void peel_wrappers(struct spelling *spelling);
void peel_clone_suffixes(struct spelling *spelling);
void peel_mangling(struct pool *pool, struct spelling *spelling);
void peel_signature(struct pool *pool, struct spelling *spelling);
void peel_fortran(struct pool *pool, struct spelling *spelling);
void peel_libc_variant(struct spelling *spelling, bool in_libc);

/* The name without the underscores that Fortran compilers add; empty if it has none. */
struct span fortran_without_underscore(struct span name);
/* The ways of writing "module::procedure" that could as well be plain names. */
extern const char *const fortran_joiners[2];

bool libc_is_math(struct span name);

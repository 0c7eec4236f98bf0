/* Fortran's manglings that cannot be anything else. links.h deals with the doubtful ones. */
#pragma once

#include "match/spelling/spelling.h"

void peel_fortran(struct pool *pool, struct spelling *spelling);

/* The name without the underscores that Fortran compilers add; empty if it has none. */
struct span fortran_without_underscore(struct span name);
/* The ways of writing "module::procedure" that could as well be plain names. */
extern const char *const fortran_joiners[2];

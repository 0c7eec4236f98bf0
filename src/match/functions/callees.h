/*
 * GCC gives no mangled name to an inlined function that is local to its file. Its plain name may
 * lack scopes and parameters, and spells types as the source does: "sum<long int>".
 */
#pragma once

#include "match/functions/matcher.h"

/* Gives such a callee the spelling of the one symbol that has its line and its name. */
void complete_callee_names(struct matcher *matcher);

/* Undoes inlining, so that a function has the same costs whether or not a build inlined it. */
#pragma once

#include "match/functions/matcher.h"

/* Charges each place to a function. The symbols must have their functions already. */
void charge_places(struct matcher *matcher);

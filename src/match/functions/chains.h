/* Undoes inlining where places have inline chains. */
#pragma once

#include "match/functions/matcher.h"

/*
 * Charges each place to the innermost frame of its chain whose function any run sampled as a
 * symbol, or else to the outermost. Always taking the innermost would scatter the cost over
 * accessors.
 */
void charge_chains(struct matcher *matcher);

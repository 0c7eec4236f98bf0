/*
 * GCC calls a lambda {lambda(int)#1} where Clang calls it $_0, and their numbers do not agree. Both
 * count in the order of the source, so equally many that are otherwise alike pair in that order.
 */
#pragma once

#include "match/functions/matcher.h"

/* Gives Clang's symbols the spelling of GCC's, where they have the same source line. */
void join_lambdas(struct matcher *matcher);

/* Names that a compiler builds around a function's own, for its regions and vector variants. */
#pragma once

#include "match/spelling/spelling.h"

void peel_wrappers(struct spelling *spelling);

/* The suffixes of clones and outlined regions: f.isra.0, g(int) [clone .cold], g(int) (.cold). */
#pragma once

#include "match/spelling/spelling.h"

void peel_clone_suffixes(struct spelling *spelling);

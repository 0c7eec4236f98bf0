/* An orphan is an OpenMP region whose name does not say which function it is part of. */
#pragma once

#include "match/functions/matcher.h"

/* Gives each orphan the spelling of its function, or else a name of its own by its line. */
void adopt_orphans(struct matcher *matcher);

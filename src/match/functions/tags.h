/* Decides, from all the symbols of a family, which of them need a tag to stay apart. */
#pragma once

#include "match/functions/matcher.h"

void settle_tags(struct matcher *matcher, uint32_t first);

/* --alias and --category. */
#pragma once

#include "match/functions/matcher.h"
#include "options/options.h"

void apply_user_rules(struct matcher *matcher, const ovdiff_options *options);

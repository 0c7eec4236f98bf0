/* A function's return type and parameters. */
#pragma once

#include "match/spelling/spelling.h"

void peel_signature(struct pool *pool, struct spelling *spelling);

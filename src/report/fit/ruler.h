/* Measures valid UTF-8 in a terminal's columns. */
#pragma once

#include "base/pool.h"
#include "base/span.h"

struct ruler;

struct ruler *ruler_new(struct pool *pool);
size_t ruler_width(struct ruler *ruler, struct span text);
/* Returns the longest start of the text that fits. */
struct span ruler_head(struct ruler *ruler, struct span text, size_t width);

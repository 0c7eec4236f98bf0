/* Notes on how far the call paths can be trusted. */
#pragma once

#include "report/sentences/story.h"

void note_paths(struct notes *notes, const struct diff *d);

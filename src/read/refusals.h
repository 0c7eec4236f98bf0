/* Files that no reader takes, but that users bring: each with what to give in its place. */
#pragma once

#include "io/input.h"

/* Fails if the input is of such a kind. */
void refuse_known_file(struct input *input);
/* Fails if the directory is of such a kind. */
void refuse_known_directory(struct pool *pool, const char *path);

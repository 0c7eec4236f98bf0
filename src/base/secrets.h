/* Reports are made to be shared, so a command line is masked before it enters one. */
#pragma once

#include "base/pool.h"
#include "base/span.h"

#define SECRET_MASK "***"

/* Whether the name of a variable, an option or a header suggests that its value is a secret. */
bool secret_is_named(struct span name);

/* Returns the command with SECRET_MASK in place of such values, and of passwords in URLs. */
const char *secrets_mask(struct pool *pool, struct span command);

/* Whether the command has the text only inside its secrets, as it has {v} in "--token {v}". */
bool secret_is_held(struct pool *pool, struct span command, const char *text);

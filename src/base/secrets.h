/* Reports are made to be shared, so a command line is masked before it enters one. */
#pragma once

#include "base/pool.h"
#include "base/span.h"

#define SECRET_MASK "***"

/* Tells whether the name of a variable, option or header suggests that its value is a secret. */
bool name_suggests_secret(struct span name);

/* Replaces the secrets in a command, as in --token=abc or a URL's password, with SECRET_MASK. */
const char *secrets_mask(struct pool *pool, struct span command);

/* Tells whether `text` occurs only inside the command's secrets, as {v} does in "--token {v}". */
bool occurs_only_in_secrets(struct pool *pool, struct span command, const char *text);

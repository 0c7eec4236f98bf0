/* Masks the passwords and tokens in a command line, since reports show it and get shared. */
#pragma once

#include "base/pool.h"
#include "base/span.h"

#define SECRET_MASK "***"

/* Tells whether the name of a variable, option or header suggests that its value is a secret. */
bool name_suggests_secret(struct span name);

/* Replaces the secrets in a command, as in --token=abc or a URL's password, with SECRET_MASK. */
const char *secrets_mask(struct pool *pool, struct span command);

/*
 * Tells whether `text` occurs in the command, and masking hides every occurrence. That holds for
 * the placeholder "{v}" in "--token {v}", which shows that the values of the parameter v are
 * secrets too.
 */
bool occurs_only_in_secrets(struct pool *pool, struct span command, const char *text);

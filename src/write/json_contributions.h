/* The terms of a change, and a history's steps, in JSON. */
#pragma once

#include "write/json_tree.h"

/* Fills an empty object. */
void json_put_contribution(struct json_tree *tree, json_t *object, const struct evidence *e,
                           const struct contribution *contribution, size_t run);

/* Writes the document's "history", with the comma before it. */
void json_write_history(struct output *out, struct json_tree *tree, const comparison *c);

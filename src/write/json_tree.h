/* Builds one small JSON value at a time on jansson, writes it, and lets it go. */
#pragma once

#include "write/output.h"

#include <jansson.h>

struct json_tree;

/* `in_script` keeps the text from closing an HTML script element. */
struct json_tree *json_tree_new(struct output *out, bool in_script);
/* Makes a new object or array the root, in place of the last. */
json_t *json_start(struct json_tree *tree, json_t *root);
void json_flush(struct json_tree *tree);
/* Writes the root's members without the brackets around them. */
void json_flush_members(struct json_tree *tree);

/* These add to an object, or with a NULL key to an array. `value` is taken over, and returned. */
json_t *json_put(struct json_tree *tree, json_t *parent, const char *key, json_t *value);
/* These two write null for NULL and NaN. */
void json_put_text(struct json_tree *tree, json_t *parent, const char *key, const char *text);
void json_put_number(struct json_tree *tree, json_t *parent, const char *key, double number);
/* These two add nothing for NULL and NaN. */
void json_offer_text(struct json_tree *tree, json_t *parent, const char *key, const char *text);
void json_offer_number(struct json_tree *tree, json_t *parent, const char *key, double number);
void json_put_texts(struct json_tree *tree, json_t *parent, const char *key,
                    const string_list *texts);

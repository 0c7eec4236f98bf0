/* The parts of the JSON that groups and scaling studies add. */
#pragma once

#include "report/comparison.h"
#include "write/json_tree.h"

void json_put_plan(struct json_tree *tree, json_t *document, const comparison *c);
void json_put_place_in_plan(struct json_tree *tree, json_t *object, const comparison *c,
                            size_t run);

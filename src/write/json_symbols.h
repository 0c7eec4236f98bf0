/* The figures as they were read, in JSON: all that it takes to compare them again. */
#pragma once

#include "write/json_tree.h"

/* This keeps its memory from one cell to the next. Start it with the first three members set. */
struct symbol_writer {
    struct pool *pool;
    struct json_tree *tree;
    const struct evidence *e;
    struct symbol_cells symbols, places;
    VEC(const struct loop *) loops; /* Places have named these decoded loops so far. */
    struct map loop_indexes;
};

/* Writes each metric that the cell has, as members of the object that is open. */
void json_write_values(const struct symbol_writer *w, struct cell cell,
                       double (*value_of)(struct cell, enum metric));

/* Writes the cell's "symbols" and, if any of them has places, its "places". */
void json_write_symbols(struct symbol_writer *w, struct cell cell);

/* Adds an object that names the symbol to an array, and returns it. */
json_t *json_put_symbol(const struct symbol_writer *w, json_t *list, const struct symbol *symbol);
void json_describe_place(struct symbol_writer *w, json_t *entry, const struct place *place);
/* Gives each loop of the rows its index in "loops", so that threads can then share the indexes. */
void json_number_loops(struct symbol_writer *w, const row_list *rows);
/* Writes the document's "loops". Call it after the last place has been described. */
void json_write_loops(struct output *out, const struct symbol_writer *w);

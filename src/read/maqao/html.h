/* Reads one of MAQAO's HTML pages as rows of cells, with libxml2. */
#pragma once

#include "io/sheet.h"

struct html_row {
    struct cells cells;
    const struct span *tooltips; /* Each cell has one, whose entities are not decoded. */
    const char *table;           /* This is the id of its table, or "h3" or "li" outside tables. */
    bool is_loop;                /* It is a loop, listed under its function. */
    bool is_leaf;                /* It is marked as having no rows under it. */
};

typedef void html_row_handler(const struct html_row *row, void *context);

/* Returns the text of the <title> in the head of a page. */
struct span html_title(struct span head);
/* Returns the whole page. Fails if it is truncated or past the limit. */
struct span html_load(struct input *input);
/* Calls the handler for each row, with input->line set. Tooltips complete truncated names. */
void html_rows(struct input *input, html_row_handler *handler, void *context);

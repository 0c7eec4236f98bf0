/* One of MAQAO's HTML pages as rows of cells, on libxml2. */
#pragma once

#include "io/sheet.h"

struct html_row {
    struct cells cells;
    const struct span *tooltips; /* beside the cells; their entities are not decoded */
    const char *table; /* its table's id; "h3" for a heading and "li" for an item outside tables */
    bool is_loop;      /* a loop, listed under its function */
    bool is_leaf;      /* marked as having no rows under it */
};

typedef void html_row_handler(const struct html_row *row, void *context);

/* The text of the <title> in the head of a page. */
struct span html_title(struct span head);
/* The whole page; fails if it is cut or past the limit. */
struct span html_load(struct input *input);
/* Calls the handler for each row, with input->line set. A cut name comes whole from its tooltip. */
void html_rows(struct input *input, html_row_handler *handler, void *context);

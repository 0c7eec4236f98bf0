/* Reads one of MAQAO's HTML pages as rows of fields, with libxml2. */
#pragma once

#include "io/sheet.h"

struct html_row {
    struct sheet_row fields;     /* A row has at least one field. */
    const struct span *tooltips; /* A field's tooltip may be empty, and is not decoded. */
    /*
     * `table` is the id of the row's <table>. An <h3> or <li> outside any table is passed as a row
     * with one field, and has "h3" or "li" here.
     */
    struct span table;
    bool is_loop; /* The row is a loop, listed under its function. */
    bool is_leaf; /* The page marks the row as having no rows under it. */
};

typedef void html_row_handler(const struct html_row *row, void *context);

/* Returns the text of the <title> in the head of a page. */
struct span html_title(struct span head);
/* Returns the whole page. Fails if it is truncated, has a NUL byte or is larger than the limit. */
struct span html_load(struct input *input);
/* Calls the handler for each row, heading and list item of a page, with input->line set. */
void html_rows(struct input *input, html_row_handler *handler, void *context);

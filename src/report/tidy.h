/* The comparison as one flat table, with a record for each run and row, always with the same
 * fields. */
#pragma once

#include "report/comparison.h"

enum field_type {
    FIELD_TEXT,
    FIELD_TRUTH, /* Its text is "true" or "false". */
    FIELD_COUNT,
    FIELD_MEASURE
};

/* An absent value is NULL or NaN. */
struct field {
    enum field_type type;
    const char *text;
    double number;
};

typedef VEC(struct field) field_list;
typedef void record_visitor(const field_list *fields, void *context);

/* Returns the names of the fields, with commas between. */
const char *tidy_header(struct pool *pool, const comparison *c);
void tidy_visit(struct pool *pool, const comparison *c, record_visitor *visit, void *context);

/* A parameter that some run has, with a title that suits both a column and a metric's label. */
struct parameter_column {
    const char *name, *title;
};

typedef VEC(struct parameter_column) parameter_columns;

parameter_columns tidy_parameters(struct pool *pool, const comparison *c);

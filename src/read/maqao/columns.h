/* What all of MAQAO's tables share: metric titles, cells of figures, and no total. */
#pragma once

#include "io/sheet.h"
#include "model/profile.h"

/* The metric that a column title names, or NO_METRIC. */
enum metric column_metric(struct span title);

/* Where the metrics of one run stand in a row. */
struct metric_columns {
    size_t count;
    struct {
        enum metric metric;
        size_t index;
    } at[METRIC_COUNT];
};

/* Skips NO_METRIC, and a metric that has a column already. */
void metric_columns_add(struct metric_columns *columns, enum metric metric, size_t index);
/* Finds the metrics among titles `first` to `end`. */
struct metric_columns metric_columns_find(struct cells titles, size_t first, size_t end);

/* Reads the cells `offset` past those columns. Returns false if none holds a figure. */
bool metric_columns_read(const struct metric_columns *columns, const struct input *input,
                         struct number_style *style, struct cells row, size_t offset,
                         struct values *values);

/* A number of an analysis, which may have had nothing to divide by: "nan" is absent too. Of two
 * estimates, "7.70 - 7.08", it is the first. */
double maqao_number(const struct input *input, struct number_style *style, struct span cell);
/* One of MAQAO's CSVs, which a spreadsheet may have saved with another separator after `title`. */
struct sheet *maqao_sheet(struct input *input, const char *title);

/* Works out what follows from the functions' rows and the totals, before loops are carved. */
void maqao_finish_profile(struct profile *profile, const struct number_style *style);

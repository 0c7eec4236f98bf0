/* What all of MAQAO's tables share: the titles of metrics, cells of figures, and no total. */
#pragma once

#include "io/sheet.h"
#include "read/reading.h"

/* Returns the metric that a title names, or NO_METRIC. */
enum metric column_metric(struct span title);

/* This says where the metrics of one run stand in a row. */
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

/* Reads a result of an analysis, where "nan" is absent. Of "7.70 - 7.08" it takes the first. */
double maqao_number(const struct input *input, struct number_style *style, struct span cell);
/* Opens one of MAQAO's CSVs, with whichever separator follows `title`. */
struct sheet *maqao_sheet(struct input *input, const char *title, bool multiline);

/* Works out what follows from the functions' rows and the totals, before loops are carved. */
void maqao_finish_profile(struct profile *profile, const struct number_style *style);

/*
 * Takes the runs from `first` on for a scalability study of one build, which may be NULL. If their
 * threads or processes differ, those become parameters. Returns whether they do.
 */
bool maqao_mark_study(struct reading *reading, size_t first, const char *build);

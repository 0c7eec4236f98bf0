/* Tidy CSV, on libcsv: one row per run and function, always with the same columns. */
#include "base/text.h"
#include "write/output.h"

#include <csv.h>

static void put_text(struct text *line, const char *text)
{
    text_append(line, span_of(","));
    if (!text)
        return;
    struct span field = text_escape(line->pool, span_of(text), ESCAPE_CONTROLS);
    /* A spreadsheet takes a leading apostrophe to mean that the rest is text, not a formula. */
    char first = span_first(span_trim(field));
    if (first && strchr("=+-@", first))
        field = span_of(pool_printf(line->pool, "'%.*s", SPAN_ARGS(field)));
    size_t room = 2 * field.length + 3;
    VEC_RESERVE(line->pool, line->bytes, line->bytes.count + room);
    line->bytes.count +=
        csv_write(line->bytes.at + line->bytes.count, room, field.at, field.length);
}

/* Readers guess a column's type from its first rows, so a measure always has its point. */
static void put_number(struct text *line, double value, bool is_count)
{
    char digits[1 + NUMBER_TEXT_SIZE] = ",";
    size_t length = isfinite(value) ? number_format(digits + 1, value) : 0;
    text_append(line, (struct span){digits, 1 + length});
    if (length && !is_count && value == floor(value) && !strchr(digits, 'e'))
        text_append(line, span_of(".0"));
}

static void end_line(struct output *out, struct text *line)
{
    text_append(line, span_of("\n"));
    output_write(out, span_from(text_span(line), 1));
    line->bytes.count = 0;
}

/* The columns of later metrics follow those of the run, so that none ever changes its position. */
#define FIRST_LATER_METRIC METRIC_WALL_TIME

static void write_metric_titles(struct output *out, enum metric first, enum metric end)
{
    for (enum metric metric = first; metric < end; metric++)
        output_printf(out, ",%s,delta_%s", metrics[metric].key, metrics[metric].key);
}

static void write_header(struct output *out, const comparison *c)
{
    const struct evidence *e = c->diff.evidence;
    output_text(out, "run,function,module,category,source,status");
    write_metric_titles(out, 0, FIRST_LATER_METRIC);
    output_printf(out,
                  ",significant,baseline,basis,run_rank,run_verdict,run_total_%s,run_delta_pct",
                  e->basis.kind == BASIS_SHARE     ? "s"
                  : metric_is_count(e->basis.cost) ? metrics[e->basis.cost].key
                                                   : "s");
    write_metric_titles(out, FIRST_LATER_METRIC, METRIC_COUNT);
    output_text(out, "\n");
}

static const struct change nothing = {PRESENT_IN_NEITHER, ABSENT, ABSENT, ABSENT, false};

static void put_metrics(struct text *line, const comparison *c, const struct row *row,
                        struct cell own, struct cell base, enum metric first, enum metric end)
{
    const struct evidence *e = c->diff.evidence;
    for (enum metric metric = first; metric < end; metric++) {
        struct change change =
            row && e->basis.has_metric[metric] ? cell_change(e, row, own, base, metric) : nothing;
        put_number(line, change.value, metric_is_count(metric));
        put_number(line, change.delta, metric_is_count(metric));
    }
}

static void write_row(struct output *out, struct text *line, const comparison *c,
                      const struct row *row, size_t run)
{
    const struct evidence *e = c->diff.evidence;
    const struct outcome *outcome = &c->diff.ranking.outcomes[run];
    struct cell own = row ? cell_at(e, row, run) : (struct cell){0},
                base = row ? cell_at(e, row, baseline_of(e, run)) : own;
    struct change cost = row ? cell_change(e, row, own, base, e->basis.cost) : nothing;
    put_text(line, outcome->name);
    put_text(line, !row ? NULL : row->is_spot ? row->within->name : row->about->name);
    put_text(line, row ? row_module(row) : NULL);
    put_text(line, row ? row->about->category : NULL);
    put_text(line, !row ? NULL : row->is_spot ? row->about->name : row->about->source);
    put_text(line, presence_names[cost.presence]);
    put_metrics(line, c, row, own, base, 0, FIRST_LATER_METRIC);
    bool tested = row && row->tests && is_known(row->tests[run].p_value);
    text_append(line, span_of(!tested ? "," : cost.significant ? ",true" : ",false"));
    put_text(line, e->plan.runs[baseline_of(e, run)].name);
    put_text(line, basis_names[e->basis.kind]);
    put_number(line, outcome->rank ? (double)outcome->rank : ABSENT, true);
    put_text(line, verdict_names[outcome->change.verdict]);
    put_number(line, ovdiff_run_total(c, run), metric_is_count(e->basis.cost));
    put_number(line, round_places(outcome->change.delta_pct, 4), false);
    put_metrics(line, c, row, own, base, FIRST_LATER_METRIC, METRIC_COUNT);
    end_line(out, line);
}

void write_csv(struct output *out, const comparison *c)
{
    const struct evidence *e = c->diff.evidence;
    struct text line = {.pool = out->pool};
    write_header(out, c);
    VEC_EACH (row, c->shown.chosen) {
        for (struct cell cell = {0}; cell_next(e, *row, &cell);) {
            write_row(out, &line, c, *row, cell.references->run);
        }
    }
    /* A run with a total alone, as from a QaaS CSV, still has its row. */
    for (size_t run = 0; run < e->plan.count; run++)
        if (!e->plan.runs[run].repeats.at[0]->symbols.count)
            write_row(out, &line, c, NULL, run);
}

#include "report/selection.h"

#include "base/text.h"
#include "compare/paths/paths.h"
#include "report/fit/labels.h"

enum {
    PAIR_LINES = 7, /* With this many lines, a comparison of two builds fits a 24-line terminal. */
    RANKING_LINES = 10,
    PROFILE_LINES = 20,
    WATERFALL_LINES = 8,
    HEAVIEST_LINES = 2 /* This many of the heaviest functions get a line even if unchanged. */
};

/* Rows compete for lines by their change plus this fraction of their cost, so large rows show. */
static const double cost_weight = 0.05;

/* ---- Lines ---- */

struct candidate {
    size_t index;
    double prominence;
};

static int in_table_order(const void *first, const void *second)
{
    const struct candidate *a = first, *b = second;
    return ORDER(a->index, b->index);
}

static int most_prominent_first(const void *first, const void *second)
{
    const struct candidate *a = first, *b = second;
    int order = ORDER(b->prominence, a->prominence);
    return order ? order : in_table_order(a, b);
}

/* Returns up to `most` of the heaviest and the most changed rows. */
static line_list pick_lines(struct pool *pool, const struct evidence *e, const row_list *rows,
                            enum metric metric, size_t most, double least_pct)
{
    VEC(struct candidate) candidates = {0};
    for (size_t i = 0; i < rows->count; i++) {
        const struct row *row = rows->at[i];
        double prominence = row->largest_change + cost_weight * row->weight;
        if (metric == METRIC_INCLUSIVE)
            prominence = inclusive_prominence(e, row);
        else if (i > 0 && row->share < least_pct)
            continue;
        else if (i < HEAVIEST_LINES && least_pct > 0)
            prominence = INFINITY;
        VEC_PUSH(pool, candidates, (struct candidate){i, prominence});
    }
    VEC_SORT(candidates, most_prominent_first);
    candidates.count = at_most(candidates.count, most);
    if (metric != METRIC_INCLUSIVE)
        VEC_SORT(candidates, in_table_order);
    line_list lines = {0};
    VEC_EACH (candidate, candidates)
        VEC_PUSH(pool, lines, (struct line){.term.row = rows->at[candidate->index]});
    return lines;
}

static bool is_worth_showing(const struct evidence *e, const struct remainder *sum,
                             double least_pct)
{
    for (size_t run = 0; run < e->plan.count; run++)
        if (fabs(sum->baselines[run] + sum->deltas[run]) > e->totals[run].value * least_pct / 100)
            return true;
    return false;
}

void lines_add_sums(struct pool *pool, const struct diff *d, line_list *lines)
{
    const struct evidence *e = d->evidence;
    const struct remainder *first = &d->table->remainders.at[0];
    if (first->kind == REMAINDER_OUTSIDE && is_worth_showing(e, first, 2 * WORTH_SHOWING_PCT))
        VEC_PUSH(pool, *lines, (struct line){.term.sum = first});
    term_list terms = {0};
    VEC_EACH (line, *lines)
        VEC_PUSH(pool, terms, line->term);
    const struct remainder *rest = rest_of_totals(pool, d, &terms);
    if (is_worth_showing(e, rest, 0.001))
        VEC_PUSH(pool, *lines, (struct line){.term.sum = rest});
}

line_list lines_of_change(struct pool *pool, const struct diff *d, size_t most, double least_pct)
{
    const struct evidence *e = d->evidence;
    row_list rows = {0};
    VEC_EACH (row, d->table->contributors)
        if (!d->table->kernel || !row_is_kernel(*row))
            VEC_PUSH(pool, rows, *row);
    bool shows_kernel = d->table->kernel &&
                        (least_pct == 0 || is_worth_showing(e, d->table->kernel, 2 * least_pct));
    line_list lines = pick_lines(pool, e, &rows, e->basis.cost,
                                 most - (shows_kernel && least_pct > 0), least_pct);
    if (shows_kernel)
        VEC_PUSH(pool, lines, (struct line){.term.sum = d->table->kernel});
    lines_add_sums(pool, d, &lines);
    return lines;
}

static bool is_part_of(const struct row *row, struct term whole)
{
    if (whole.row)
        return row->fold == whole.row->fold;
    if (whole.sum->kind == REMAINDER_KERNEL)
        return row_is_kernel(row) && row->contributes;
    return whole.sum->kind == REMAINDER_WAITING && row->fold == FOLD_WAITING;
}

line_list lines_unfold(struct pool *pool, const struct diff *d, const line_list *folded)
{
    line_list lines = {0};
    VEC_EACH (line, *folded) {
        VEC_PUSH(pool, lines, *line);
        if (line->term.row && !line->term.row->is_runtime)
            continue;
        VEC_EACH (row, d->table->rows)
            if (is_part_of(*row, line->term))
                VEC_PUSH(pool, lines, (struct line){{.row = *row}, true});
    }
    return lines;
}

line_list lines_of_waterfall(struct pool *pool, const struct diff *d)
{
    const struct evidence *e = d->evidence;
    if (!d->table->contributors.count || !e->basis.has_metric[e->basis.cost])
        return (line_list){0};
    return lines_of_change(pool, d, WATERFALL_LINES, WORTH_SHOWING_PCT);
}

/* ---- The rows that --filter and --function name ---- */

/* A row is wanted by a name or by a pattern, which may match its label or one of its symbols. */
struct wanted {
    const char *name;
    const regex_t *pattern;
    bool ignores_symbols;
};

static bool is_wanted(const char *text, struct wanted wanted)
{
    struct span rest = span_of(text);
    if (!wanted.name)
        return pattern_matches(wanted.pattern, text);
    /* A name without a parameter list matches all of its overloads. */
    return span_strip_prefix(&rest, wanted.name) && (!rest.length || rest.at[0] == '(');
}

static bool row_matches(const struct diff *d, const struct row *row, struct wanted wanted)
{
    const struct evidence *e = d->evidence;
    if (is_wanted(row->label, wanted) || (row->within && is_wanted(row->within->name, wanted)) ||
        is_wanted(row->about->name, wanted))
        return true;
    const struct symbol *previous = NULL;
    for (size_t i = 0; row->is_listed && !wanted.ignores_symbols && i < row->count; i++) {
        const struct symbol *symbol = reference_symbol(e, &row->references[i]);
        if (symbol != previous && is_wanted(symbol->name, wanted))
            return true;
        previous = symbol;
    }
    return false;
}

static row_list matching_rows(struct pool *pool, const struct diff *d, const row_list *rows,
                              struct wanted wanted)
{
    row_list matching = {0};
    VEC_EACH (row, *rows)
        if (row_matches(d, *row, wanted))
            VEC_PUSH(pool, matching, *row);
    return matching;
}

/* A symbol also holds the functions inlined in it, so symbols are tried only after rows' names. */
static row_list rows_called(struct pool *pool, const struct diff *d, const row_list *rows,
                            const char *name)
{
    row_list called =
        matching_rows(pool, d, rows, (struct wanted){.name = name, .ignores_symbols = true});
    return called.count ? called : matching_rows(pool, d, rows, (struct wanted){.name = name});
}

/* Leaves out template arguments and parameters, so "f(int)::g<...>" becomes "f::g". */
static struct span without_arguments(struct pool *pool, const char *name)
{
    struct text text = {.pool = pool};
    size_t depth = 0;
    for (const char *at = name; *at; at++) {
        depth += *at == '<' || *at == '(';
        text_append(&text, (struct span){at, !depth});
        depth -= depth && (*at == '>' || *at == ')');
    }
    return text_span(&text);
}

/* Returns whether the label names a lambda in the function, or a template instantiated for one. */
static bool has_lambda_of(struct pool *pool, const char *label, const char *function)
{
    for (const char *at = label; *function && (at = strstr(at, function)); at++) {
        if (at > label && is_word(at[-1]))
            continue;
        struct span rest = without_arguments(pool, at + strlen(function));
        span_strip_prefix(&rest, " const");
        if (span_starts(rest, "::{lambda") || span_starts(rest, "::$_"))
            return true;
    }
    return false;
}

/* A programmer names a C++ function without its arguments, and often without its scope. */
static row_list rows_called_briefly(struct pool *pool, const row_list *rows, const char *name)
{
    row_list called = {0};
    struct span wanted = without_arguments(pool, name);
    VEC_EACH (row, *rows) {
        struct pool *scratch = pool_child(pool);
        const char *label = ((*row)->within ? (*row)->within : (*row)->about)->name;
        struct span scope = without_arguments(scratch, label);
        bool is_named = !strchr(name, '(') && wanted.length && span_strip_tail(&scope, wanted) &&
                        (!scope.length || span_ends(scope, "::"));
        if (is_named || has_lambda_of(scratch, label, name))
            VEC_PUSH(pool, called, *row);
        pool_free(scratch);
    }
    return called;
}

static row_list find_detailed(struct pool *pool, const struct diff *d, const char *name)
{
    const struct table *table = explained_table(d);
    row_list detailed = rows_called(pool, d, &table->rows, name);
    if (!detailed.count)
        detailed = rows_called(pool, d, &table->contributors, name);
    bool has_function = false;
    VEC_EACH (row, detailed)
        has_function |= !has_lambda_of(pool, (*row)->label, name);
    if (!has_function)
        detailed = rows_called_briefly(pool, &table->rows, name);
    if (detailed.count)
        return detailed;
    string_list alike = {0};
    VEC_EACH (row, d->table->rows)
        if (strcasestr((*row)->label, name))
            VEC_PUSH(pool, alike, brief_name(pool, (*row)->label));
    pool_fail(pool, OVDIFF_ERROR_OPTION, "--function: no function is called '%s'%s%s", name,
              alike.count
                  ? "; names that hold it are "
                  : "; --all lists them. One that every build inlined is part of its caller",
              text_list(pool, &alike, 8));
}

/* ---- The selection ---- */

static void choose_metric(struct pool *pool, const struct basis *basis, enum metric wanted,
                          struct selection *shown)
{
    /* "--metric time" on profiles that only count events falls back on their count. */
    shown->metric_was_chosen =
        wanted != NO_METRIC && (wanted != METRIC_TIME || basis->has_metric[wanted]);
    shown->metric = shown->metric_was_chosen ? wanted : basis->cost;
    string_list known = {0};
    for (enum metric metric = 0; metric < METRIC_COUNT; metric++) {
        if (!basis->has_metric[metric])
            continue;
        VEC_PUSH(pool, known, metrics[metric].option);
        if (!shown->metric_was_chosen && !basis->has_metric[shown->metric])
            shown->metric = metric;
    }
    if (shown->metric_was_chosen && !basis->has_metric[wanted])
        pool_fail(pool, OVDIFF_ERROR_OPTION, "--metric: the input has no %s; it has %s",
                  metrics[wanted].option,
                  known.count ? text_list(pool, &known, METRIC_COUNT) : "no functions");
}

static size_t most_lines(const struct diff *d, const ovdiff_options *options, bool folds)
{
    if (options->top || options->all)
        return options->top ? options->top : SIZE_MAX;
    if (!folds)
        return PROFILE_LINES;
    return d->evidence->plan.count == 2 ? PAIR_LINES : RANKING_LINES;
}

static void choose_lines(struct pool *pool, const struct diff *d, const ovdiff_options *options,
                         struct selection *shown)
{
    const struct evidence *e = d->evidence;
    enum grouping grouping = d->table->grouping;
    bool narrowed = options->filter || options->function;
    /* A folded table has one line for each of the OpenMP runtime, MPI and the kernel. */
    bool folds = !narrowed && e->plan.count > 1 && shown->metric != METRIC_INCLUSIVE &&
                 grouping != GROUP_SYMBOL && grouping != GROUP_MODULE;
    const row_list *rows = folds ? &d->table->contributors : &shown->chosen;
    size_t most = most_lines(d, options, folds);
    /* A table by file, module or category has few rows, so it can show much smaller ones. */
    double least_pct = grouping_is_coarse(grouping) ? WORTH_SHOWING_PCT / 50 : WORTH_SHOWING_PCT;
    if (options->top || options->all || narrowed)
        least_pct = 0;
    shown->lines_add_up = shown->metric == e->basis.cost && !narrowed &&
                          (folds || e->basis.costs_add_up) && rows->count;
    if (folds && shown->lines_add_up) {
        shown->lines = lines_of_change(pool, d, most, least_pct);
    } else {
        shown->lines = pick_lines(pool, e, rows, shown->metric, most, least_pct);
        if (shown->lines_add_up)
            lines_add_sums(pool, d, &shown->lines);
        else
            shown->hidden_rows = rows->count - shown->lines.count;
    }
    if (folds && options->all && grouping == GROUP_FUNCTION)
        shown->lines = lines_unfold(pool, d, &shown->lines);
}

struct selection select_rows(struct pool *pool, const struct diff *d, const ovdiff_options *options)
{
    struct selection shown = {.chosen = d->table->rows,
                              .shows_all = options->all,
                              .was_asked_for = options->all || options->top || options->filter ||
                                               options->metric != NO_METRIC ||
                                               options->grouping != GROUP_FUNCTION,
                              .top = options->top};
    choose_metric(pool, &d->evidence->basis, options->metric, &shown);
    if (options->function) {
        shown.detailed = find_detailed(pool, d, options->function);
        shown.chosen = rows_called(pool, d, &d->table->rows, options->function);
    }
    if (options->filter)
        shown.chosen =
            matching_rows(pool, d, &shown.chosen, (struct wanted){.pattern = options->filter});
    choose_lines(pool, d, options, &shown);
    shown.dashboard_rows = options->all || options->top ? d->table->contributors : d->table->hot;
    if (options->filter || options->function)
        shown.dashboard_rows = shown.chosen;
    if (options->top) {
        shown.chosen.count = at_most(shown.chosen.count, options->top);
        shown.dashboard_rows.count = at_most(shown.dashboard_rows.count, options->top);
    }
    shown.has_all_rows = shown.chosen.count == d->table->rows.count;
    return shown;
}

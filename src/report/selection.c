#include "report/selection.h"

#include "base/text.h"
#include "report/fit/labels.h"

enum {
    PAIR_LINES = 7, /* With these, a comparison of two builds fits 24 lines. */
    RANKING_LINES = 10,
    PROFILE_LINES = 20
};

static void choose_metric(struct pool *pool, const struct diff *d, enum metric wanted,
                          struct selection *shown)
{
    const struct evidence *e = d->evidence;
    bool is_default =
        wanted == NO_METRIC || (wanted == METRIC_TIME && !e->basis.has_metric[wanted]);
    shown->metric = is_default ? e->basis.cost : wanted;
    shown->metric_was_chosen = !is_default;
    string_list known = {0};
    for (enum metric metric = 0; metric < METRIC_COUNT; metric++) {
        if (e->basis.has_metric[metric])
            VEC_PUSH(pool, known, metrics[metric].option);
        if (is_default && !e->basis.has_metric[shown->metric] && e->basis.has_metric[metric])
            shown->metric = metric;
    }
    if (!is_default && !e->basis.has_metric[wanted])
        pool_fail(pool, OVDIFF_ERROR_OPTION, "--metric: the input has no %s; it has %s",
                  metrics[wanted].option,
                  known.count ? text_list(pool, &known, METRIC_COUNT) : "no functions");
}

/* A row is wanted by its label or by any of its symbols, whole or as a pattern. */
struct wanted {
    const char *name;
    const regex_t *pattern;
    bool by_label_alone;
};

static bool is_wanted(const char *text, struct wanted wanted)
{
    struct span rest = span_of(text);
    if (!wanted.name)
        return pattern_matches(wanted.pattern, text);
    /* A bare name asks for all of its overloads. */
    return span_strip_prefix(&rest, wanted.name) && (!rest.length || rest.at[0] == '(');
}

static bool row_matches(const struct diff *d, const struct row *row, struct wanted wanted)
{
    const struct evidence *e = d->evidence;
    if (is_wanted(row->label, wanted) || (row->within && is_wanted(row->within->name, wanted)) ||
        is_wanted(row->about->name, wanted))
        return true;
    const struct symbol *previous = NULL;
    for (size_t i = 0; row->is_listed && !wanted.by_label_alone && i < row->count; i++) {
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

/* A symbol also holds the functions inlined in it, so a row's own name comes first. */
static row_list rows_called(struct pool *pool, const struct diff *d, const row_list *rows,
                            const char *name)
{
    row_list called =
        matching_rows(pool, d, rows, (struct wanted){.name = name, .by_label_alone = true});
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

static bool is_lambda(struct span name)
{
    return span_starts(name, "::{lambda") || span_starts(name, "::$_");
}

/* Tells whether the label is that of a lambda in the function, or of a template made for one. */
static bool has_lambda_of(struct pool *pool, const char *label, const char *function)
{
    for (const char *at = label; *function && (at = strstr(at, function)); at++) {
        if (at > label && is_word(at[-1]))
            continue;
        struct span rest = without_arguments(pool, at + strlen(function));
        span_strip_prefix(&rest, " const");
        if (is_lambda(rest))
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
        shown->lines = lines_pick(pool, e, rows, shown->metric, most, least_pct);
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
                              .waterfall = lines_of_waterfall(pool, d),
                              .shows_all = options->all,
                              .was_asked_for = options->all || options->top || options->filter ||
                                               options->metric != NO_METRIC ||
                                               options->grouping != GROUP_FUNCTION,
                              .top = options->top};
    choose_metric(pool, d, options->metric, &shown);
    if (options->function) {
        shown.detailed = find_detailed(pool, d, options->function);
        shown.chosen = rows_called(pool, d, &d->table->rows, options->function);
    }
    if (options->filter)
        shown.chosen =
            matching_rows(pool, d, &shown.chosen, (struct wanted){.pattern = options->filter});
    choose_lines(pool, d, options, &shown);
    shown.tracked = options->all || options->top ? d->table->contributors : d->table->hot;
    if (options->filter || options->function)
        shown.tracked = shown.chosen;
    if (options->top) {
        shown.chosen.count = at_most(shown.chosen.count, options->top);
        shown.tracked.count = at_most(shown.tracked.count, options->top);
    }
    shown.has_all_rows = shown.chosen.count == d->table->rows.count;
    return shown;
}

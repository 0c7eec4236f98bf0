/* Chooses what is shown: --metric, --filter, --function, --top and --all. */
#include "base/text.h"
#include "diff/steps.h"
#include "names/categories.h"

enum {
    DEFAULT_LINES = 12,
    PROFILE_LINES = 20,
    WATERFALL_LINES = 8
};

/* Below this share of a run's total, a line is not worth showing unasked. */
static const double worth_showing_pct = 0.5;

static void choose_metric(comparison *c, enum metric wanted)
{
    bool is_default = wanted == NO_METRIC || (wanted == METRIC_TIME && !c->has_metric[wanted]);
    c->metric = is_default ? c->cost : wanted;
    c->metric_was_chosen = !is_default;
    string_list known = {0};
    for (enum metric metric = 0; metric < METRIC_COUNT; metric++) {
        if (c->has_metric[metric])
            VEC_PUSH(c->pool, known, metrics[metric].option);
        if (is_default && !c->has_metric[c->metric] && c->has_metric[metric])
            c->metric = metric;
    }
    if (!is_default && !c->has_metric[wanted])
        pool_fail(c->pool, OVDIFF_ERROR_OPTION, "--metric: the input has no %s; it has %s",
                  metrics[wanted].option,
                  known.count ? text_list(c->pool, &known, METRIC_COUNT) : "no functions");
}

/* A row is wanted by its label or by any of its symbols, whole or as a pattern. */
struct wanted {
    const char *name;
    const regex_t *pattern;
};

static bool is_wanted(const char *text, struct wanted wanted)
{
    struct span rest = span_of(text);
    if (!wanted.name)
        return pattern_matches(wanted.pattern, text);
    /* A bare name asks for all of its overloads. */
    return span_strip_prefix(&rest, wanted.name) && (!rest.length || rest.at[0] == '(');
}

static bool row_matches(const comparison *c, const struct row *row, struct wanted wanted)
{
    if (is_wanted(row->label, wanted) || is_wanted(row->about->name, wanted))
        return true;
    const struct symbol *previous = NULL;
    for (size_t i = 0; row->is_listed && i < row->count; i++) {
        const struct symbol *symbol = entry_symbol(c, &row->entries[i]);
        if (symbol != previous && is_wanted(symbol->name, wanted))
            return true;
        previous = symbol;
    }
    return false;
}

static row_list matching_rows(const comparison *c, const row_list *rows, struct wanted wanted)
{
    row_list matching = {0};
    VEC_EACH (row, *rows)
        if (row_matches(c, *row, wanted))
            VEC_PUSH(c->pool, matching, *row);
    return matching;
}

static void choose_detail(comparison *c, const char *name)
{
    c->detailed = matching_rows(c, &c->rows, (struct wanted){.name = name});
    if (!c->detailed.count)
        c->detailed = matching_rows(c, &c->contributors, (struct wanted){.name = name});
    if (c->detailed.count)
        return;
    string_list alike = {0};
    VEC_EACH (row, c->rows)
        if (strcasestr((*row)->label, name))
            VEC_PUSH(c->pool, alike, (*row)->label);
    pool_fail(c->pool, OVDIFF_ERROR_OPTION, "--function: no function is called '%s'%s%s", name,
              alike.count ? "; names that hold it are " : "; --all lists them",
              text_list(c->pool, &alike, 8));
}

/* How much a row changed, or for inclusive cost, which self cost says nothing of, how large it is.
 */
static double prominence(const comparison *c, const struct row *row, enum metric metric)
{
    double largest = 0;
    for (size_t offset = 0; metric == METRIC_INCLUSIVE && offset < row->count;) {
        struct cell cell = cell_from(c, row, offset);
        largest = larger(largest, cell_value(cell, metric));
        offset += cell.count;
    }
    return metric == METRIC_INCLUSIVE ? largest : row->swing;
}

struct candidate {
    size_t index;
    double prominence;
};

static int most_prominent_first(const void *first, const void *second)
{
    const struct candidate *a = first, *b = second;
    int order = ORDER(b->prominence, a->prominence);
    return order ? order : ORDER(a->index, b->index);
}

/* Takes the heaviest and the most changed rows in turns. */
static line_list pick_lines(comparison *c, const row_list *rows, enum metric metric, size_t most,
                            double least_pct)
{
    VEC(struct candidate) candidates = {0};
    bool by_prominence = metric == METRIC_INCLUSIVE;
    for (size_t i = 0; i < rows->count; i++)
        if (by_prominence || rows->at[i]->share >= least_pct || i < 3)
            VEC_PUSH(c->pool, candidates,
                     (struct candidate){i, prominence(c, rows->at[i], metric)});
    bool *picked = POOL_ARRAY(c->pool, bool, rows->count);
    struct candidate *heaviest = POOL_ARRAY(c->pool, struct candidate, candidates.count);
    for (size_t i = 0; i < candidates.count; i++)
        heaviest[i] = candidates.at[i];
    VEC_SORT(candidates, most_prominent_first);
    line_list lines = {0};
    for (size_t turn = 0, count = 0; turn < 2 * candidates.count && count < most; turn++) {
        size_t index = (turn % 2 || by_prominence ? candidates.at : heaviest)[turn / 2].index;
        if (!picked[index] && by_prominence)
            VEC_PUSH(c->pool, lines, (struct line){.row = rows->at[index]});
        count += !picked[index];
        picked[index] = true;
    }
    for (size_t i = 0; i < rows->count && !by_prominence; i++)
        if (picked[i])
            VEC_PUSH(c->pool, lines, (struct line){.row = rows->at[i]});
    return lines;
}

static bool is_worth_showing(const comparison *c, const struct remainder *sum, double least_pct)
{
    for (size_t run = 0; run < c->run_count; run++)
        if (fabs(sum->baseline + sum->deltas[run]) > c->outcomes[run].total * least_pct / 100)
            return true;
    return false;
}

/* Adds the large remainders, and one line for all else, so that each column adds up. */
static void add_sums(comparison *c, line_list *lines)
{
    struct remainder *rest = POOL_NEW(c->pool, struct remainder);
    double base = c->outcomes[c->baseline].total;
    *rest = (struct remainder){EVERYTHING_ELSE, "rest", base,
                               POOL_ARRAY(c->pool, double, c->run_count)};
    line_list sums = {0};
    VEC_EACH (remainder, c->remainders)
        if (is_worth_showing(c, remainder, 2 * worth_showing_pct))
            VEC_PUSH(c->pool, sums, (struct line){.sum = remainder});
    VEC_EACH (line, sums)
        VEC_PUSH(c->pool, *lines, *line);
    for (size_t run = 0; run < c->run_count; run++) {
        double left = c->outcomes[run].delta;
        VEC_EACH (line, *lines) {
            struct change change = line_change(c, line, run, c->cost);
            left -= or_zero(change.delta);
            rest->baseline -= run == c->baseline ? or_zero(change.baseline) : 0;
        }
        rest->deltas[run] = round_noise(left, larger(base, c->outcomes[run].total));
    }
    rest->baseline = round_noise(rest->baseline, base);
    if (!is_worth_showing(c, rest, 0.001))
        return;
    VEC_PUSH(c->pool, *lines, (struct line){0});
    struct line *place = &lines->at[lines->count - 1 - sums.count];
    memmove(place + 1, place, sums.count * sizeof *place);
    *place = (struct line){.sum = rest};
}

/* Lists each runtime's own functions under it, and at the end those that contribute nothing. */
static line_list unfold(comparison *c, const line_list *folded)
{
    line_list lines = {0};
    VEC_EACH (line, *folded) {
        VEC_PUSH(c->pool, lines, *line);
        bool is_waiting = line->sum && !strcmp(line->sum->kind, "waiting");
        if (!is_waiting && !(line->row && line->row->is_runtime))
            continue;
        VEC_EACH (row, c->rows) {
            const struct function *about = (*row)->about;
            bool waits = c->cost == METRIC_MAX_TIME &&
                         (about->is_waiting || !text_order(about->category, CATEGORY_OPENMP));
            if (is_waiting ? waits
                           : !waits && !text_order(about->category, line->row->about->category))
                VEC_PUSH(c->pool, lines, (struct line){.row = *row, .is_nested = true});
        }
    }
    return lines;
}

static void choose_lines(comparison *c, const ovdiff_options *options)
{
    bool narrowed = options->filter || options->function;
    bool folds = !narrowed && c->run_count > 1 && c->metric != METRIC_INCLUSIVE &&
                 c->grouping != GROUP_SYMBOL && c->grouping != GROUP_MODULE;
    const row_list *rows = folds ? &c->contributors : &c->chosen;
    size_t most = options->top   ? options->top
                  : options->all ? SIZE_MAX
                  : folds        ? DEFAULT_LINES
                                 : PROFILE_LINES;
    /* The coarser groupings have few rows, and room for small ones. */
    double least_pct = options->top || options->all || narrowed ? 0
                       : c->grouping <= GROUP_SYMBOL            ? worth_showing_pct
                                                                : worth_showing_pct / 50;
    c->lines = pick_lines(c, rows, c->metric, most, least_pct);
    c->hidden_rows = rows->count - c->lines.count;
    c->lines_add_up =
        c->metric == c->cost && !narrowed && (folds || c->cost != METRIC_MAX_TIME) && rows->count;
    if (c->lines_add_up)
        add_sums(c, &c->lines);
    if (folds && options->all && c->grouping == GROUP_FUNCTION)
        c->lines = unfold(c, &c->lines);
    if (c->contributors.count && c->has_metric[c->cost]) {
        c->waterfall = pick_lines(c, &c->contributors, c->cost, WATERFALL_LINES, worth_showing_pct);
        add_sums(c, &c->waterfall);
    }
}

void select_rows(comparison *c, const ovdiff_options *options)
{
    choose_metric(c, options->metric);
    c->top = options->top;
    c->shows_all = options->all;
    c->chosen = c->rows;
    if (options->function) {
        choose_detail(c, options->function);
        c->chosen = matching_rows(c, &c->rows, (struct wanted){.name = options->function});
    }
    if (options->filter)
        c->chosen = matching_rows(c, &c->chosen, (struct wanted){.pattern = options->filter});
    choose_lines(c, options);
    c->tracked = options->filter || options->function ? c->chosen
                 : options->all || options->top       ? c->contributors
                                                      : c->hot;
    if (options->top) {
        c->chosen.count = c->chosen.count < options->top ? c->chosen.count : options->top;
        c->tracked.count = c->tracked.count < options->top ? c->tracked.count : options->top;
    }
}

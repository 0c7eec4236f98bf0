#include "report/page/outline.h"

#include "report/fit/labels.h"

#include <ctype.h>

/* The page lists at most this many loops, and this many lines, under one function. */
enum {
    MOST_LOOPS = 40,
    MOST_LINES = 8
};

/* These are the loops or the lines of a table, by the function that they lie in. */
struct hotspots_by_function {
    const struct table *table;
    size_t most;
    double least_pct;
    struct map list_of;
    VEC(row_list) lists;
};

struct builder {
    struct pool *pool;
    const struct evidence *e;
    const struct page_outline *first;
    struct page_outline outline;
    struct hotspots_by_function hotspots[2];
};

static void sort_hotspots(struct pool *pool, struct hotspots_by_function *hotspots)
{
    VEC_EACH (row, hotspots->table->rows) {
        if (!(*row)->is_hotspot || (*row)->share < hotspots->least_pct)
            continue;
        uint32_t list = *map_insert(pool, &hotspots->list_of, key_number((uintptr_t)(*row)->within),
                                    hotspots->lists.count);
        VEC_EXTEND(pool, hotspots->lists, (size_t)list + 1);
        if (hotspots->lists.at[list].count < hotspots->most)
            VEC_PUSH(pool, hotspots->lists.at[list], *row);
    }
}

static struct key term_key(struct term term)
{
    return key_number(term.row ? (uintptr_t)term.row : (uintptr_t)term.sum);
}

uint32_t outline_find(const struct page_outline *outline, struct term term)
{
    return map_get(&outline->by_term, term_key(term));
}

/* This key is the same against every baseline. A hotspot's name is not, but its first place is. */
static struct key lasting_key(const struct evidence *e, struct term term, const struct table *table)
{
    if (!term.row)
        return key_string(term.sum ? term.sum->name : NULL);
    if (!term.row->is_hotspot)
        return key_numbered(span_of(term.row->label), 1 + term.row->is_listed);
    return key_numbered(span_of(grouping_names[table->grouping]),
                        (uintptr_t)reference_symbol(e, term.row->references));
}

/* Returns the branch's id, or NO_INDEX if the first outline has no such branch. */
static uint32_t add_branch(struct builder *builder, struct term term, uint32_t parent,
                           const struct table *table)
{
    struct page_outline *outline = &builder->outline;
    struct key key = lasting_key(builder->e, term, table);
    uint32_t id =
        builder->first ? map_get(&builder->first->by_key, key) : (uint32_t)outline->branches.count;
    if (id == NO_INDEX)
        return id;
    if (!builder->first)
        map_insert(builder->pool, &outline->by_key, key, id);
    map_insert(builder->pool, &outline->by_term, term_key(term), id);
    VEC_PUSH(builder->pool, outline->branches, (struct branch){term, table, parent, id});
    return id;
}

static void add_hotspots(struct builder *builder, const struct row *function, uint32_t parent)
{
    for (const struct hotspots_by_function *hotspots = builder->hotspots;
         hotspots < builder->hotspots + COUNT_OF(builder->hotspots); hotspots++) {
        uint32_t list = map_get(&hotspots->list_of, key_number((uintptr_t)function->about));
        if (list < hotspots->lists.count)
            VEC_EACH (row, hotspots->lists.at[list])
                add_branch(builder, (struct term){.row = *row}, parent, hotspots->table);
    }
}

static void add_lines(struct builder *builder, const line_list *lines, const struct table *table)
{
    uint32_t holder = NO_INDEX;
    VEC_EACH (line, *lines) {
        uint32_t id = add_branch(builder, line->term, line->is_nested ? holder : NO_INDEX, table);
        holder = line->is_nested ? holder : id;
        if (line->term.row && id != NO_INDEX)
            add_hotspots(builder, line->term.row, id);
    }
}

static const struct remainder *total_term(struct pool *pool, const struct evidence *e)
{
    struct remainder *total = POOL_NEW(pool, struct remainder);
    *total = remainder_new(pool, e, "total", REMAINDER_REST);
    for (size_t run = 0; run < e->plan.count; run++) {
        total->baselines[run] = e->totals[baseline_of(e, run)].value;
        total->deltas[run] = total_delta(e, run);
    }
    return total;
}

struct page_outline outline_make(struct pool *pool, const comparison *c,
                                 const struct page_outline *first)
{
    const struct diff *d = &c->diff;
    const struct evidence *e = d->evidence;
    bool is_whole = first ? first->is_whole : c->shown.chosen.count == d->table->rows.count;
    bool folds =
        is_whole && e->plan.count > 1 && c->shown.metric != METRIC_INCLUSIVE &&
        (d->table->grouping == GROUP_FUNCTION || grouping_has_hotspots(d->table->grouping));
    struct builder builder = {
        .pool = pool,
        .e = e,
        .first = first,
        .outline = {.is_whole = is_whole, .adds_up = is_whole && (folds || e->basis.costs_add_up)},
        .hotspots = {{.table = d->loops, .most = MOST_LOOPS},
                     {.table = d->lines, .most = MOST_LINES, .least_pct = HOT_LINE_PCT}}};
    for (size_t i = 0; i < COUNT_OF(builder.hotspots); i++)
        if (builder.hotspots[i].table && d->table->grouping == GROUP_FUNCTION)
            sort_hotspots(pool, &builder.hotspots[i]);
    line_list lines = {0};
    if (folds && d->table->rows.count) {
        lines = lines_of_change(pool, d, SIZE_MAX, 0);
        lines = lines_unfold(pool, d, &lines);
    } else {
        VEC_EACH (row, *(first ? &d->table->rows : &c->shown.chosen))
            VEC_PUSH(pool, lines, (struct line){.term.row = *row});
        if (builder.outline.adds_up && lines.count)
            lines_add_sums(pool, d, &lines);
    }
    add_lines(&builder, &lines, d->table);
    add_branch(&builder, (struct term){.sum = total_term(pool, e)}, NO_INDEX, d->table);
    return builder.outline;
}

static int largest_first(const void *a, const void *b)
{
    return ORDER(*(const double *)b, *(const double *)a);
}

double outline_least_weight(struct pool *pool, const struct page_outline *outline, size_t most)
{
    VEC(double) weights = {0};
    VEC_EACH (branch, outline->branches)
        if (branch->term.row)
            VEC_PUSH(pool, weights, branch->term.row->weight);
    VEC_SORT(weights, largest_first);
    return weights.count > most ? nextafter(weights.at[most], INFINITY) : 0;
}

id_list outline_columns(struct pool *pool, const comparison *c)
{
    const struct evidence *e = c->diff.evidence;
    bool *is_placed = POOL_ARRAY(pool, bool, e->plan.count);
    id_list columns = runs_in_detail(pool, c);
    VEC_EACH (run, columns)
        is_placed[*run] = true;
    VEC_EACH (run, c->diff.ranking.order)
        if (!is_placed[*run] && !e->plan.entries[*run].failed)
            VEC_PUSH(pool, columns, *run);
    return columns;
}

/* Large losses must not bury the winner, nor large gains the one loser. */
static void bring_forward_the_other_extreme(const struct outcome *outcomes, id_list *runs)
{
    for (size_t i = 1; i < runs->count; i++) {
        uint32_t run = runs->at[i];
        bool leader_gains = outcomes[runs->at[0]].change.verdict == VERDICT_FASTER;
        if (outcomes[run].change.verdict == (leader_gains ? VERDICT_SLOWER : VERDICT_FASTER)) {
            memmove(runs->at + 2, runs->at + 1, (i - 1) * sizeof *runs->at);
            runs->at[1] = run;
            return;
        }
    }
}

id_list runs_by_interest(struct pool *pool, const comparison *c)
{
    id_list runs = {0};
    for (uint32_t run = 0; run < c->diff.evidence->plan.count; run++)
        if (is_compared(c->diff.evidence, run))
            VEC_PUSH(pool, runs, run);
    sort_most_changed_first(&c->diff, &runs);
    bring_forward_the_other_extreme(c->diff.ranking.outcomes, &runs);
    return runs;
}

/* A mention is how a sentence may spell a branch: by its name, or by a line within its ranges. */
struct mention {
    uint32_t branch;
    const char *name;
    struct source_range ranges[2];
};

struct mentions {
    struct pool *pool;
    const comparison *c;
    const struct page_outline *outline;
    VEC(struct mention) list;
};

static void mention_term(struct mentions *all, struct term term)
{
    uint32_t branch = term.row || term.sum ? outline_find(all->outline, term) : NO_INDEX;
    if (branch != NO_INDEX)
        VEC_PUSH(all->pool, all->list,
                 (struct mention){.branch = branch,
                                  .name = brief_label(all->pool, explained_table(&all->c->diff),
                                                      term_label(term))});
}

static void gather_mentions(struct mentions *all, size_t run)
{
    const struct diff *d = &all->c->diff;
    const struct main_terms *terms = &d->main_terms[run];
    for (size_t i = 0; i < terms->count; i++) {
        mention_term(all, terms->at[i]);
        mention_term(all, (struct term){.row = terms->callers[i]});
    }
    VEC_EACH (reason, d->reasons[run]) {
        mention_term(all, (struct term){.row = reason->function});
        mention_term(all, (struct term){.row = reason->partner});
        uint32_t hotspot = outline_find(all->outline, (struct term){.row = reason->hotspot});
        if (hotspot != NO_INDEX)
            VEC_PUSH(
                all->pool, all->list,
                (struct mention){hotspot, NULL, {reason->before.source, reason->after.source}});
    }
    VEC_EACH (cause, d->causes) {
        const char *function = cause->run == run ? finding_text(cause, "function") : NULL;
        VEC_EACH (row, d->functions->hot)
            if (function && !strcmp((*row)->label, function))
                mention_term(all, (struct term){.row = *row});
    }
}

/* Returns the length of the mention if the text starts with it, or else 0. */
static size_t mention_length(const struct mention *mention, const char *text)
{
    if (mention->name) {
        size_t length = strlen(mention->name);
        if (strncmp(text, mention->name, length) != 0)
            return 0;
        const char *after = text + length + (text[length] == '.');
        return is_word(*after) ? 0 : length;
    }
    struct span word = {text, strcspn(text, " ,")};
    while (word.length && !isdigit((unsigned char)word.at[word.length - 1]))
        word.length--;
    struct source_range range;
    bool is_mention = source_range_take(&(struct span){word.at, word.length}, &range) &&
                      (source_ranges_overlap(range, mention->ranges[0]) ||
                       source_ranges_overlap(range, mention->ranges[1]));
    return is_mention ? word.length : 0;
}

passage_list outline_passages(struct pool *pool, const comparison *c,
                              const struct page_outline *outline, size_t run, const char *sentence)
{
    struct mentions all = {.pool = pool, .c = c, .outline = outline};
    if (run < c->diff.evidence->plan.count)
        gather_mentions(&all, run);
    passage_list passages = {0};
    const char *start = sentence;
    for (const char *at = sentence; *at; at++) {
        if (at < start || (at > sentence && at[-1] != ' ' && at[-1] != '('))
            continue;
        /* The longest mention wins, since "solve.c:12" starts like the function "solve". */
        size_t longest = 0;
        uint32_t branch = NO_INDEX;
        VEC_EACH (mention, all.list) {
            size_t length = mention_length(mention, at);
            branch = length > longest ? mention->branch : branch;
            longest = length > longest ? length : longest;
        }
        if (!longest)
            continue;
        VEC_PUSH(pool, passages,
                 (struct passage){pool_copy(pool, start, (size_t)(at - start)), NO_INDEX});
        VEC_PUSH(pool, passages, (struct passage){pool_copy(pool, at, longest), branch});
        start = at + longest;
    }
    VEC_PUSH(pool, passages, (struct passage){start, NO_INDEX});
    return passages;
}

/*
 * Makes a table's rows, and gives each row its references into the profiles. A symbol counts for
 * the row that reports list it under. If that row is not a term (see table.h), the symbol also
 * counts for a second row that is, as an OpenMP function does for "OpenMP runtime".
 */
#include "compare/table.h"
#include "match/functions/categories.h"

struct grouper {
    const struct evidence *e;
    const struct table *table;
    struct pool *pool, *scratch;
    /* `groups` describes the rows of a table by symbol, file, module or category. */
    VEC(struct function) groups;
    struct map groups_by_key;
    VEC(struct row) rows;
    /*
     * `row_of` gives the row that lists each symbol, and `term_of` gives the symbol's second row,
     * or NO_INDEX if it has none.
     */
    uint32_t *row_of, *term_of;
};

const char *runtime_name(enum fold fold)
{
    return fold == FOLD_MPI ? "MPI" : "OpenMP runtime";
}

static enum fold fold_of(const struct evidence *e, const struct function *function)
{
    enum fold runtime = FOLD_NONE;
    if (!strcmp(function->category, CATEGORY_OPENMP))
        runtime = FOLD_OPENMP;
    else if (!strcmp(function->category, CATEGORY_MPI))
        runtime = FOLD_MPI;
    /*
     * Other threads wait while the slowest works, so adding their waiting would count time twice.
     */
    bool waits = function->is_waiting || runtime != FOLD_NONE;
    return waits && !e->basis.costs_add_up ? FOLD_WAITING : runtime;
}

static struct function describe_group(const struct grouper *grouper, size_t index)
{
    const struct evidence *e = grouper->e;
    const struct symbol *symbol = &e->symbols->list.at[index];
    const struct place *place = symbol->place;
    const struct function *function = function_of(e, index);
    struct function group = {.module = e->functions.modules[symbol->module],
                             .category = function->category};
    if (grouper->table->grouping == GROUP_SYMBOL) {
        group.name = symbol->name;
        group.source = source_spelling(symbol->source);
        group.is_waiting = function->is_waiting;
    } else if (grouper->table->grouping == GROUP_SOURCE) {
        group.source = function->source;
        /* Some inputs give the lines of samples, but not the line where a function starts. */
        if (!group.source && place)
            group.source = text_keep(
                grouper->pool, source_start(place->loop ? place->loop->lines : place->source).file);
        group.name = group.source ? group.source : "[no source]";
    } else if (grouper->table->grouping == GROUP_MODULE) {
        group.name = group.module->name ? group.module->name : "[no module]";
    } else {
        group.name = group.category;
    }
    return group;
}

static uint32_t find_group(struct grouper *grouper, size_t symbol)
{
    struct function group = describe_group(grouper, symbol);
    struct span name = span_of(group.name);
    bool by_symbol = grouper->table->grouping == GROUP_SYMBOL;
    uint32_t first = *map_insert(grouper->scratch, &grouper->groups_by_key, key_text(name),
                                 grouper->groups.count),
             at = first;
    if (by_symbol && first < grouper->groups.count &&
        grouper->groups.at[first].module != group.module) {
        at = *map_insert(grouper->scratch, &grouper->groups_by_key,
                         key_numbered(name, (uintptr_t)group.module + 1), grouper->groups.count);
        group.shares_name = grouper->groups.at[first].shares_name = true;
    }
    if (at == grouper->groups.count)
        VEC_PUSH(grouper->pool, grouper->groups, group);
    struct function *kept = &grouper->groups.at[at];
    kept->module = kept->module == group.module ? kept->module : NULL;
    kept->category =
        kept->category && !strcmp(kept->category, group.category) ? kept->category : NULL;
    if (group.source && (!kept->source || strverscmp(group.source, kept->source) < 0))
        kept->source = group.source;
    return at;
}

static const char *label_of(struct pool *pool, const struct function *about)
{
    const char *module = about->shares_name && about->module ? about->module->name : NULL;
    return module && strcmp(module, about->name) != 0
               ? pool_printf(pool, "%s (%s)", about->name, module)
               : about->name;
}

static struct row *add_row(struct grouper *grouper, const struct function *about, bool is_listed)
{
    VEC_PUSH(grouper->pool, grouper->rows,
             (struct row){.about = about,
                          .label = label_of(grouper->pool, about),
                          .fastest = NO_INDEX,
                          .is_listed = is_listed,
                          .contributes = true});
    return &VEC_LAST(grouper->rows);
}

static void add_group_rows(struct grouper *grouper)
{
    size_t count = grouper->e->symbols->list.count;
    uint32_t *group_of = POOL_ARRAY(grouper->scratch, uint32_t, count);
    for (size_t i = 0; i < count; i++)
        group_of[i] = grouper->row_of[i] == NO_INDEX ? NO_INDEX : find_group(grouper, i);
    grouper->row_of = group_of;
    VEC_EACH (group, grouper->groups)
        add_row(grouper, group, true);
}

/* Adds a row for a part of a function. Without a `name`, the part is the whole function. */
static void add_row_within(struct grouper *grouper, const struct function *function,
                           const char *name, bool is_hotspot)
{
    struct function *about = POOL_NEW(grouper->pool, struct function);
    *about = *function;
    if (name)
        *about = (struct function){.name = name,
                                   .source = is_hotspot ? NULL : function->source,
                                   .category = function->category,
                                   .module = function->module,
                                   .is_waiting = function->is_waiting};
    struct row *row = add_row(grouper, about, true);
    row->within = function;
    row->is_hotspot = is_hotspot;
    row->fold = (uint8_t)fold_of(grouper->e, function);
    row->contributes = row->fold == FOLD_NONE;
}

/* Adds a row for what each function spends outside its hotspots, then one for each hotspot. */
static void add_hotspot_rows(struct grouper *grouper)
{
    const struct functions *functions = &grouper->e->functions;
    bool *has_hotspots = POOL_ARRAY(grouper->scratch, bool, functions->list.count);
    VEC_EACH (hotspot, grouper->table->hotspots.list)
        has_hotspots[hotspot->function] = true;
    VEC_EACH (function, functions->list) {
        const char *label = label_of(grouper->pool, function);
        const char *name = label == function->name ? NULL : label;
        if (has_hotspots[function - functions->list.at])
            name = pool_printf(grouper->pool, "rest of %s", label);
        add_row_within(grouper, function, name, false);
    }
    VEC_EACH (hotspot, grouper->table->hotspots.list)
        add_row_within(grouper, &functions->list.at[hotspot->function], hotspot->name, true);
}

/*
 * Adds the rows that are only terms. OpenMP and MPI functions are summed in a row for their
 * runtime, so a listed row that has any of them would count twice, and stops being a term. The
 * other functions of such a row, as in a module, go to a new term with the row's name.
 */
static void add_term_rows(struct grouper *grouper)
{
    const struct evidence *e = grouper->e;
    uint32_t runtime_rows[FOLD_WAITING + 1] = {[FOLD_WAITING] = NO_INDEX};
    for (enum fold fold = FOLD_OPENMP; fold <= FOLD_MPI; fold++) {
        struct function *runtime = POOL_NEW(grouper->pool, struct function);
        runtime->name = runtime_name(fold);
        runtime->category = fold == FOLD_MPI ? CATEGORY_MPI : CATEGORY_OPENMP;
        runtime_rows[fold] = (uint32_t)grouper->rows.count;
        struct row *row = add_row(grouper, runtime, false);
        row->fold = (uint8_t)fold;
        row->is_runtime = true;
    }
    for (size_t i = 0; i < e->symbols->list.count; i++) {
        enum fold fold = grouper->row_of[i] == NO_INDEX ? FOLD_NONE : fold_of(e, function_of(e, i));
        if (fold != FOLD_NONE) {
            grouper->rows.at[grouper->row_of[i]].contributes = false;
            grouper->rows.at[grouper->row_of[i]].fold = (uint8_t)fold;
        }
    }
    struct map rest_of = {0};
    for (size_t i = 0; i < e->symbols->list.count; i++) {
        uint32_t row = grouper->row_of[i], *term = &grouper->term_of[i];
        *term = NO_INDEX;
        if (row == NO_INDEX || grouper->rows.at[row].contributes)
            continue;
        enum fold fold = fold_of(e, function_of(e, i));
        *term = fold != FOLD_NONE
                    ? runtime_rows[fold]
                    : *map_insert(grouper->scratch, &rest_of, key_number(row), grouper->rows.count);
        if (*term == grouper->rows.count)
            add_row(grouper, grouper->rows.at[row].about, false);
    }
}

static uint32_t listed_row(const struct grouper *grouper, size_t run, uint32_t symbol)
{
    const struct hotspots *hotspots = &grouper->table->hotspots;
    const struct hotspot_member *member =
        hotspots->list.count ? hotspot_member_of(hotspots, run, symbol) : NULL;
    return member ? (uint32_t)grouper->e->functions.list.count + member->hotspot
                  : grouper->row_of[symbol];
}

/*
 * The first call only counts each row's references. The second, once they have room, stores them.
 */
static void add_references(const struct grouper *grouper)
{
    const struct plan *plan = &grouper->e->plan;
    for (size_t run = 0; run < plan->count; run++) {
        for (size_t repeat = 0; repeat < plan->runs[run].repeats.count; repeat++) {
            const id_list *symbols = &plan->runs[run].repeats.at[repeat]->symbols;
            for (uint32_t index = 0; index < symbols->count; index++) {
                struct reference reference = {index, (uint16_t)run, (uint16_t)repeat};
                const uint32_t rows[] = {listed_row(grouper, run, symbols->at[index]),
                                         grouper->term_of[symbols->at[index]]};
                for (size_t i = 0; i < COUNT_OF(rows) && rows[i] != NO_INDEX; i++) {
                    struct row *row = &grouper->rows.at[rows[i]];
                    if (row->references)
                        row->references[row->count] = reference;
                    if (++row->count == UINT32_MAX)
                        pool_fail_memory(grouper->pool);
                }
            }
        }
    }
}

row_list group_rows(struct pool *pool, const struct evidence *e, const struct table *table)
{
    struct pool *scratch = pool_child(pool);
    struct grouper grouper = {.e = e,
                              .table = table,
                              .pool = pool,
                              .scratch = scratch,
                              .row_of = e->functions.of_symbol,
                              .term_of = POOL_ARRAY(scratch, uint32_t, e->symbols->list.count)};
    if (table->grouping == GROUP_FUNCTION)
        VEC_EACH (function, e->functions.list)
            add_row(&grouper, function, true);
    else if (grouping_has_hotspots(table->grouping))
        add_hotspot_rows(&grouper);
    else
        add_group_rows(&grouper);
    add_term_rows(&grouper);
    add_references(&grouper);
    row_list rows = {0};
    VEC_EACH (row, grouper.rows) {
        if (!row->count)
            continue;
        row->references = POOL_ARRAY(pool, struct reference, row->count);
        row->count = 0;
        VEC_PUSH(pool, rows, row);
    }
    add_references(&grouper);
    pool_free(scratch);
    return rows;
}

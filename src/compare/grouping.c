/* Puts every measurement in its row, and in the term of the total that it contributes to. */
#include "compare/table.h"
#include "match/functions/categories.h"

enum {
    RUNTIME_COUNT = FOLD_MPI - FOLD_OPENMP + 1
};

struct grouper {
    const struct evidence *e;
    enum grouping grouping;
    struct pool *pool, *scratch;
    const struct hotspots *hotspots; /* If there are any, their rows follow the functions'. */
    VEC(struct function) groups;     /* Each row has one, unless the rows are the functions. */
    struct map groups_by_key;
    VEC(struct row) rows;
    uint32_t *row_of;  /* This is indexed by symbol. */
    uint32_t *term_of; /* A symbol may also be in a row that only contributes. */
};

static enum fold fold_of(const struct evidence *e, const struct function *function)
{
    bool is_openmp = !strcmp(function->category, CATEGORY_OPENMP),
         is_mpi = !strcmp(function->category, CATEGORY_MPI);
    /* The slowest threads' times do not add up with waiting, which is most of a runtime's. */
    if (!e->basis.costs_add_up && (function->is_waiting || is_openmp || is_mpi))
        return FOLD_WAITING;
    if (is_openmp)
        return FOLD_OPENMP;
    return is_mpi ? FOLD_MPI : FOLD_NONE;
}

/* Some inputs have the lines of samples, but not those where functions start. */
static const char *file_of(struct pool *pool, const struct place *place)
{
    if (!place)
        return NULL;
    return text_keep(pool, source_start(place->loop ? place->loop->lines : place->source).file);
}

static struct function describe_group(const struct grouper *grouper, size_t symbol)
{
    const struct evidence *e = grouper->e;
    const struct symbol *raw = &e->symbols->list.at[symbol];
    const struct function *function = function_of(e, symbol);
    struct function group = {.module = e->functions.modules[raw->module],
                             .category = function->category};
    if (grouper->grouping == GROUP_SYMBOL) {
        group.name = raw->name;
        group.source = source_spelling(raw->source);
        group.is_waiting = function->is_waiting;
    } else if (grouper->grouping == GROUP_SOURCE) {
        group.source = function->source ? function->source : file_of(grouper->pool, raw->place);
        group.name = group.source ? group.source : term_names[NAME_NO_SOURCE];
    } else if (grouper->grouping == GROUP_MODULE) {
        group.name = group.module->name ? group.module->name : term_names[NAME_NO_MODULE];
    } else {
        group.name = group.category;
    }
    return group;
}

static uint32_t find_group(struct grouper *grouper, size_t symbol)
{
    struct function group = describe_group(grouper, symbol);
    struct span name = span_of(group.name);
    bool by_symbol = grouper->grouping == GROUP_SYMBOL;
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

static void add_row(struct grouper *grouper, const struct function *about, bool is_listed)
{
    struct pool *pool = grouper->pool;
    VEC_PUSH(pool, grouper->rows,
             (struct row){.about = about,
                          .label = label_of(pool, about),
                          .fastest = NO_INDEX,
                          .is_listed = is_listed,
                          .contributes = true});
}

static void make_listed_rows(struct grouper *grouper)
{
    const struct evidence *e = grouper->e;
    bool by_function = grouper->grouping == GROUP_FUNCTION;
    for (size_t i = 0; i < e->symbols->list.count; i++) {
        uint32_t function = e->functions.of_symbol[i];
        grouper->row_of[i] =
            by_function || function == NO_INDEX ? function : find_group(grouper, i);
    }
    size_t count = by_function ? e->functions.list.count : grouper->groups.count;
    VEC_RESERVE(grouper->pool, grouper->rows, count + RUNTIME_COUNT);
    for (size_t i = 0; i < count; i++)
        add_row(grouper, by_function ? &e->functions.list.at[i] : &grouper->groups.at[i], true);
}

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
    add_row(grouper, about, true);
    VEC_LAST(grouper->rows).within = function;
    VEC_LAST(grouper->rows).is_hotspot = is_hotspot;
}

/* Adds a row for the rest of each function, and then one for each loop or line. */
static void make_hotspot_rows(struct grouper *grouper, const struct hotspots *hotspots)
{
    const struct functions *functions = &grouper->e->functions;
    bool *has_hotspots = POOL_ARRAY(grouper->scratch, bool, functions->list.count);
    VEC_EACH (hotspot, hotspots->list)
        has_hotspots[hotspot->function] = true;
    VEC_EACH (function, functions->list) {
        const char *label = label_of(grouper->pool, function);
        const char *name = label == function->name ? NULL : label;
        if (has_hotspots[function - functions->list.at])
            name = pool_printf(grouper->pool, "%s %s", term_names[NAME_REST_OF], label);
        add_row_within(grouper, function, name, false);
    }
    VEC_EACH (hotspot, hotspots->list)
        add_row_within(grouper, &functions->list.at[hotspot->function], hotspot->name, true);
    for (size_t i = 0; i < grouper->e->symbols->list.count; i++)
        grouper->row_of[i] = functions->of_symbol[i];
    grouper->hotspots = hotspots;
}

/* A row that holds runtime functions does not contribute; the rest of it does, as a row apart. */
static void make_contributing_rows(struct grouper *grouper)
{
    const struct evidence *e = grouper->e;
    uint32_t listed = (uint32_t)grouper->rows.count;
    uint8_t *folds = POOL_ARRAY(grouper->scratch, uint8_t, e->symbols->list.count);
    for (enum fold fold = FOLD_OPENMP; fold <= FOLD_MPI; fold++) {
        struct function *runtime = POOL_NEW(grouper->pool, struct function);
        runtime->name = runtime_name(fold);
        runtime->category = fold == FOLD_MPI ? CATEGORY_MPI : CATEGORY_OPENMP;
        add_row(grouper, runtime, false);
        VEC_LAST(grouper->rows).fold = (uint8_t)fold;
        VEC_LAST(grouper->rows).is_runtime = true;
    }
    for (size_t i = 0; i < e->symbols->list.count; i++) {
        if (grouper->row_of[i] != NO_INDEX &&
            (folds[i] = (uint8_t)fold_of(e, function_of(e, i))) != FOLD_NONE) {
            grouper->rows.at[grouper->row_of[i]].contributes = false;
            grouper->rows.at[grouper->row_of[i]].fold = folds[i];
        }
    }
    for (size_t i = 0; grouper->hotspots && i < grouper->hotspots->list.count; i++) {
        struct row *row = &grouper->rows.at[e->functions.list.count + i];
        row->fold = (uint8_t)fold_of(e, row->within);
        row->contributes = row->fold == FOLD_NONE;
    }
    struct map rest_of = {0};
    for (size_t i = 0; i < e->symbols->list.count; i++) {
        uint32_t row = grouper->row_of[i], *term = &grouper->term_of[i];
        *term = NO_INDEX;
        if (row == NO_INDEX || folds[i] == FOLD_WAITING || grouper->rows.at[row].contributes)
            continue;
        *term = folds[i] != FOLD_NONE
                    ? listed + folds[i] - FOLD_OPENMP
                    : *map_insert(grouper->scratch, &rest_of, key_number(row), grouper->rows.count);
        if (*term == grouper->rows.count)
            add_row(grouper, grouper->rows.at[row].about, false);
    }
}

static uint32_t listed_row(const struct grouper *grouper, size_t run, uint32_t symbol)
{
    const struct hotspot_member *member =
        grouper->hotspots ? hotspot_member_of(grouper->hotspots, run, symbol) : NULL;
    return member ? (uint32_t)grouper->e->functions.list.count + member->hotspot
                  : grouper->row_of[symbol];
}

/* If `references` is NULL, this only counts each row's references in `cursors`. */
static void place_references(const struct grouper *grouper, struct reference *references,
                             uint32_t *cursors)
{
    const struct evidence *e = grouper->e;
    for (size_t run = 0; run < e->plan.count; run++) {
        for (size_t repeat = 0; repeat < e->plan.runs[run].repeats.count; repeat++) {
            const id_list *symbols = &e->plan.runs[run].repeats.at[repeat]->symbols;
            for (uint32_t index = 0; index < symbols->count; index++) {
                struct reference reference = {index, (uint16_t)run, (uint16_t)repeat};
                const uint32_t rows[] = {listed_row(grouper, run, symbols->at[index]),
                                         grouper->term_of[symbols->at[index]]};
                for (size_t i = 0; i < COUNT_OF(rows) && rows[i] != NO_INDEX; i++) {
                    if (references)
                        references[cursors[rows[i]]] = reference;
                    cursors[rows[i]]++;
                }
            }
        }
    }
}

row_list group_rows(struct pool *pool, const struct evidence *e, enum grouping grouping,
                    const struct hotspots *hotspots)
{
    struct pool *scratch = pool_child(pool);
    struct grouper grouper = {.e = e,
                              .grouping = grouping,
                              .pool = pool,
                              .scratch = scratch,
                              .row_of = POOL_ARRAY(scratch, uint32_t, e->symbols->list.count),
                              .term_of = POOL_ARRAY(scratch, uint32_t, e->symbols->list.count)};
    if (grouping_has_hotspots(grouping))
        make_hotspot_rows(&grouper, hotspots);
    else
        make_listed_rows(&grouper);
    make_contributing_rows(&grouper);
    uint32_t *cursors = POOL_ARRAY(scratch, uint32_t, grouper.rows.count);
    place_references(&grouper, NULL, cursors);
    size_t total = 0;
    for (size_t i = 0; i < grouper.rows.count; i++)
        total += cursors[i];
    if (total >= NO_INDEX)
        pool_fail_memory(pool);
    struct reference *references = POOL_ARRAY(pool, struct reference, total);
    row_list rows = {0};
    VEC_RESERVE(pool, rows, grouper.rows.count);
    uint32_t start = 0;
    for (size_t i = 0; i < grouper.rows.count; i++) {
        struct row *row = &grouper.rows.at[i];
        row->count = cursors[i];
        row->references = references + (cursors[i] = start);
        start += row->count;
        if (row->count)
            rows.at[rows.count++] = row;
    }
    place_references(&grouper, references, cursors);
    pool_free(scratch);
    return rows;
}

#include "compare/paths/frames.h"

static const struct frame_rows no_rows = {NO_INDEX, NO_INDEX};

static bool has_any_tree(const struct plan *plan)
{
    for (size_t run = 0; run < plan->count; run++)
        VEC_EACH (profile, plan->runs[run].repeats)
            if ((*profile)->calls.paths.count)
                return true;
    return false;
}

static struct frame_rows *rows_for(struct pool *pool, size_t count)
{
    struct frame_rows *rows = POOL_ARRAY(pool, struct frame_rows, count);
    for (size_t i = 0; i < count; i++)
        rows[i] = no_rows;
    return rows;
}

static void add_row(struct pool *pool, struct frame_index *index, struct row *row)
{
    const struct evidence *e = index->e;
    for (size_t i = 0; i < row->count; i++) {
        const struct symbol *symbol = reference_symbol(e, &row->references[i]);
        struct frame_rows *rows =
            &(symbol->place ? index->of_place : index->of_symbol)[symbol - e->symbols->list.at];
        *(row->is_listed ? &rows->listed : &rows->term) = (uint32_t)index->rows.count;
    }
    VEC_PUSH(pool, index->rows, row);
}

const struct frame_index *index_frames(struct pool *pool, const struct evidence *e,
                                       const struct table *table)
{
    if (!has_any_tree(&e->plan))
        return NULL;
    size_t symbols = e->symbols->list.count;
    struct frame_index *index = POOL_NEW(pool, struct frame_index);
    *index = (struct frame_index){
        .e = e, .of_symbol = rows_for(pool, symbols), .of_place = rows_for(pool, symbols)};
    VEC_EACH (row, table->rows)
        add_row(pool, index, *row);
    VEC_EACH (row, table->contributors)
        if (!(*row)->is_listed)
            add_row(pool, index, *row);
    enum grouping grouping = table->grouping;
    if (grouping != GROUP_FUNCTION && grouping != GROUP_SOURCE && grouping != GROUP_CATEGORY)
        return index;
    index->of_function = rows_for(pool, e->functions.list.count);
    for (size_t symbol = 0; symbol < symbols; symbol++)
        if (index->of_symbol[symbol].listed != NO_INDEX)
            index->of_function[e->functions.of_symbol[symbol]] = index->of_symbol[symbol];
    return index;
}

static void push(struct pool *pool, frame_list *frames, struct frame_rows frame)
{
    if (frame.listed != NO_INDEX)
        VEC_PUSH(pool, *frames, frame);
}

/* A leaf ends at the function that it is charged to, so that self costs agree with the table. */
static void push_place(struct pool *pool, const struct frame_index *index, uint32_t symbol,
                       bool is_leaf, frame_list *frames)
{
    const uint32_t *function_of_symbol = index->e->functions.of_symbol;
    const struct place *place = index->e->symbols->list.at[symbol].place;
    size_t depth = index->of_function ? place->call_count : 0;
    while (is_leaf && depth &&
           function_of_symbol[place->calls[depth - 1].symbol] != function_of_symbol[symbol])
        depth--;
    push(pool, frames, index->of_symbol[place->whole]);
    for (size_t i = 0; i < depth; i++)
        push(pool, frames, index->of_function[function_of_symbol[place->calls[i].symbol]]);
    if (is_leaf)
        push(pool, frames, index->of_place[symbol]);
}

void path_frames(struct pool *pool, const struct frame_index *index, struct call_path path,
                 frame_list *frames)
{
    frames->count = 0;
    for (size_t i = path.depth; i--;) {
        uint32_t symbol = path.frames[i];
        if (index->of_symbol[symbol].listed != NO_INDEX)
            VEC_PUSH(pool, *frames, index->of_symbol[symbol]);
        else if (index->e->symbols->list.at[symbol].place)
            push_place(pool, index, symbol, !i && !path.is_pruned, frames);
    }
}

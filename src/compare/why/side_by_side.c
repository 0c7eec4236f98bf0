#include "compare/why/side_by_side.h"

typedef VEC(struct line_code) line_code_list;

static struct line_code *find_line(struct pool *pool, line_code_list *lines, struct map *by_line,
                                   uint32_t line)
{
    size_t at = *map_insert(pool, by_line, key_number(line), lines->count);
    if (at == lines->count)
        VEC_PUSH(pool, *lines, (struct line_code){.is_present = true, .line = line});
    return &lines->at[at];
}

/* Code that was inlined into the loop counts for the line that calls it. */
static uint32_t line_in_loop(const struct place *place, const struct loop *loop)
{
    size_t depth = loop->call_count;
    if (depth > place->call_count ||
        (depth && place->calls[depth - 1].symbol != loop->calls[depth - 1].symbol))
        return 0;
    struct source_range line = source_start(place_frame(place, depth).source);
    return span_equal(line.file, source_start(loop->lines).file) ? line.first : 0;
}

/* Subtracting 1 wraps line 0 around, so that it comes last. */
static int in_source_order(const void *a, const void *b)
{
    return ORDER(((const struct line_code *)a)->line - 1, ((const struct line_code *)b)->line - 1);
}

static line_code_list gather_lines(struct pool *pool, const struct evidence *e, struct cell cell,
                                   const struct loop *outermost)
{
    line_code_list lines = {0};
    struct map by_line = {0}, listed = {0};
    for (size_t i = 0; i < cell.count; i++) {
        const struct place *place = reference_symbol(e, &cell.references[i])->place;
        if (!place || !loop_lies_in(place->loop, outermost))
            continue;
        uint32_t line = line_in_loop(place, outermost);
        struct line_code *code = find_line(pool, &lines, &by_line, line);
        VEC_PUSH(pool, code->references, cell.references[i]);
        if (!map_add(pool, &listed, key_number((uintptr_t)place->loop)))
            continue;
        /*
         * An inner loop that was inlined from another function has that function's line numbers, so
         * all its instructions are listed under the line of the call.
         */
        bool is_inlined = place->loop->call_count != outermost->call_count;
        VEC_EACH (instruction, place->loop->listing) {
            code = find_line(pool, &lines, &by_line, is_inlined ? line : instruction->line);
            VEC_PUSH(pool, code->instructions, instruction->text);
        }
    }
    VEC_EACH (code, lines) {
        struct cell of_line = {code->references.at, code->references.count, cell.run, NULL};
        code->cost = or_zero(cell_value(of_line, e->basis.cost));
    }
    VEC_SORT(lines, in_source_order);
    return lines;
}

/* Lines are matched by their text if the source was edited, and otherwise by their numbers. */
struct line_map {
    const struct source_file *files[SIDE_COUNT];
    bool is_edited;
    /*
     * A line's number in the run is its number in the baseline plus `shift`. A move up the file is
     * stored by unsigned wrap-around.
     */
    uint32_t shift;
};

static uint32_t hash_of_line(const struct source_file *file, uint32_t line)
{
    return line - 1 < file->hashes.count ? file->hashes.at[line - 1] : 0;
}

static bool is_same_line(const struct line_map *map, uint32_t before, uint32_t after)
{
    if (!before || !after)
        return before == after;
    if (!map->is_edited)
        return before + map->shift == after;
    uint32_t hash = hash_of_line(map->files[SIDE_BASELINE], before);
    return hash && hash == hash_of_line(map->files[SIDE_RUN], after);
}

static void align(struct pool *pool, const line_code_list *sides, struct line_map map,
                  struct side_by_side *both)
{
    const line_code_list *before = &sides[SIDE_BASELINE];
    size_t next = 0;
    VEC_EACH (after, sides[SIDE_RUN]) {
        size_t partner = next;
        while (partner < before->count &&
               !is_same_line(&map, before->at[partner].line, after->line))
            partner++;
        bool has_partner = partner < before->count;
        /* Lines that only the baseline has are listed where they would stand in the run. */
        while (next < partner &&
               (has_partner ||
                (before->at[next].line && before->at[next].line + map.shift <= after->line - 1)))
            VEC_PUSH(pool, both->lines, (struct aligned_line){{before->at[next++]}});
        VEC_PUSH(pool, both->lines, (struct aligned_line){.sides[SIDE_RUN] = *after});
        if (has_partner) {
            map.shift = after->line - before->at[next].line;
            VEC_LAST(both->lines).sides[SIDE_BASELINE] = before->at[next++];
        }
    }
    while (next < before->count)
        VEC_PUSH(pool, both->lines, (struct aligned_line){{before->at[next++]}});
}

/* Returns the function in which the loop was written, which may have been inlined elsewhere. */
static const struct symbol *function_around(const struct evidence *e, struct cell cell,
                                            const struct loop *loop)
{
    return loop->call_count ? &e->symbols->list.at[loop->calls[loop->call_count - 1].symbol]
                            : reference_symbol(e, cell.references);
}

/*
 * Returns how far an edit has moved a function. The names must be equal, because compilers that
 * name an OpenMP region differently also disagree on the line where it starts.
 */
static uint32_t shift_of(const struct symbol *before, const struct symbol *after)
{
    return before && after && before->source && after->source && !strcmp(before->name, after->name)
               ? source_start(after->source).first - source_start(before->source).first
               : 0;
}

struct side_by_side side_by_side_of(struct pool *pool, const struct evidence *e,
                                    const struct table *loops, const struct row *hotspot,
                                    size_t run)
{
    struct side_by_side both = {.runs = {baseline_of(e, run), run}};
    line_code_list sides[SIDE_COUNT] = {{0}};
    const struct symbol *functions[SIDE_COUNT] = {0};
    struct line_map map = {0};
    bool is_nest = false;
    for (enum side side = run == baseline_of(e, run); side < SIDE_COUNT; side++) {
        struct cell cell = cell_at(e, hotspot, both.runs[side]);
        struct hotspot_view view = hotspot_view(e, loops, cell);
        if (!view.loop || !view.loop->is_decoded)
            continue;
        both.loops[side] = view.outermost;
        is_nest |= view.is_nest;
        both.files[side] = source_start(view.outermost->lines).file;
        functions[side] = function_around(e, cell, view.outermost);
        map.files[side] = source_file_of(e->sources, both.runs[side], both.files[side]);
        sides[side] = gather_lines(pool, e, cell, view.outermost);
    }
    map.shift = shift_of(functions[SIDE_BASELINE], functions[SIDE_RUN]);
    map.is_edited = map.files[SIDE_BASELINE] && map.files[SIDE_RUN] &&
                    !source_files_equal(map.files[SIDE_BASELINE], map.files[SIDE_RUN]);
    align(pool, sides, map, &both);
    both.has_same_instructions = !is_nest && both.loops[SIDE_BASELINE] && both.loops[SIDE_RUN] &&
                                 both.loops[SIDE_BASELINE]->features[LOOP_FINGERPRINT] ==
                                     both.loops[SIDE_RUN]->features[LOOP_FINGERPRINT];
    return both;
}

static double line_weight(const struct aligned_line *line)
{
    return fmax(line->sides[SIDE_BASELINE].cost, line->sides[SIDE_RUN].cost);
}

size_t side_by_side_keep_hottest(struct pool *pool, struct side_by_side *both, size_t most)
{
    const struct side_by_side all = *both;
    memset(&both->lines, 0, sizeof both->lines);
    VEC_EACH (line, all.lines) {
        size_t as_hot = 0;
        for (size_t i = 0; i < all.lines.count && as_hot <= most; i++)
            as_hot += line_weight(&all.lines.at[i]) >= line_weight(line);
        if (as_hot <= most)
            VEC_PUSH(pool, both->lines, *line);
    }
    return all.lines.count - both->lines.count;
}

size_t most_changed_run(const struct evidence *e, const struct row *row)
{
    size_t most = row->references->run;
    double largest = -1;
    for (size_t run = 0; run < e->plan.count; run++) {
        struct change change = row_change(e, row, run, e->basis.cost);
        if (change.presence == PRESENT_IN_BOTH && fabs(change.delta) > largest) {
            largest = fabs(change.delta);
            most = run;
        }
    }
    return most;
}

/*
 * This is Heckel's comparison of two files, which also follows code that has moved. A line that
 * occurs once in each version is the same line, and so are the equal lines next to it.
 */
#include "match/loops/steps.h"

struct file_history {
    /* Each run has an id for each line. It is NULL if the file cannot be followed. */
    const id_list **ids;
    id_list uses; /* For each id, this counts the versions that have the line. */
    uint32_t versions;
};

struct edits {
    struct pool *pool;
    struct run_set set;
    id_list order; /* Only the runs that have rows count. */
    const struct source_files *files;
    struct map by_name;
    VEC(struct file_history) histories;
};

struct code_line {
    uint32_t hash, number;
    uint32_t partner; /* This is its index in the other version, or NO_INDEX. */
};

typedef VEC(struct code_line) code_lines;

struct edits *edits_new(struct pool *pool, const struct run_set *set,
                        const struct source_files *files)
{
    struct edits *edits = POOL_NEW(pool, struct edits);
    *edits = (struct edits){.pool = pool, .set = *set, .files = files};
    id_list all = runs_by_name(pool, set);
    VEC_EACH (run, all)
        if (set->runs[*run].repeats.at[0]->symbols.count)
            VEC_PUSH(pool, edits->order, *run);
    return edits;
}

/* Lists the lines that have code, between two markers for the start and the end of the file. */
static code_lines list_code(struct pool *pool, const struct source_file *file)
{
    code_lines lines = {0};
    VEC_PUSH(pool, lines, (struct code_line){UINT32_MAX, 0, NO_INDEX});
    for (uint32_t i = 0; i < file->hashes.count; i++)
        if (file->hashes.at[i])
            VEC_PUSH(pool, lines, (struct code_line){file->hashes.at[i], i + 1, NO_INDEX});
    VEC_PUSH(pool, lines, (struct code_line){0, 0, NO_INDEX});
    return lines;
}

/* Maps each hash to its line, or to NO_INDEX if several lines have it. */
static struct map index_unique(struct pool *pool, const code_lines *lines)
{
    struct map unique = {0};
    for (uint32_t i = 0; i < lines->count; i++) {
        uint32_t *at = map_insert(pool, &unique, key_number(lines->at[i].hash), i);
        *at = *at == i ? i : NO_INDEX;
    }
    return unique;
}

static void join(code_lines *old, size_t a, code_lines *new, size_t b)
{
    if (a < old->count && old->at[a].partner == NO_INDEX && new->at[b].partner == NO_INDEX) {
        old->at[a].partner = (uint32_t)b;
        new->at[b].partner = (uint32_t)a;
    }
}

/* Matches the line `b` if it continues the match of its neighbour on one side. */
static void extend(code_lines *old, code_lines *new, size_t b, int direction)
{
    uint32_t neighbour = new->at[b - direction].partner;
    size_t a = (size_t)neighbour + direction;
    if (neighbour != NO_INDEX && a < old->count && old->at[a].hash == new->at[b].hash)
        join(old, a, new, b);
}

static void match_versions(struct pool *pool, code_lines *old, code_lines *new)
{
    struct map in_old = index_unique(pool, old), in_new = index_unique(pool, new);
    for (uint32_t b = 0; b < new->count; b++)
        if (map_get(&in_new, key_number(new->at[b].hash)) == b)
            join(old, map_get(&in_old, key_number(new->at[b].hash)), new, b);
    for (size_t b = 1; b < new->count; b++)
        extend(old, new, b, 1);
    for (size_t b = new->count - 1; b--;)
        extend(old, new, b, -1);
    /* One changed line between two that stayed is the same statement, edited. */
    for (size_t b = 1; b + 1 < new->count; b++) {
        size_t before = new->at[b - 1].partner;
        if (before != NO_INDEX && new->at[b + 1].partner == before + 2)
            join(old, before + 1, new, b);
    }
}

/* Gives each line the id that it has in the previous version, if there is one, or else a new id. */
static const id_list *number_version(struct pool *pool, struct file_history *history,
                                     const struct source_file *previous,
                                     const id_list *previous_ids, const struct source_file *file)
{
    id_list *ids = POOL_NEW(pool, id_list);
    VEC_EXTEND(pool, *ids, file->hashes.count + 1);
    VEC_RESERVE(pool, history->uses, ids->count);
    struct pool *scratch = pool_child(pool);
    code_lines new = list_code(scratch, file);
    if (previous) {
        code_lines old = list_code(scratch, previous);
        match_versions(scratch, &old, &new);
        VEC_EACH (line, new)
            if (line->partner != NO_INDEX)
                ids->at[line->number] = previous_ids->at[old.at[line->partner].number];
    }
    pool_free(scratch);
    for (size_t line = 1; line < ids->count; line++) {
        if (!ids->at[line]) {
            VEC_PUSH(pool, history->uses, 0);
            ids->at[line] = (uint32_t)history->uses.count;
        }
        history->uses.at[ids->at[line] - 1]++;
    }
    history->versions++;
    return ids;
}

static struct file_history follow_file(struct edits *edits, struct span name)
{
    struct file_history history = {0};
    VEC_EACH (run, edits->order)
        if (!source_file_of(edits->files, *run, name))
            return history;
    history.ids = POOL_ARRAY(edits->pool, const id_list *, edits->set.count);
    const struct source_file *previous = NULL;
    const id_list *ids = NULL;
    bool is_confirmed = true;
    VEC_EACH (run, edits->order) {
        const struct source_file *file = source_file_of(edits->files, *run, name);
        if (!previous || !source_files_equal(previous, file))
            ids = number_version(edits->pool, &history, previous, ids, file);
        history.ids[*run] = ids;
        is_confirmed &= file->is_confirmed;
        previous = file;
    }
    /* One file that merely has the right name does not show that all runs were built from it. */
    return is_confirmed || history.versions > 1 ? history : (struct file_history){0};
}

struct tracked_line track_line(struct edits *edits, size_t run, struct span file, uint32_t line)
{
    uint32_t at = *map_insert(edits->pool, &edits->by_name, key_text(file), edits->histories.count);
    if (at == edits->histories.count)
        VEC_PUSH(edits->pool, edits->histories, follow_file(edits, file));
    const struct file_history *history = &edits->histories.at[at];
    const id_list *ids = history->ids ? history->ids[run] : NULL;
    if (!ids || !line || line >= ids->count)
        return (struct tracked_line){0};
    return (struct tracked_line){ids->at[line],
                                 history->uses.at[ids->at[line] - 1] < history->versions};
}

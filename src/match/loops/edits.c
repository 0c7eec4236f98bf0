/*
 * Follows lines through the versions of a file by Heckel's algorithm, which also finds moved code.
 * A line that occurs once in each version is the same line, and so are the equal lines next to it.
 */
#include "match/loops/matcher.h"

struct file_history {
    id_list *ids_by_run; /* Each line of a run's version has an id. Ids count from 1. */
    id_list uses;        /* For each id, `uses` counts the versions that have the line. */
    uint32_t versions;
};

struct code_line {
    uint32_t hash, number;
    struct code_line *partner; /* The partner is the same line in the other version. */
};

typedef VEC(struct code_line) code_lines;

/* Lists the lines that have code, between two markers for the start and the end of the file. */
static code_lines list_code(struct pool *pool, const struct source_file *file)
{
    code_lines lines = {0};
    VEC_PUSH(pool, lines, (struct code_line){0});
    for (uint32_t i = 0; i < file->hashes.count; i++)
        if (file->hashes.at[i])
            VEC_PUSH(pool, lines, (struct code_line){file->hashes.at[i], i + 1, NULL});
    VEC_PUSH(pool, lines, (struct code_line){0});
    return lines;
}

/* Maps each hash to its line, or to NO_INDEX if several lines have it. */
static struct map index_unique(struct pool *pool, code_lines lines)
{
    struct map unique = {0};
    for (uint32_t i = 0; i < lines.count; i++) {
        uint32_t *at = map_insert(pool, &unique, key_number(lines.at[i].hash), i);
        *at = *at == i ? i : NO_INDEX;
    }
    return unique;
}

static void join(struct code_line *old, struct code_line *new)
{
    if (!old->partner && !new->partner) {
        old->partner = new;
        new->partner = old;
    }
}

static void match_versions(struct pool *pool, code_lines old, code_lines new)
{
    struct code_line *line, *end = &VEC_LAST(new);
    join(old.at, new.at);
    join(&VEC_LAST(old), end);
    struct map in_old = index_unique(pool, old), in_new = index_unique(pool, new);
    for (line = new.at + 1; line < end; line++) {
        uint32_t at = map_get(&in_old, key_number(line->hash));
        if (at != NO_INDEX && map_get(&in_new, key_number(line->hash)) != NO_INDEX)
            join(&old.at[at], line);
    }
    for (line = new.at + 1; line < end; line++)
        if (line[-1].partner && line[-1].partner[1].hash == line->hash)
            join(line[-1].partner + 1, line);
    for (line = end - 1; line > new.at; line--)
        if (line[1].partner && line[1].partner[-1].hash == line->hash)
            join(line[1].partner - 1, line);
    /* One changed line between two that stayed is the same statement, edited. */
    for (line = new.at + 1; line < end; line++)
        if (line[-1].partner && line[1].partner == line[-1].partner + 2)
            join(line[-1].partner + 1, line);
}

/* Gives each line of `file` the id that it has in the previous version, or else a new id. */
static id_list number_lines(struct pool *pool, struct file_history *history,
                            const struct source_file *previous, id_list previous_ids,
                            const struct source_file *file)
{
    id_list ids = {0};
    VEC_EXTEND(pool, ids, file->hashes.count + 1);
    if (previous) {
        struct pool *scratch = pool_child(pool);
        code_lines new = list_code(scratch, file);
        match_versions(scratch, list_code(scratch, previous), new);
        VEC_EACH (line, new)
            ids.at[line->number] = line->partner ? previous_ids.at[line->partner->number] : 0;
        pool_free(scratch);
    }
    for (size_t line = 1; line < ids.count; line++) {
        ids.at[line] = ids.at[line] ? ids.at[line] : (uint32_t)history->uses.count + 1;
        VEC_EXTEND(pool, history->uses, ids.at[line]);
        history->uses.at[ids.at[line] - 1]++;
    }
    history->versions++;
    return ids;
}

/* Returns NULL if the file's text is not known for every run. */
static struct file_history *follow_file(const struct hotspot_matcher *matcher, struct span name)
{
    VEC_EACH (run, matcher->runs)
        if (matcher->set->runs[*run].repeats.at[0]->symbols.count &&
            !source_file_of(matcher->files, *run, name))
            return NULL;
    struct file_history *history = POOL_NEW(matcher->scratch, struct file_history);
    history->ids_by_run = POOL_ARRAY(matcher->scratch, id_list, matcher->set->count);
    const struct source_file *previous = NULL;
    id_list ids = {0};
    bool is_confirmed = true;
    VEC_EACH (run, matcher->runs) {
        if (!matcher->set->runs[*run].repeats.at[0]->symbols.count)
            continue;
        const struct source_file *file = source_file_of(matcher->files, *run, name);
        if (!previous || !source_files_equal(previous, file))
            ids = number_lines(matcher->scratch, history, previous, ids, file);
        history->ids_by_run[*run] = ids;
        is_confirmed &= file->is_confirmed;
        previous = file;
    }
    /* One file that merely has the right name does not show that all runs were built from it. */
    return is_confirmed || history->versions > 1 ? history : NULL;
}

struct tracked_line track_line(struct hotspot_matcher *matcher, size_t run, struct span file,
                               uint32_t line)
{
    uint32_t at = *map_insert(matcher->scratch, &matcher->histories_by_name, key_text(file),
                              matcher->histories.count);
    if (at == matcher->histories.count)
        VEC_PUSH(matcher->scratch, matcher->histories, follow_file(matcher, file));
    const struct file_history *history = matcher->histories.at[at];
    if (!history || !line || line >= history->ids_by_run[run].count)
        return (struct tracked_line){0};
    uint32_t id = history->ids_by_run[run].at[line];
    return (struct tracked_line){id, history->uses.at[id - 1] < history->versions};
}

/* Finds the one MAQAO report, or the experiments, in or below a directory. */
#include "base/limits.h"
#include "read/maqao/maqao.h"

#include <sys/stat.h>
#include <unistd.h>

struct search {
    struct pool *pool;
    string_list reports, qaas_files;
    struct map visited; /* Symbolic links can lead back to a directory that was searched. */
};

static bool first_visit(struct search *search, const char *path)
{
    struct stat status;
    if (stat(path, &status) || !S_ISDIR(status.st_mode))
        return false;
    const uint64_t identity[] = {status.st_dev, status.st_ino};
    return map_add(search->pool, &search->visited, KEY_BYTES(identity));
}

static void search_in(struct search *search, const char *directory, size_t depth)
{
    struct pool *pool = search->pool;
    const char *qaas_file = path_find(pool, directory, "qaas_compilers.csv");
    if (qaas_file)
        VEC_PUSH(pool, search->qaas_files, qaas_file);
    if (experiment_exists(pool, directory) || page_find(pool, directory)) {
        VEC_PUSH(pool, search->reports, directory);
        return;
    }
    string_list names =
        depth < LIMIT_DIRECTORY_DEPTH ? path_list(pool, directory) : (string_list){0};
    VEC_EACH (name, names) {
        const char *path = path_join(pool, directory, *name);
        if (first_visit(search, path) && !access(path, R_OK | X_OK))
            search_in(search, path, depth + 1);
    }
}

/* Tells whether a path has a directory of the given name below `top`, where the search began. */
static bool lies_under(const char *path, const char *top, const char *name)
{
    for (struct span rest = span_from(span_of(path), strlen(top)); rest.length;)
        if (span_is(span_take(&rest, '/'), name))
            return true;
    return false;
}

/*
 * Besides comparing builds, QaaS profiles them on more cores, under multicore/. Those reports are
 * not comparable with the others, so they are removed from the search and returned.
 */
static string_list take_multicore_reports(struct search *search, const char *top)
{
    string_list kept = {0}, multicore = {0};
    VEC_EACH (report, search->reports) {
        if (lies_under(*report, top, "multicore"))
            VEC_PUSH(search->pool, multicore, *report);
        else
            VEC_PUSH(search->pool, kept, *report);
    }
    bool is_qaas = search->qaas_files.count;
    VEC_EACH (report, kept)
        is_qaas |= lies_under(*report, top, "compilers");
    if (!is_qaas || !kept.count)
        return (string_list){0};
    search->reports = kept;
    return multicore;
}

/* QaaS keeps one comparison of its builds beside their own reports, and only that one is read. */
static void prefer_comparison(struct search *search, const char *top)
{
    string_list comparisons = {0};
    VEC_EACH (report, search->reports)
        if (span_starts(span_base_name(span_of(page_find(search->pool, *report))), COMPARISON_PAGE))
            VEC_PUSH(search->pool, comparisons, *report);
    if (comparisons.count == 1 &&
        (search->qaas_files.count || lies_under(comparisons.at[0], top, "compilers")))
        search->reports = comparisons;
}

static void refuse_several(struct pool *pool, const char *directory, const string_list *found)
{
    if (found->count > 1)
        pool_fail(pool, OVDIFF_ERROR_INPUT, "%s: it holds %zu reports; name the ones you want: %s",
                  directory, found->count, text_list(pool, found, 30));
}

void maqao_read_directory(struct reading *reading, const char *directory)
{
    struct pool *pool = reading->scratch;
    struct search search = {.pool = pool};
    first_visit(&search, directory);
    search_in(&search, directory, 0);
    if (!search.reports.count && !search.qaas_files.count)
        pool_fail(pool, OVDIFF_ERROR_INPUT,
                  "%s: no report found in this directory; expected MAQAO's functions.html, "
                  "fcts_and_loops.html or lprof_functions.csv, or qaas_compilers.csv",
                  directory);
    refuse_several(pool, directory, &search.qaas_files);
    string_list multicore = take_multicore_reports(&search, directory);
    prefer_comparison(&search, directory);
    /* Several experiments may be read together, but an HTML report only if no other was found. */
    VEC_EACH (report, search.reports) {
        if (experiment_exists(pool, *report)) {
            experiment_read(reading, *report);
        } else {
            refuse_several(pool, directory, &search.reports);
            maqao_page_reader.read(reading, input_open(pool, page_find(pool, *report)));
        }
    }
    VEC_EACH (qaas_file, search.qaas_files)
        qaas_reader.read(reading, input_open(pool, *qaas_file));
    if (multicore.count)
        ADD_REMARK(reading->runs.at[0].repeats.at[0], "multicore_left_out",
                   text_value(LEFT_OUT_KEY, text_list(pool, &multicore, 2)));
}

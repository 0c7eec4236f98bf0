#include "match/source_files.h"

#include "base/limits.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

enum {
    MOST_FILES = 256,
    LARGEST_FILE_MIB = 16,
    LONGEST_LINE = 200,
    HASH_DIGITS = 6,
    /*
     * A run's line hashes are saved as one JSON value, which must stay within the reader's limit.
     */
    MOST_HASH_BYTES = 1 << 20
};

/*
 * A file's line hashes are saved if it has at least this percentage of the cost, averaged over the
 * runs.
 */
static const double least_saved_share = 1;

/* A named file holds each run's version of the source file with one base name. */
struct named_file {
    struct span name;
    double share;
    const struct source_file **by_run;
    id_list *line_ids_by_run; /* Line ids count from 1, and are NULL if edits cannot be followed. */
    id_list uses;             /* For each id, `uses` counts the versions that have the line. */
    uint32_t versions;
};

struct source_files {
    VEC(struct named_file) list; /* The hottest file comes first. */
    struct map by_name;
};

struct loader {
    struct pool *pool, *scratch;
    /* Many runs have the same files, so searches, files and parsed hashes are cached. */
    VEC(const struct source_file *) cache;
    struct map cached;
};

/*
 * Only files with a source extension are read, so that a stranger's profile cannot make a report
 * quote any other file.
 */
static bool is_source_file(struct span name)
{
    const char *dot = span_find_last(name, '.');
    return dot &&
           span_in(span_between(dot + 1, span_end(name)),
                   "c C cc cpp cxx c++ cu cuh hip h H hh hpp hxx inl tcc f F for f77 f90 F90 "
                   "f95 F95 f03 F03 f08 F08 rs go d zig s S");
}

static int hottest_first(const void *first, const void *second)
{
    const struct named_file *a = first, *b = second;
    int order = ORDER(b->share, a->share);
    return order ? order : span_order(a->name, b->name);
}

static void list_files(struct loader *loader, const struct run_set *set, struct source_files *files)
{
    struct map by_name = {0};
    for (size_t run = 0; run < set->count; run++) {
        run_place_list places = places_of_run(loader->scratch, set, run);
        VEC_EACH (item, places) {
            for (size_t depth = 0; depth <= item->place->call_count; depth++) {
                const struct source *source = place_frame(item->place, depth).source;
                if (!source && !depth && item->place->loop)
                    source = item->place->loop->lines;
                struct span name = source_start(source).file;
                if (!is_source_file(name))
                    continue;
                uint32_t at =
                    *map_insert(loader->scratch, &by_name, key_text(name), files->list.count);
                VEC_EXTEND(loader->pool, files->list, (size_t)at + 1);
                files->list.at[at].name = name;
                files->list.at[at].share += item->share / (double)set->count;
            }
        }
    }
    VEC_SORT(files->list, hottest_first);
    files->list.count = at_most(files->list.count, MOST_FILES);
    VEC_EACH (file, files->list)
        map_insert(loader->pool, &files->by_name, key_text(file->name), file - files->list.at);
}

/* Returns when the file was last written, or infinity if there is no such file. */
static double time_of_file(const char *path)
{
    struct stat status;
    if (stat(path, &status) || !(S_ISREG(status.st_mode) || S_ISDIR(status.st_mode)))
        return INFINITY;
    return (double)status.st_mtim.tv_sec + 1e-9 * (double)status.st_mtim.tv_nsec;
}

/* Returns the earliest time by which the run's program had been built, or infinity. */
static double built_by(struct pool *pool, const struct run *run)
{
    double time = time_of_file(run->origin);
    struct tm date = {0};
    if (strptime(span_of(run_fact(run, FACT_DATE)).at, "%Y-%m-%dT%H:%M:%SZ", &date))
        time = fmin(time, (double)timegm(&date) + 1);
    struct span command = span_of(run_fact(run, FACT_COMMAND)), program = span_take_word(&command);
    /* The program's file dates the build, unless it is a system launcher such as /usr/bin/env. */
    if (span_find_char(program, '/') && !span_starts_in(program, "/usr/ /bin/"))
        time = fmin(time, time_of_file(span_copy(pool, program).at));
    return time;
}

/* Indentation and whole-line comments are ignored, since a change to them is no change of code. */
static uint32_t hash_line(struct span line)
{
    line = span_trim(line);
    bool is_comment = span_starts(line, "//") || span_starts(line, "! ") ||
                      (span_starts(line, "/*") && span_ends(line, "*/"));
    const uint32_t largest = (1U << 4 * HASH_DIGITS) - 1;
    return !line.length || is_comment ? 0 : 1 + (uint32_t)(hash_span(line) % largest);
}

/*
 * A file_maker reads, finds or parses a source file. Its arguments are packed in a map's key, so
 * that cached() can store the result under that key.
 */
typedef const struct source_file *file_maker(struct loader *loader, struct key key);

static const struct source_file *cached(struct loader *loader, file_maker *make, struct key key)
{
    uint32_t at = map_get(&loader->cached, key);
    if (at < loader->cache.count)
        return loader->cache.at[at];
    const struct source_file *file = make(loader, key);
    map_insert(loader->scratch, &loader->cached, key, loader->cache.count);
    VEC_PUSH(loader->scratch, loader->cache, file);
    return file;
}

static const struct source_file *read_file(struct loader *loader, struct key key)
{
    const char *path = key.text.at;
    bool is_confirmed = key.number;
    struct stat status;
    if (stat(path, &status) || (size_t)status.st_size > LARGEST_FILE_MIB * MEBIBYTE)
        return NULL;
    char *bytes = pool_alloc(loader->pool, status.st_size, 1);
    int descriptor = open(path, O_RDONLY | O_CLOEXEC);
    if (descriptor < 0)
        return NULL;
    bool is_whole = read(descriptor, bytes, status.st_size) == status.st_size;
    close(descriptor);
    if (!is_whole)
        return NULL;
    struct source_file *file = POOL_NEW(loader->pool, struct source_file);
    *file = (struct source_file){.path = text_keep(loader->pool, key.text),
                                 .modified_at = time_of_file(path),
                                 .is_confirmed = is_confirmed};
    for (struct span rest = {bytes, status.st_size}; rest.length;) {
        VEC_PUSH(loader->pool, file->lines, span_take(&rest, '\n'));
        VEC_PUSH(loader->pool, file->hashes, hash_line(VEC_LAST(file->lines)));
    }
    return file;
}

/*
 * Looks for a file in a list of directories. Guessed directories are tried in order. If the profile
 * itself lists them, and two hold a file of that name, either could be meant and NULL is returned.
 */
static const struct source_file *search_directories(struct loader *loader, struct key key)
{
    struct span directories = key.text, name = key.more;
    bool are_from_profile = key.number;
    const char *found = NULL;
    struct stat status = {0}, other;
    for (struct span rest = directories; rest.length && (are_from_profile || !found);) {
        struct span directory = span_take(&rest, '\n');
        const char *slash = directory.length && span_last(directory) != '/' ? "/" : "";
        const char *path = pool_printf(loader->scratch, "%.*s%s%.*s", SPAN_ARGS(directory), slash,
                                       SPAN_ARGS(name));
        if (stat(path, &other) || !S_ISREG(other.st_mode))
            continue;
        if (found && (other.st_ino != status.st_ino || other.st_dev != status.st_dev))
            return NULL;
        found = found ? found : path;
        status = other;
    }
    return found ? cached(loader, read_file, key_numbered(span_of(found), are_from_profile)) : NULL;
}

/* Makes a file without text from the hashes of its lines, which saved JSON has in hexadecimal. */
static const struct source_file *parse_hashes(struct loader *loader, struct key key)
{
    struct source_file *file = POOL_NEW(loader->pool, struct source_file);
    file->is_confirmed = true;
    struct span hashes = key.more;
    for (size_t at = 0; at + HASH_DIGITS <= hashes.length; at += HASH_DIGITS) {
        char digits[HASH_DIGITS + 1] = {0};
        memcpy(digits, hashes.at + at, HASH_DIGITS);
        VEC_PUSH(loader->pool, file->hashes, (uint32_t)strtoul(digits, NULL, 16));
    }
    return file;
}

/*
 * Finds a run's version of a source file. The file on disk is taken only if it matches the run's
 * saved hashes or, where there are none, is older than the build.
 */
static const struct source_file *find_version(struct loader *loader, const struct run *run,
                                              double built, struct span name)
{
    /* A profile that names no directory may have its source beside it, in ".", or in "src". */
    const char *named = run_fact(run, FACT_SOURCE_DIRECTORIES);
    struct span origin = span_of(run->origin);
    span_strip_suffix(&origin, "/");
    origin.length -= span_base_name(origin).length;
    struct span directories =
        span_of(named ? named : pool_printf(loader->scratch, "%.*s\n\nsrc", SPAN_ARGS(origin)));
    const struct source_file *on_disk =
        cached(loader, search_directories, (struct key){directories, name, named != NULL});
    for (struct span rest = span_of(run_fact(run, FACT_SOURCE_HASHES)); rest.length;) {
        struct span hashes = span_take(&rest, '\n');
        if (span_equal(span_take(&hashes, '/'), name)) {
            const struct source_file *saved =
                cached(loader, parse_hashes, key_texts(NO_SPAN, hashes));
            return on_disk && source_files_equal(on_disk, saved) ? on_disk : saved;
        }
    }
    return on_disk && isfinite(built) && on_disk->modified_at <= built ? on_disk : NULL;
}

struct code_line {
    uint32_t hash, number;
    struct code_line *partner; /* `partner` is this line in the version compared with, or NULL. */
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

/*
 * Pairs the lines of two versions of a file by Heckel's algorithm, which also finds moved code. A
 * line that occurs once in each version is the same line, and so are the equal lines next to it.
 */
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

/* Gives each line of a version the id that it has in the previous version, or else a new id. */
static id_list number_lines(struct pool *pool, struct named_file *file, size_t run, size_t previous)
{
    id_list ids = {0};
    VEC_EXTEND(pool, ids, file->by_run[run]->hashes.count + 1);
    if (file->versions++) {
        struct pool *scratch = pool_child(pool);
        code_lines new = list_code(scratch, file->by_run[run]);
        match_versions(scratch, list_code(scratch, file->by_run[previous]), new);
        VEC_EACH (line, new)
            if (line->partner)
                ids.at[line->number] = file->line_ids_by_run[previous].at[line->partner->number];
        pool_free(scratch);
    }
    for (size_t line = 1; line < ids.count; line++) {
        ids.at[line] = ids.at[line] ? ids.at[line] : (uint32_t)file->uses.count + 1;
        VEC_EXTEND(pool, file->uses, ids.at[line]);
        file->uses.at[ids.at[line] - 1]++;
    }
    return ids;
}

static void follow_edits(struct pool *pool, const struct run_set *set, id_list runs,
                         struct named_file *file)
{
    VEC_EACH (run, runs)
        if (!file->by_run[*run])
            return;
    file->line_ids_by_run = POOL_ARRAY(pool, id_list, set->count);
    bool is_confirmed = true;
    for (size_t i = 0; i < runs.count; i++) {
        uint32_t run = runs.at[i], previous = runs.at[i ? i - 1 : 0];
        bool is_unchanged = i && source_files_equal(file->by_run[previous], file->by_run[run]);
        file->line_ids_by_run[run] = is_unchanged ? file->line_ids_by_run[previous]
                                                  : number_lines(pool, file, run, previous);
        is_confirmed &= file->by_run[run]->is_confirmed;
    }
    /*
     * A single file that was found by its name alone may be just one run's version. Following lines
     * through it would wrongly claim that the other runs have the same text on those lines.
     */
    if (!is_confirmed && file->versions == 1)
        file->line_ids_by_run = NULL;
}

const struct source_files *source_files_load(struct pool *pool, const struct run_set *set)
{
    struct source_files *files = POOL_NEW(pool, struct source_files);
    struct loader loader = {.pool = pool, .scratch = pool_child(pool)};
    if (set->symbols->sources.count)
        list_files(&loader, set, files);
    VEC_EACH (file, files->list)
        file->by_run = POOL_ARRAY(pool, const struct source_file *, set->count);
    for (size_t run = 0; files->list.count && run < set->count; run++) {
        double built = built_by(loader.scratch, &set->runs[run]);
        VEC_EACH (file, files->list)
            file->by_run[run] = find_version(&loader, &set->runs[run], built, file->name);
    }
    id_list runs = profiled_runs_by_name(loader.scratch, set);
    VEC_EACH (file, files->list)
        follow_edits(pool, set, runs, file);
    pool_free(loader.scratch);
    return files;
}

static const struct named_file *find_named(const struct source_files *files, struct span name)
{
    uint32_t at = map_get(&files->by_name, key_text(name));
    return at < files->list.count ? &files->list.at[at] : NULL;
}

const struct source_file *source_file_of(const struct source_files *files, size_t run,
                                         struct span name)
{
    const struct named_file *file = find_named(files, name);
    return file ? file->by_run[run] : NULL;
}

struct tracked_line track_line(const struct source_files *files, size_t run, struct span name,
                               uint32_t line)
{
    const struct named_file *file = find_named(files, name);
    if (!file || !file->line_ids_by_run || !line || line >= file->line_ids_by_run[run].count)
        return (struct tracked_line){0};
    uint32_t id = file->line_ids_by_run[run].at[line];
    return (struct tracked_line){id, file->uses.at[id - 1] < file->versions};
}

const char *source_line_text(struct pool *pool, const struct source_file *file, uint32_t line)
{
    if (!file || !line || line > file->lines.count)
        return NULL;
    struct span rest = span_head(file->lines.at[line - 1], LONGEST_LINE);
    span_strip_trailing(&rest, is_blank);
    struct text spaced = {.pool = pool};
    while (rest.length) {
        text_append(&spaced, span_take(&rest, '\t'));
        text_append(&spaced, span_of(rest.length ? "    " : ""));
    }
    return span_of(text_keep(pool, text_span(&spaced))).at;
}

bool source_files_equal(const struct source_file *a, const struct source_file *b)
{
    return a->hashes.count == b->hashes.count &&
           (a == b || !a->hashes.count ||
            !memcmp(a->hashes.at, b->hashes.at, a->hashes.count * sizeof *a->hashes.at));
}

const char *source_hashes_of(struct pool *pool, const struct source_files *files, size_t run)
{
    struct text text = {.pool = pool};
    VEC_EACH (named, files->list) {
        const struct source_file *file = named->by_run[run];
        /* Hashes serve to detect the user's edits, so the system's long headers are left out. */
        if (named->share < least_saved_share || !file || !file->is_confirmed ||
            span_starts(span_of(file->path), "/usr/include/") ||
            text.bytes.count + HASH_DIGITS * file->hashes.count > MOST_HASH_BYTES)
            continue;
        text_printf(&text, "%.*s/", SPAN_ARGS(named->name));
        VEC_EACH (hash, file->hashes)
            text_printf(&text, "%0*x", HASH_DIGITS, *hash);
        text_append(&text, span_of("\n"));
    }
    return text.bytes.count ? text_string(&text) : NULL;
}

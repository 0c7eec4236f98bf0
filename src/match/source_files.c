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
    MOST_HASH_BYTES = 1 << 20 /* One run's hashes must stay within the limit on a JSON value. */
};

/* A file's hashes are saved if this percentage of the mean run lies in it. */
static const double least_saved_share = 1;

struct named_file {
    struct span name;
    double share;
    const struct source_file **by_run;
};

struct source_files {
    VEC(struct named_file) list; /* The hottest file comes first. */
};

struct loader {
    struct pool *pool, *scratch;
    /* The cache keeps many runs from searching for, reading or parsing one file again and again. */
    VEC(const struct source_file *) cache;
    struct map cached;
};

/* A profile may come from anyone, and must not get other files of the user's into a report. */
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
    /* The date of a launcher such as /usr/bin/env says nothing about the build. */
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

typedef const struct source_file *file_maker(struct loader *loader, struct key key);

static const struct source_file *cached(struct loader *loader, file_maker *make, struct key key)
{
    uint32_t at = map_get(&loader->cached, key);
    if (at != NO_INDEX)
        return loader->cache.at[at];
    const struct source_file *file = make(loader, key);
    map_insert(loader->scratch, &loader->cached, key, loader->cache.count);
    VEC_PUSH(loader->scratch, loader->cache, file);
    return file;
}

/* The key has the file's path as its text, and whether the file is confirmed as its number. */
static const struct source_file *read_file(struct loader *loader, struct key key)
{
    struct stat status;
    if (stat(key.text.at, &status) || (size_t)status.st_size > LARGEST_FILE_MIB * MEBIBYTE)
        return NULL;
    char *bytes = pool_alloc(loader->pool, status.st_size, 1);
    int descriptor = open(key.text.at, O_RDONLY | O_CLOEXEC);
    if (descriptor < 0)
        return NULL;
    bool is_whole = read(descriptor, bytes, status.st_size) == status.st_size;
    close(descriptor);
    if (!is_whole)
        return NULL;
    struct source_file *file = POOL_NEW(loader->pool, struct source_file);
    *file = (struct source_file){.path = text_keep(loader->pool, key.text),
                                 .modified_at = time_of_file(key.text.at),
                                 .is_confirmed = key.number};
    for (struct span rest = {bytes, status.st_size}; rest.length;) {
        VEC_PUSH(loader->pool, file->lines, span_take(&rest, '\n'));
        VEC_PUSH(loader->pool, file->hashes, hash_line(VEC_LAST(file->lines)));
    }
    return file;
}

/*
 * The key has directories, one a line, then a file's name, and whether the profile named those
 * directories. If it did and two of them hold such a file, either could be meant, so none is found.
 */
static const struct source_file *search_directories(struct loader *loader, struct key key)
{
    const char *found = NULL;
    struct stat status = {0}, other;
    for (struct span rest = key.text; rest.length && (key.number || !found);) {
        struct span directory = span_take(&rest, '\n');
        const char *slash = directory.length && span_last(directory) != '/' ? "/" : "";
        const char *path = pool_printf(loader->scratch, "%.*s%s%.*s", SPAN_ARGS(directory), slash,
                                       SPAN_ARGS(key.more));
        if (stat(path, &other) || !S_ISREG(other.st_mode))
            continue;
        if (found && (other.st_ino != status.st_ino || other.st_dev != status.st_dev))
            return NULL;
        found = found ? found : path;
        status = other;
    }
    return found ? cached(loader, read_file, key_numbered(span_of(found), key.number)) : NULL;
}

/* The key's second text has the hashes of a file's lines, in hexadecimal. */
static const struct source_file *parse_hashes(struct loader *loader, struct key key)
{
    struct source_file *file = POOL_NEW(loader->pool, struct source_file);
    file->is_confirmed = true;
    for (size_t at = 0; at + HASH_DIGITS <= key.more.length; at += HASH_DIGITS) {
        char digits[HASH_DIGITS + 1] = {0};
        memcpy(digits, key.more.at + at, HASH_DIGITS);
        VEC_PUSH(loader->pool, file->hashes, (uint32_t)strtoul(digits, NULL, 16));
    }
    return file;
}

/* Saved hashes prove whether the file on disk is the run's. Without them, its date has to. */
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
    pool_free(loader.scratch);
    return files;
}

const struct source_file *source_file_of(const struct source_files *files, size_t run,
                                         struct span name)
{
    VEC_EACH (file, files->list)
        if (span_equal(file->name, name))
            return file->by_run[run];
    return NULL;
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
        /* The system's headers are long, and a pull request does not edit them. */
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

#include "match/source_files.h"

#include "base/limits.h"
#include "base/text.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

enum {
    MOST_FILES = 256,
    LARGEST_FILE_MIB = 16,
    LONGEST_LINE = 200,
    HASH_DIGITS = 6,
    /* This limit for one run keeps its hashes within the size of a JSON value. */
    MOST_HASH_BYTES = 1 << 20
};

/* A file's hashes are saved if this percentage of the mean run lies in it. */
static const double least_saved_share = 1;

struct file_name {
    struct span name;
    double share; /* This is a percentage, as the mean of the runs. */
};

struct source_files {
    VEC(struct file_name) names; /* The hottest comes first. */
    VEC(struct source_file *) versions;
    struct map by_run; /* This maps a name and a run to an index in `versions`. */
};

struct loader {
    struct pool *pool, *scratch;
    struct source_files *files;
    struct map names, by_search, by_hashes;
    VEC(double) modified; /* Each version's file was last written at this time. */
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

static void note_source(struct loader *loader, const struct source *source, double share)
{
    struct source_files *files = loader->files;
    struct span name = source_start(source).file;
    if (!is_source_file(name))
        return;
    uint32_t at = *map_insert(loader->scratch, &loader->names, key_text(name), files->names.count);
    if (at == files->names.count)
        VEC_PUSH(loader->pool, files->names, (struct file_name){name, 0});
    files->names.at[at].share += share;
}

static int hottest_first(const void *first, const void *second)
{
    const struct file_name *a = first, *b = second;
    int order = ORDER(b->share, a->share);
    return order ? order : span_order(a->name, b->name);
}

static void list_names(struct loader *loader, const struct run_set *set)
{
    for (size_t run = 0; run < set->count; run++) {
        item_list places = places_of_run(loader->scratch, set, run);
        VEC_EACH (item, places) {
            const struct place *place = set->symbols->list.at[item->symbol].place;
            double share = item->share / (double)set->count;
            note_source(loader, place->source || !place->loop ? place->source : place->loop->lines,
                        share);
            for (size_t i = 0; i < place->call_count; i++)
                note_source(loader, place->calls[i].source, share);
        }
    }
    VEC_SORT(loader->files->names, hottest_first);
    if (loader->files->names.count > MOST_FILES)
        loader->files->names.count = MOST_FILES;
}

static double modified_at(const struct stat *status)
{
    return (double)status->st_mtim.tv_sec + 1e-9 * (double)status->st_mtim.tv_nsec;
}

/* Returns when the file was last written, or infinity if there is no such file. */
static double time_of_file(const char *path)
{
    struct stat status;
    bool exists = !stat(path, &status) && (S_ISREG(status.st_mode) || S_ISDIR(status.st_mode));
    return exists ? modified_at(&status) : INFINITY;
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
    if (span_find_char(program, '/') && !span_starts(program, "/usr/") &&
        !span_starts(program, "/bin/"))
        time = fmin(time, time_of_file(pool_copy(pool, program.at, program.length)));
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

static uint32_t add_version(struct loader *loader, struct source_file file, double modified)
{
    struct source_file *kept = POOL_NEW(loader->pool, struct source_file);
    *kept = file;
    VEC_PUSH(loader->pool, loader->files->versions, kept);
    VEC_PUSH(loader->scratch, loader->modified, modified);
    return (uint32_t)loader->files->versions.count - 1;
}

static uint32_t read_version(struct loader *loader, const char *path, const struct stat *status,
                             bool is_confirmed)
{
    size_t size = (size_t)status->st_size;
    if (size > LARGEST_FILE_MIB * MEBIBYTE)
        return NO_INDEX;
    char *bytes = pool_alloc(loader->pool, size, 1);
    int descriptor = open(path, O_RDONLY | O_CLOEXEC);
    if (descriptor < 0)
        return NO_INDEX;
    bool is_whole = read(descriptor, bytes, size) == status->st_size;
    close(descriptor);
    if (!is_whole)
        return NO_INDEX;
    struct source_file file = {.path = text_keep(loader->pool, span_of(path)),
                               .is_confirmed = is_confirmed};
    for (struct span rest = {bytes, size}; rest.length;) {
        VEC_PUSH(loader->pool, file.lines, span_take(&rest, '\n'));
        VEC_PUSH(loader->pool, file.hashes, hash_line(VEC_LAST(file.lines)));
    }
    return add_version(loader, file, modified_at(status));
}

/*
 * Looks for the file in the directories, which are given one a line. If the profile named them and
 * two hold a file of that name, either could be meant, so none is returned.
 */
static uint32_t search(struct loader *loader, struct span directories, bool are_named,
                       struct span name)
{
    const char *found = NULL;
    struct stat status = {0}, other;
    while (directories.length && (are_named || !found)) {
        struct span directory = span_take(&directories, '\n');
        const char *slash = directory.length && span_last(directory) != '/' ? "/" : "";
        const char *path = pool_printf(loader->scratch, "%.*s%s%.*s", SPAN_ARGS(directory), slash,
                                       SPAN_ARGS(name));
        if (stat(path, &other) || !S_ISREG(other.st_mode))
            continue;
        if (found && (other.st_ino != status.st_ino || other.st_dev != status.st_dev))
            return NO_INDEX;
        found = found ? found : path;
        status = other;
    }
    if (!found)
        return NO_INDEX;
    uint32_t *version = map_insert(loader->scratch, &loader->by_search,
                                   key_numbered(span_of(found), are_named), NO_INDEX);
    if (*version == NO_INDEX)
        *version = read_version(loader, found, &status, are_named);
    return *version;
}

/* A profile that names no directory may have its source beside it, in ".", or in "src". */
static uint32_t find_on_disk(struct loader *loader, const struct run *run, struct span name)
{
    const char *named = run_fact(run, FACT_SOURCE_DIRECTORIES);
    struct span origin = span_of(run->origin);
    span_strip_suffix(&origin, "/");
    origin.length -= span_base_name(origin).length;
    struct span directories =
        span_of(named ? named : pool_printf(loader->scratch, "%.*s\n\nsrc", SPAN_ARGS(origin)));
    struct key key = key_texts(directories, name);
    if (map_add(loader->scratch, &loader->by_search, key)) {
        uint32_t version = search(loader, directories, named, name);
        *map_insert(loader->scratch, &loader->by_search, key, 0) = version;
    }
    return map_get(&loader->by_search, key);
}

static uint32_t find_saved(struct loader *loader, const struct run *run, struct span name)
{
    for (struct span rest = span_of(run_fact(run, FACT_SOURCE_HASHES)); rest.length;) {
        struct span entry = span_take(&rest, '\n');
        if (!span_equal(span_take(&entry, '/'), name))
            continue;
        uint32_t count = (uint32_t)loader->files->versions.count;
        uint32_t version = *map_insert(loader->scratch, &loader->by_hashes, key_text(entry), count);
        if (version != count)
            return version;
        struct source_file file = {.is_confirmed = true};
        for (; entry.length >= HASH_DIGITS; entry = span_from(entry, HASH_DIGITS)) {
            char digits[HASH_DIGITS + 1] = {0};
            memcpy(digits, entry.at, HASH_DIGITS);
            VEC_PUSH(loader->pool, file.hashes, (uint32_t)strtoul(digits, NULL, 16));
        }
        return add_version(loader, file, 0);
    }
    return NO_INDEX;
}

/* Saved hashes prove whether the file on disk is the run's. Without them, its date has to. */
static uint32_t find_version(struct loader *loader, const struct run *run, double built,
                             struct span name)
{
    uint32_t on_disk = find_on_disk(loader, run, name), saved = find_saved(loader, run, name);
    if (on_disk == NO_INDEX)
        return saved;
    struct source_file **versions = loader->files->versions.at;
    if (saved != NO_INDEX)
        return source_files_equal(versions[on_disk], versions[saved]) ? on_disk : saved;
    return isfinite(built) && loader->modified.at[on_disk] <= built ? on_disk : NO_INDEX;
}

const struct source_files *source_files_load(struct pool *pool, const struct run_set *set)
{
    struct source_files *files = POOL_NEW(pool, struct source_files);
    if (!set->symbols->sources.count)
        return files;
    struct loader loader = {.pool = pool, .scratch = pool_child(pool), .files = files};
    list_names(&loader, set);
    for (size_t run = 0; files->names.count && run < set->count; run++) {
        double built = built_by(loader.scratch, &set->runs[run]);
        VEC_EACH (file, files->names) {
            uint32_t version = find_version(&loader, &set->runs[run], built, file->name);
            if (version != NO_INDEX)
                map_insert(pool, &files->by_run, key_numbered(file->name, run), version);
        }
    }
    pool_free(loader.scratch);
    return files;
}

const struct source_file *source_file_of(const struct source_files *files, size_t run,
                                         struct span name)
{
    uint32_t version = map_get(&files->by_run, key_numbered(name, run));
    return version == NO_INDEX ? NULL : files->versions.at[version];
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
    VEC_EACH (name, files->names) {
        const struct source_file *file = source_file_of(files, run, name->name);
        /* The system's headers are long, and a pull request does not edit them. */
        if (name->share < least_saved_share || !file || !file->is_confirmed ||
            span_starts(span_of(file->path), "/usr/include/") ||
            text.bytes.count + HASH_DIGITS * file->hashes.count > MOST_HASH_BYTES)
            continue;
        text_printf(&text, "%.*s/", SPAN_ARGS(name->name));
        VEC_EACH (hash, file->hashes)
            text_printf(&text, "%0*x", HASH_DIGITS, *hash);
        text_append(&text, span_of("\n"));
    }
    return text.bytes.count ? text_string(&text) : NULL;
}

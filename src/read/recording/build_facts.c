/* What the sampled code tells about its build, and about why some of it has no name. */
#include "base/text.h"
#include "io/paths.h"
#include "model/flags.h"
#include "read/recording/naming.h"

/* A remark is worth its line from these percentages of the samples. */
#define MANY_UNNAMED 5
#define MANY_WITHOUT_DEBUG_INFO 20
/* The shell that starts a short command draws a sample or two, which are not worth one. */
#define FEWEST_UNNAMED_SAMPLES 5

#define MOST_SOURCE_DIRECTORIES 16

static bool is_system_file(const struct image *image)
{
    struct span path = span_of(image->file.path);
    span_strip_prefix(&path, "/usr");
    if (!span_strip_prefix(&path, "/"))
        return span_starts(path, "[");
    return span_in(span_take(&path, '/'), "lib lib32 lib64 libexec bin sbin");
}

static bool may_be_users_code(const struct hit *hit)
{
    return hit->image->kind == IMAGE_FILE && !is_system_file(hit->image);
}

static bool has_debug_info(const struct hit *hit)
{
    return hit->debug_state != DEBUG_INFO_ABSENT;
}

static bool is_library(const struct image *image)
{
    return strstr(image->module, ".so");
}

/* A library without debug information is more often a vendor's than the user's. */
static bool is_users_code(const struct hit *hit)
{
    return may_be_users_code(hit) && (has_debug_info(hit) || !is_library(hit->image));
}

/* The user's own code speaks for the build, even where most time is in a library of the system. */
static const char *hottest_producer(struct pool *pool, const struct naming *naming, bool users_only)
{
    struct map by_text = {0};
    VEC(double) samples = {0};
    const char *hottest = NULL;
    double most = 0;
    VEC_EACH (hit, naming->hits) {
        if (!hit->producer || (users_only ? !is_users_code(hit) : !has_debug_info(hit)))
            continue;
        uint32_t at = *map_insert(pool, &by_text, key_string(hit->producer), samples.count);
        VEC_EXTEND(pool, samples, (size_t)at + 1);
        if ((samples.at[at] += hit->samples) > most) {
            most = samples.at[at];
            hottest = hit->producer;
        }
    }
    return hottest;
}

static void describe_build(struct pool *pool, const struct naming *naming, struct profile *profile)
{
    const char *hottest = hottest_producer(pool, naming, true);
    struct span producer = span_of(hottest ? hottest : hottest_producer(pool, naming, false));
    const char *flags = span_find(producer, " -");
    flags = flags ? flags : span_end(producer);
    profile_set_fact(profile, FACT_COMPILER, span_between(producer.at, flags));
    profile_set_fact(profile, FACT_FLAGS,
                     flags_as_given(pool, span_between(flags, span_end(producer))));
}

struct source_directory {
    const char *path;
    double samples;
};

static int hottest_first(const void *left, const void *right)
{
    const struct source_directory *a = left, *b = right;
    return a->samples != b->samples ? ORDER(b->samples, a->samples) : strcmp(a->path, b->path);
}

/* Returns NULL for the system's headers, and for a relative path with nothing to start from. */
static const char *directory_of(struct pool *pool, const char *file, const char *build_directory)
{
    if (*file != '/' && build_directory)
        file = path_join(pool, build_directory, file);
    return *file == '/' && !span_starts(span_of(file), "/usr/include/") &&
                   !span_starts(span_of(file), "/usr/lib/") &&
                   !span_starts(span_of(file), "/usr/bin/")
               ? path_parent(pool, file)
               : NULL;
}

static void list_source_directories(struct pool *pool, const struct naming *naming,
                                    struct profile *profile)
{
    VEC(struct source_directory) directories = {0};
    struct map by_file = {0}, by_path = {0};
    VEC_EACH (hit, naming->hits) {
        for (size_t i = 0; i < COUNT_OF(hit->source_files) && hit->source_files[i]; i++) {
            size_t files = by_file.count;
            uint32_t *at =
                map_insert(pool, &by_file, key_number((uintptr_t)hit->source_files[i]), NO_INDEX);
            const char *path = by_file.count > files
                                   ? directory_of(pool, hit->source_files[i], hit->build_directory)
                                   : NULL;
            if (path && (*at = *map_insert(pool, &by_path, key_string(path), directories.count)) ==
                            directories.count)
                VEC_PUSH(pool, directories, (struct source_directory){path, 0});
            if (*at < directories.count)
                directories.at[*at].samples += hit->samples;
        }
    }
    VEC_SORT(directories, hottest_first);
    struct text list = {.pool = pool};
    for (size_t i = 0; i < directories.count && i < MOST_SOURCE_DIRECTORIES; i++)
        text_printf(&list, "%s\n", directories.at[i].path);
    profile_set_fact(profile, FACT_SOURCE_DIRECTORIES, text_span(&list));
}

static const char *why_unnamed(const struct image *image)
{
    static const char *const of_file[] = {[IMAGE_NAMED] = "no_symbol",
                                          [IMAGE_STRIPPED] = "stripped",
                                          [IMAGE_MISSING] = "missing",
                                          [IMAGE_CHANGED] = "changed"};
    if (image->kind == IMAGE_NONE)
        return "unmapped";
    bool is_kernel = image->kind == IMAGE_KERNEL || image->kind == IMAGE_KERNEL_MODULE;
    return is_kernel ? "kernel" : of_file[image->state];
}

/* Blames the image with the most unnamed samples. Installed libraries are stripped as a rule. */
static void remark_on_unnamed(struct pool *pool, const struct naming *naming, double all,
                              struct profile *profile)
{
    double *by_image = POOL_ARRAY(pool, double, naming->images->list.count);
    const struct image *worst = NULL;
    VEC_EACH (hit, naming->hits) {
        if (hit->is_named || (hit->image->state == IMAGE_STRIPPED && is_library(hit->image)))
            continue;
        by_image[hit->image->index] += hit->samples;
        if (!worst || by_image[hit->image->index] > by_image[worst->index])
            worst = hit->image;
    }
    if (worst && by_image[worst->index] >= FEWEST_UNNAMED_SAMPLES &&
        percent(by_image[worst->index], all) >= MANY_UNNAMED)
        ADD_REMARK(
            profile, "unnamed", text_value("reason", why_unnamed(worst)),
            text_value("file", worst->file.path),
            number_value("share_pct", round_places(percent(by_image[worst->index], all), 2)));
}

static void remark_on_debug_info(const struct naming *naming, double all, struct profile *profile)
{
    static const char *const kinds[DEBUG_INFO_WHOLE] = {
        [DEBUG_INFO_ABSENT] = "no_debug_info",
        [DEBUG_INFO_COMPRESSED] = "compressed_debug_info",
        [DEBUG_INFO_DAMAGED] = "damaged_debug_info",
        [DEBUG_INFO_LACKS_DWO] = "missing_dwo",
        [DEBUG_INFO_SHORT_NAMES] = "line_tables_only"};
    double samples[DEBUG_STATE_COUNT] = {0}, in_plain_libraries = 0;
    VEC_EACH (hit, naming->hits)
        if (hit->is_named && may_be_users_code(hit))
            *(is_users_code(hit) ? &samples[hit->debug_state] : &in_plain_libraries) +=
                hit->samples;
    /* If nothing at all was compiled with -g, the libraries may well be the user's own. */
    if (samples[DEBUG_INFO_WHOLE] == 0)
        samples[DEBUG_INFO_ABSENT] += in_plain_libraries;
    for (enum debug_state state = 0; state < DEBUG_INFO_WHOLE; state++)
        if (percent(samples[state], all) >=
            (state == DEBUG_INFO_ABSENT ? MANY_WITHOUT_DEBUG_INFO : MANY_UNNAMED))
            ADD_REMARK(profile, kinds[state], NO_VALUES);
}

void naming_describe(const struct naming *naming, struct profile *profile)
{
    struct pool *pool = naming->images->recording->pool;
    double all = 0;
    VEC_EACH (hit, naming->hits)
        all += hit->samples;
    describe_build(pool, naming, profile);
    list_source_directories(pool, naming, profile);
    remark_on_unnamed(pool, naming, all, profile);
    remark_on_debug_info(naming, all, profile);
}

/* What the sampled code tells about its build, and about why some of it has no name. */
#include "base/text.h"
#include "io/paths.h"
#include "read/recording/naming.h"

/* Shares of the samples, in percent, from which a remark is worth its line. */
#define MANY_UNNAMED 5
#define MANY_WITHOUT_DEBUG_INFO 20

/* gcc spells -march=native out as about a hundred options. */
#define MOST_MACHINE_FLAGS 30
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

/* A library with no debug information is more often a vendor's. */
static bool is_users_code(const struct hit *hit)
{
    return may_be_users_code(hit) && (hit->has_debug_info || !strstr(hit->image->module, ".so"));
}

static bool is_machine_flag(struct span flag)
{
    return span_starts(flag, "-m") && !span_find_char(flag, '=');
}

static struct span shorter_flags(struct pool *pool, struct span flags)
{
    size_t machine_flags = 0;
    for (struct span rest = flags; rest.length;)
        machine_flags += is_machine_flag(span_take_word(&rest));
    if (machine_flags <= MOST_MACHINE_FLAGS)
        return flags;
    struct text kept = {.pool = pool};
    while (flags.length) {
        struct span flag = span_take_word(&flags);
        if (!is_machine_flag(flag) && !span_is(flag, "--param") && !span_find(flag, "-cache-"))
            text_printf(&kept, "%.*s ", SPAN_ARGS(flag));
    }
    return text_span(&kept);
}

/* The user's own code speaks for the build, even where most time is in a library of the system. */
static const char *hottest_producer(struct pool *pool, const struct naming *naming, bool users_only)
{
    struct map by_text = {0};
    VEC(double) samples = {0};
    const char *hottest = NULL;
    double most = 0;
    VEC_EACH (hit, naming->hits) {
        if (!hit->producer || (users_only ? !is_users_code(hit) : !hit->has_debug_info))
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
                     shorter_flags(pool, span_between(flags, span_end(producer))));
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

/* NULL for the system's headers, and where it is not known. */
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

static const char *why_unnamed(struct pool *pool, const struct image *image)
{
    static const char *const of_file[IMAGE_STATE_COUNT] = {
        [IMAGE_NAMED] = "has no symbol for them",
        [IMAGE_STRIPPED] = "is stripped",
        [IMAGE_MISSING] = "is missing, or cannot be read",
        [IMAGE_CHANGED] = "has changed since it was recorded"};
    if (image->kind == IMAGE_NONE)
        return "they lie in no file that the recording knows";
    if (image->kind == IMAGE_KERNEL || image->kind == IMAGE_KERNEL_MODULE)
        return "the symbols of the kernel that was recorded cannot be read";
    return pool_printf(pool, "%s %s", image->file.path, of_file[image->state]);
}

/* Names the image with the most unnamed samples, which may be one of many. */
static void explain_unnamed(struct pool *pool, const struct naming *naming, double all,
                            struct profile *profile)
{
    double *by_image = POOL_ARRAY(pool, double, naming->images->list.count), unnamed = 0;
    const struct image *worst = NULL;
    VEC_EACH (hit, naming->hits) {
        if (hit->is_named)
            continue;
        unnamed += hit->samples;
        by_image[hit->image->index] += hit->samples;
        if (!worst || by_image[hit->image->index] > by_image[worst->index])
            worst = hit->image;
    }
    if (worst && percent(unnamed, all) >= MANY_UNNAMED)
        profile_add_remark(
            profile,
            pool_printf(pool, "%.0f%% of the samples have no name%s: %s.", percent(unnamed, all),
                        by_image[worst->index] < 0.9 * unnamed ? ". For the largest part" : "",
                        why_unnamed(pool, worst)));
}

static void advise_debug_info(const struct naming *naming, double all, struct profile *profile)
{
    double in_programs = 0, in_libraries = 0;
    bool has_some = false;
    VEC_EACH (hit, naming->hits) {
        if (!hit->is_named || !may_be_users_code(hit))
            continue;
        has_some |= hit->has_debug_info;
        if (!hit->has_debug_info)
            *(is_users_code(hit) ? &in_programs : &in_libraries) += hit->samples;
    }
    if (percent(in_programs + (has_some ? 0 : in_libraries), all) >= MANY_WITHOUT_DEBUG_INFO)
        profile_add_remark(profile, "The program has no debug information. Compile it with -g to "
                                    "undo inlining and to see lines.");
}

void naming_describe(const struct naming *naming, struct profile *profile)
{
    struct pool *pool = naming->images->recording->pool;
    double all = 0;
    VEC_EACH (hit, naming->hits)
        all += hit->samples;
    describe_build(pool, naming, profile);
    list_source_directories(pool, naming, profile);
    explain_unnamed(pool, naming, all, profile);
    advise_debug_info(naming, all, profile);
}

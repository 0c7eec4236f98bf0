/* Finds what the sampled code tells about its build, and why some has no name, lines or loops. */
#include "io/paths.h"
#include "model/flags.h"
#include "read/recording/recording.h"

/* A remark is made only about code that has at least these percentages of the samples. */
#define MANY_UNNAMED 5
#define MANY_UNDECODED 10
#define MANY_WITHOUT_DEBUG_INFO 20
/* The shell that starts a short command draws a sample or two, which are not worth a remark. */
#define FEWEST_UNNAMED_SAMPLES 5

#define MOST_SOURCE_DIRECTORIES 16

/* A ranking adds up samples by a text, such as a compiler's name or a directory. */
struct ranked {
    const char *text;
    double samples;
};

struct ranking {
    VEC(struct ranked) list;
    struct map by_text;
};

static void rank(struct pool *pool, struct ranking *ranking, struct span text, double samples)
{
    if (!text.length || samples == 0)
        return;
    uint32_t at = *map_insert(pool, &ranking->by_text, key_text(text), ranking->list.count);
    if (at == ranking->list.count)
        VEC_PUSH(pool, ranking->list, (struct ranked){span_copy(pool, text).at, 0});
    ranking->list.at[at].samples += samples;
}

static int hottest_first(const void *left, const void *right)
{
    const struct ranked *a = left, *b = right;
    return a->samples != b->samples ? ORDER(b->samples, a->samples) : strcmp(a->text, b->text);
}

static bool is_library(const struct image *image)
{
    return strstr(image->module, ".so");
}

static bool may_be_users_code(const struct image *image)
{
    struct span path = span_of(image->file.path);
    span_strip_prefix(&path, "/usr");
    bool is_system = span_strip_prefix(&path, "/")
                         ? span_in(span_take(&path, '/'), "lib lib32 lib64 libexec bin sbin")
                         : span_starts(path, "[");
    return image->kind == IMAGE_FILE && !is_system;
}

/* A library without debug information is more often a vendor's than the user's. */
static bool is_users_code(const struct site *site)
{
    return may_be_users_code(site->image) &&
           (site->facts.debug_state != DEBUG_INFO_ABSENT || !is_library(site->image));
}

/*
 * Takes the compiler and flags that have the most samples in the user's code. System code counts
 * only if none of the user's names a compiler.
 */
static void describe_compiler(const struct recording *recording, struct profile *profile)
{
    struct ranking users = {0}, systems = {0};
    VEC_EACH (site, recording->sites)
        if (is_users_code(*site) || (*site)->facts.debug_state != DEBUG_INFO_ABSENT)
            rank(recording->pool, is_users_code(*site) ? &users : &systems,
                 span_of((*site)->facts.producer), (*site)->samples);
    struct ranking *producers = users.list.count ? &users : &systems;
    if (!producers->list.count)
        return;
    VEC_SORT(producers->list, hottest_first);
    struct span producer = span_of(producers->list.at[0].text), rest = producer;
    struct span compiler = span_take_until(&rest, " -");
    profile_set_fact(profile, FACT_COMPILER, compiler);
    profile_set_fact(profile, FACT_FLAGS,
                     flags_as_given(recording->pool, span_from(producer, compiler.length)));
}

/* Returns a source file's absolute directory, or NULL if that is unknown or holds system files. */
static const char *directory_of(struct pool *pool, const char *file, const char *build_directory)
{
    if (*file != '/' && build_directory)
        file = path_join(pool, build_directory, file);
    bool is_system = span_starts_in(span_of(file), "/usr/include/ /usr/lib/ /usr/bin/");
    return *file == '/' && !is_system ? path_parent(pool, file) : NULL;
}

static void list_source_directories(const struct recording *recording, struct profile *profile)
{
    struct pool *pool = pool_child(recording->pool);
    struct ranking directories = {0};
    VEC_EACH (entry, recording->sites) {
        const struct site *site = *entry;
        for (size_t i = 0; i < COUNT_OF(site->source_files) && site->source_files[i]; i++)
            rank(pool, &directories,
                 span_of(directory_of(pool, site->source_files[i], site->facts.build_directory)),
                 site->samples);
    }
    VEC_SORT(directories.list, hottest_first);
    struct text list = {.pool = pool};
    for (size_t i = 0; i < at_most(directories.list.count, MOST_SOURCE_DIRECTORIES); i++)
        text_printf(&list, "%s\n", directories.list.at[i].text);
    profile_set_fact(profile, FACT_SOURCE_DIRECTORIES, text_span(&list));
    pool_free(pool);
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

/*
 * Remarks on the image that has the most samples without a symbol. Stripped libraries are skipped,
 * since most libraries are stripped and the user can do little about it.
 */
static void remark_on_unnamed(const struct recording *recording, double all,
                              struct profile *profile)
{
    const struct image *worst = recording->unmapped;
    VEC_EACH (site, recording->sites) {
        struct image *image = (*site)->image;
        if ((*site)->is_named || (image->state == IMAGE_STRIPPED && is_library(image)))
            continue;
        image->unnamed_samples += (*site)->samples;
        worst = image->unnamed_samples > worst->unnamed_samples ? image : worst;
    }
    double share_pct = percent(worst->unnamed_samples, all);
    if (worst->unnamed_samples >= FEWEST_UNNAMED_SAMPLES && share_pct >= MANY_UNNAMED)
        ADD_REMARK(profile, "unnamed", text_value("reason", why_unnamed(worst)),
                   text_value("file", worst->file.path),
                   number_value("share_pct", round_places(share_pct, 2)));
}

static void remark_on_debug_info(const struct recording *recording, double all,
                                 struct profile *profile)
{
    static const char *const kinds[DEBUG_INFO_WHOLE] = {
        [DEBUG_INFO_ABSENT] = "no_debug_info",
        [DEBUG_INFO_COMPRESSED] = "compressed_debug_info",
        [DEBUG_INFO_DAMAGED] = "damaged_debug_info",
        [DEBUG_INFO_LACKS_DWO] = "missing_dwo",
        [DEBUG_INFO_SHORT_NAMES] = "line_tables_only"};
    double samples[DEBUG_STATE_COUNT] = {0}, in_plain_libraries = 0;
    VEC_EACH (entry, recording->sites) {
        const struct site *site = *entry;
        if (site->is_named && is_users_code(site))
            samples[site->facts.debug_state] += site->samples;
        else if (site->is_named && may_be_users_code(site->image))
            in_plain_libraries += site->samples;
    }
    /*
     * A library without debug information is normally taken for a vendor's. But if the user's other
     * code has none either, the library may be the user's too, so its samples count.
     */
    if (samples[DEBUG_INFO_WHOLE] == 0)
        samples[DEBUG_INFO_ABSENT] += in_plain_libraries;
    for (enum debug_state state = 0; state < DEBUG_INFO_WHOLE; state++)
        if (percent(samples[state], all) >=
            (state == DEBUG_INFO_ABSENT ? MANY_WITHOUT_DEBUG_INFO : MANY_UNNAMED))
            ADD_REMARK(profile, kinds[state], NO_VALUES);
}

static void remark_on_decoding(const struct recording *recording, double all,
                               struct profile *profile)
{
    static const char *const kinds[] = {[DECODING_OTHER_PROCESSOR] = "other_instruction_set",
                                        [DECODING_TOO_LARGE] = "huge_function",
                                        [DECODING_FAILED] = "unknown_instructions"};
    double samples[DECODING_COUNT] = {0};
    VEC_EACH (site, recording->sites)
        samples[(*site)->decoding] += (*site)->samples;
    for (enum decoding decoding = DECODED + 1; decoding < DECODING_COUNT; decoding++)
        if (percent(samples[decoding], all) >= MANY_UNDECODED)
            ADD_REMARK(profile, kinds[decoding], NO_VALUES);
}

void describe_code(const struct recording *recording, double all_samples, struct profile *profile)
{
    describe_compiler(recording, profile);
    list_source_directories(recording, profile);
    remark_on_unnamed(recording, all_samples, profile);
    remark_on_debug_info(recording, all_samples, profile);
    remark_on_decoding(recording, all_samples, profile);
}

/* Opens images. A binary or a kernel is read once for all inputs, and kept in their cache. */
#include "io/opened_files.h"
#include "read/recording/images.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <sys/utsname.h>
#include <unistd.h>

/* A JIT may still add to its map while perf finishes its file. */
#define JIT_MAP_DELAY 2.0

/* What a piece of work in the cache is asked, and where its answer goes. */
struct query {
    const char *path;
    bool reads_debug_info;
    uint64_t offset;
    struct code_location *location;
    struct unwind_rule *rule;
    bool found;
};

static void *use_cache(const struct images *images, const char *key, cache_work *work,
                       struct query *query)
{
    const struct recording *recording = images->recording;
    return cache_use(recording->reading->cache, recording->pool, key_string(key), work, query);
}

static bool is_this_system(const struct recording *recording)
{
    struct utsname system;
    return !uname(&system) && span_is(span_of(recording->host), system.nodename) &&
           span_is(span_of(recording->kernel_release), system.release);
}

/* perf takes the header's build IDs from the files as they are when it finishes. */
static void complete_evidence(const struct images *images, struct image *image)
{
    const struct recording *recording = images->recording;
    uint32_t at = map_get(&recording->build_ids_by_path, key_string(image->file.path));
    if (!image->file.id.digits[0] && at != NO_INDEX && !image->shares_path)
        image->file.id = recording->build_ids.at[at];
    image->file.recorded_at = is_known(recording->written_at) ? recording->written_at : INFINITY;
    image->file.duration = images->duration;
    image->file.beside = recording->directory;
    image->file.is_same_kernel = is_this_system(recording);
}

/* The C library is the same in all builds, and to unpack its DWARF takes longer than all else. */
static bool is_c_library(const char *module)
{
    struct span name = span_of(module);
    struct span stem = span_take(&name, '.');
    return strstr(module, ".so") &&
           span_in(span_take(&stem, '-'), "ld libc libm libmvec libpthread");
}

static void open_binary(struct pool *pool, void **value, void *context)
{
    const struct query *query = context;
    if (!*value)
        *value = binary_open(pool, query->path, query->reads_debug_info);
}

/* So that no output replaces it. */
static void note_as_read(struct pool *pool, const char *path)
{
    struct stat status;
    struct opened_files *files = opened_files_of(pool);
    if (files && !stat(path, &status))
        VEC_PUSH(files->pool, files->ids, (struct file_id){status.st_dev, status.st_ino});
}

static enum image_state open_file(struct images *images, struct image *image)
{
    struct binary_search search = binary_find(images->recording->pool, &image->file);
    if (!search.path)
        return search.has_changed ? IMAGE_CHANGED : IMAGE_MISSING;
    struct query query = {.path = search.path, .reads_debug_info = !is_c_library(image->module)};
    const struct binary *binary = use_cache(images, search.identity, open_binary, &query);
    if (!binary)
        return IMAGE_MISSING;
    image->binary_key = search.identity;
    note_as_read(images->recording->pool, search.path);
    return binary_is_stripped(binary) ? IMAGE_STRIPPED : IMAGE_NAMED;
}

static struct build_id running_kernel_id(void)
{
    char notes[4096];
    int file = open("/sys/kernel/notes", O_RDONLY | O_CLOEXEC);
    if (file < 0)
        return build_id_of(NO_SPAN);
    ssize_t size = read(file, notes, sizeof notes);
    close(file);
    return build_id_in_notes((struct span){notes, size > 0 ? (size_t)size : 0});
}

static void read_kernel(struct pool *pool, void **value, void *context)
{
    if (!*value)
        *value = symbol_list_of_kernel(pool, ((const struct query *)context)->path);
}

/* A kernel moves as a whole at each boot. Without a build ID, only its place shows it unchanged. */
static bool try_kernel(struct images *images, struct image *image, const char *kallsyms)
{
    const struct kernel_symbols *kernel =
        use_cache(images, kallsyms, read_kernel, &(struct query){.path = kallsyms});
    uint64_t start = images->starts_at_stext ? kernel->stext : kernel->text;
    image->shift = start - images->kernel_start;
    if (start && (!image->shift || image->file.id.digits[0]))
        image->symbols = &kernel->list;
    return image->symbols;
}

static enum image_state open_kernel(struct images *images, struct image *image)
{
    const struct build_id *id = &image->file.id, running = running_kernel_id();
    const char *copy = build_id_cached(images->recording->pool, id, "kallsyms");
    bool is_running = id->digits[0] ? build_id_equal(id, &running) : image->file.is_same_kernel;
    return images->kernel_start && ((copy && try_kernel(images, image, copy)) ||
                                    (is_running && try_kernel(images, image, "/proc/kallsyms")))
               ? IMAGE_NAMED
               : IMAGE_MISSING;
}

static void open_image(struct images *images, struct image *image);

/* Modules land elsewhere at each boot, so only a list from the same boot names them. */
static enum image_state open_kernel_module(struct images *images, struct image *image)
{
    struct image *kernel = images_kernel(images);
    open_image(images, kernel);
    image->symbols = kernel->shift ? NULL : kernel->symbols;
    return image->symbols ? IMAGE_NAMED : IMAGE_MISSING;
}

/* A later process with the same number writes over the map. One that perf attached to runs on. */
static enum image_state open_jit(struct images *images, struct image *image)
{
    struct stat status;
    if (stat(image->file.path, &status))
        return IMAGE_MISSING;
    if (images->was_launched && file_modified_at(&status) > image->file.recorded_at + JIT_MAP_DELAY)
        return IMAGE_CHANGED;
    image->symbols = symbol_list_of_jit(images->recording->pool, image->file.path);
    return IMAGE_NAMED;
}

static void open_image(struct images *images, struct image *image)
{
    if (image->state != IMAGE_UNOPENED)
        return;
    complete_evidence(images, image);
    image->state = image->kind == IMAGE_FILE            ? open_file(images, image)
                   : image->kind == IMAGE_KERNEL        ? open_kernel(images, image)
                   : image->kind == IMAGE_KERNEL_MODULE ? open_kernel_module(images, image)
                   : image->kind == IMAGE_JIT           ? open_jit(images, image)
                                                        : IMAGE_MISSING;
}

static const char *listed_name(struct pool *pool, const struct image *image, uint64_t address)
{
    const char *listed = symbol_list_find(image->symbols, address + image->shift);
    if (!listed || image->kind == IMAGE_JIT)
        return listed;
    struct span module = span_of(listed), name = span_take(&module, '\t');
    if (image->kind == IMAGE_KERNEL)
        return module.length ? NULL : listed;
    return name.length && span_is(module, image->module) ? pool_copy(pool, name.at, name.length)
                                                         : NULL;
}

static void locate(struct pool *pool, void **value, void *context)
{
    const struct query *query = context;
    (void)pool;
    binary_locate(*value, query->offset, query->location);
}

void image_locate(struct images *images, struct image *image, uint64_t offset,
                  struct code_location *location)
{
    open_image(images, image);
    if (image->binary_key) {
        use_cache(images, image->binary_key, locate,
                  &(struct query){.offset = offset, .location = location});
        return;
    }
    const char *name = image->symbols ? listed_name(images->recording->pool, image, offset) : NULL;
    code_location_start(location, name);
}

static void find_rule(struct pool *pool, void **value, void *context)
{
    struct query *query = context;
    (void)pool;
    query->found = binary_unwind_rule(*value, query->offset, query->rule);
}

bool image_unwind_rule(struct images *images, struct image *image, uint64_t offset,
                       struct unwind_rule *rule)
{
    struct query query = {.offset = offset, .rule = rule};
    open_image(images, image);
    if (image->binary_key)
        use_cache(images, image->binary_key, find_rule, &query);
    return query.found;
}

#include "read/recording/images.h"

#include "io/opened_files.h"

#include <sys/utsname.h>
#include <unistd.h>

#define KERNEL_NAME "[kernel.kallsyms]"

static struct image *find_image(struct images *images, enum image_kind kind, struct span path,
                                struct span module, struct binary_evidence file)
{
    struct pool *pool = images->recording->pool;
    struct {
        uint64_t inode, generation;
        char id[48];
    } identity = {file.inode, file.generation, {0}};
    memcpy(identity.id, file.id.digits, sizeof file.id.digits);
    struct key key = {path, KEY_BYTES(identity).text, kind};
    uint32_t at = *map_insert(pool, &images->by_identity, key, images->list.count);
    if (at < images->list.count)
        return images->list.at[at];
    struct image *image = POOL_NEW(pool, struct image);
    file.path = pool_copy(pool, path.at, path.length);
    *image = (struct image){.kind = kind,
                            .index = at,
                            .module = pool_copy(pool, module.at, module.length),
                            .file = file};
    VEC_PUSH(pool, images->list, image);
    uint32_t first = file.inode ? *map_insert(pool, &images->by_path, key_text(path), at) : at;
    if (first != at)
        image->shares_path = images->list.at[first]->shares_path = true;
    return image;
}

struct image *images_kernel(struct images *images)
{
    if (!images->kernel)
        images->kernel = find_image(images, IMAGE_KERNEL, span_of(KERNEL_NAME),
                                    span_of(KERNEL_NAME), (struct binary_evidence){0});
    return images->kernel;
}

struct image *images_none(struct images *images)
{
    if (!images->none)
        images->none = find_image(images, IMAGE_NONE, NO_SPAN, span_of("[unknown]"),
                                  (struct binary_evidence){0});
    return images->none;
}

/* Turns "/lib/modules/6.1/kvm-amd.ko.xz" into "[kvm_amd]", as kallsyms spells it. */
static struct span module_name(struct pool *pool, struct span path)
{
    if (span_starts(path, "["))
        return path;
    struct span name = span_base_name(path);
    name = span_take(&name, '.');
    char *text = pool_printf(pool, "[%.*s]", SPAN_ARGS(name));
    for (char *dash = text; (dash = strchr(dash, '-'));)
        *dash = '_';
    return span_of(text);
}

static struct image *map_kernel(struct images *images, struct span path,
                                struct binary_evidence file, const struct mapping *mapping)
{
    if (!span_starts(path, KERNEL_NAME))
        return find_image(images, IMAGE_KERNEL_MODULE, path,
                          module_name(images->recording->pool, path), file);
    /* The name ends in a symbol, and the offset is that symbol's address. */
    images->kernel_start = mapping->offset;
    images->starts_at_stext = span_ends(path, "_stext");
    images_kernel(images)->file.id = file.id;
    return images->kernel;
}

static bool is_anonymous(struct span path)
{
    static const char *const starts[] = {"//anon",  "/dev/zero", "/anon_hugepage", "/SYSV",
                                         "/memfd:", "[heap]",    "[stack",         "[anon"};
    for (size_t i = 0; i < COUNT_OF(starts); i++)
        if (span_starts(path, starts[i]))
            return true;
    return false;
}

void images_map(struct images *images, uint32_t process, struct span path,
                struct binary_evidence file, struct mapping *mapping)
{
    char jit_map[32];
    if (process == KERNEL_PROCESS) {
        mapping->image = map_kernel(images, path, file, mapping);
    } else if (is_anonymous(path)) {
        snprintf(jit_map, sizeof jit_map, "/tmp/perf-%u.map", process);
        path = span_of(jit_map);
        mapping->image =
            find_image(images, IMAGE_JIT, path, span_base_name(path), (struct binary_evidence){0});
    } else {
        span_strip_suffix(&path, " (deleted)");
        mapping->image = find_image(images, IMAGE_FILE, path, span_base_name(path), file);
    }
    if (mapping->image->kind != IMAGE_FILE)
        mapping->offset = mapping->start;
}

/* A JIT may still add to its map while perf finishes its file. */
#define JIT_MAP_DELAY 2.0

static void *use_cache(const struct images *images, const char *key, cache_work *work,
                       void *context)
{
    const struct recording *recording = images->recording;
    return cache_use(recording->reading->cache, recording->pool, key_string(key), work, context);
}

static bool is_this_system(const struct recording *recording)
{
    struct utsname system;
    return !uname(&system) && span_is(span_of(recording->host), system.nodename) &&
           span_is(span_of(recording->kernel_release), system.release);
}

/* The header has one build ID for each path, so it is of no use if two files shared a path. */
static void complete_evidence(const struct images *images, struct image *image)
{
    const struct recording *recording = images->recording;
    uint32_t at = map_get(&recording->build_ids_by_path, key_string(image->file.path));
    if (!image->file.id.digits[0] && at != NO_INDEX && !image->shares_path)
        image->file.id = recording->build_ids.at[at];
    image->file.recorded_at = is_known(recording->written_at) ? recording->written_at : INFINITY;
    image->file.duration = images->duration;
    image->file.recording_directory = recording->directory;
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

/* All inputs that name one file share this, one thread at a time. */
struct shared_binary {
    struct binary *binary; /* It is NULL if the file is not ELF. */
    struct binary_loops *loops;
};

static void open_binary(struct pool *pool, void **value, void *context)
{
    const struct image *image = context;
    if (*value)
        return;
    struct shared_binary *shared = POOL_NEW(pool, struct shared_binary);
    shared->binary = binary_open(pool, image->found_path, !is_c_library(image->module));
    shared->loops = binary_loops_new(pool, shared->binary);
    *value = shared;
}

/* ovdiff refuses to write a report over a file that it has read. */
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
    image->found_path = search.path;
    const struct shared_binary *shared = use_cache(images, search.identity, open_binary, image);
    if (!shared->binary)
        return IMAGE_MISSING;
    image->binary_key = search.identity;
    note_as_read(images->recording->pool, search.path);
    return binary_is_stripped(shared->binary) ? IMAGE_STRIPPED : IMAGE_NAMED;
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
        *value = symbol_list_of_kernel(pool, *(const char **)context);
}

/* A kernel may load elsewhere at each boot. Without a build ID, it must not have moved. */
static bool try_kernel(struct images *images, struct image *image, const char *kallsyms)
{
    const struct kernel_symbols *kernel = use_cache(images, kallsyms, read_kernel, &kallsyms);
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

/* A later process with the same ID overwrites the map. A process that perf attached to extends it.
 */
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
    image->state = IMAGE_MISSING;
    if (image->kind == IMAGE_FILE)
        image->state = open_file(images, image);
    else if (image->kind == IMAGE_KERNEL)
        image->state = open_kernel(images, image);
    else if (image->kind == IMAGE_KERNEL_MODULE)
        image->state = open_kernel_module(images, image);
    else if (image->kind == IMAGE_JIT)
        image->state = open_jit(images, image);
}

static const char *listed_name(struct pool *pool, const struct image *image, uint64_t address)
{
    const char *listed =
        image->symbols ? symbol_list_find(image->symbols, address + image->shift) : NULL;
    if (!listed || image->kind == IMAGE_JIT)
        return listed;
    struct span module = span_of(listed), name = span_take(&module, '\t');
    if (image->kind == IMAGE_KERNEL)
        return module.length ? NULL : listed;
    return name.length && span_is(module, image->module) ? pool_copy(pool, name.at, name.length)
                                                         : NULL;
}

/* Returns false if the image is no file, or was not found. */
static bool image_use_binary(struct images *images, struct image *image, cache_work *work,
                             void *context)
{
    open_image(images, image);
    return image->binary_key && use_cache(images, image->binary_key, work, context);
}

struct query {
    uint64_t offset;
    struct code_location *location;
    struct unwind_rule *rule;
    bool has_rule;
};

static void answer_query(struct pool *pool, void **value, void *context)
{
    struct query *query = context;
    struct binary *binary = ((struct shared_binary *)*value)->binary;
    uint64_t address = binary_address(binary, query->offset);
    (void)pool;
    if (query->location)
        binary_locate(binary, address, query->location);
    else
        query->has_rule = binary_unwind_rule(binary, address, query->rule);
}

void image_locate(struct images *images, struct code_address address,
                  struct code_location *location)
{
    struct query query = {.offset = address.offset, .location = location};
    if (!image_use_binary(images, address.image, answer_query, &query))
        code_location_start(location,
                            listed_name(images->recording->pool, address.image, address.offset));
}

bool image_unwind_rule(struct images *images, struct code_address address, struct unwind_rule *rule)
{
    struct query query = {.offset = address.offset, .rule = rule};
    return image_use_binary(images, address.image, answer_query, &query) && query.has_rule;
}

struct loop_query {
    uint64_t offset;
    struct loop_search search;
    loop_listing listing;
};

static void find_loop(struct pool *pool, void **value, void *context)
{
    const struct shared_binary *shared = *value;
    struct loop_query *query = context;
    (void)pool;
    query->search = binary_loops_find(shared->loops, binary_address(shared->binary, query->offset));
}

struct loop_search image_find_loop(struct images *images, struct code_address address)
{
    struct loop_query query = {.offset = address.offset};
    image_use_binary(images, address.image, find_loop, &query);
    return query.search;
}

static void list_loop(struct pool *pool, void **value, void *context)
{
    struct loop_query *query = context;
    (void)pool;
    query->listing = binary_loops_list(((struct shared_binary *)*value)->loops, query->search.loop);
}

loop_listing image_list_loop(struct images *images, struct image *image,
                             const struct machine_loop *loop)
{
    struct loop_query query = {.search.loop = loop};
    image_use_binary(images, image, list_loop, &query);
    return query.listing;
}

/*
 * Lists the code that a recording maps, and finds what names it: a binary, or the list of symbols
 * that a kernel or a JIT gives.
 */
#include "io/opened_files.h"
#include "read/recording/recording.h"

#include <sys/utsname.h>
#include <unistd.h>

#define KERNEL_NAME "[kernel.kallsyms]"
#define ANONYMOUS_PATHS "//anon /dev/zero /anon_hugepage /SYSV /memfd: [heap] [stack [anon"
/* A JIT may still add to its map for this many seconds after perf has finished its file. */
#define JIT_MAP_DELAY 2.0

static struct image *find_image(struct recording *recording, enum image_kind kind, struct span path,
                                struct span module, struct binary_evidence file)
{
    struct pool *pool = recording->pool;
    struct {
        uint64_t inode, generation;
        char id[48];
    } identity = {file.inode, file.generation, {0}};
    memcpy(identity.id, file.id.digits, sizeof file.id.digits);
    struct key key = {path, KEY_BYTES(identity).text, kind};
    uint32_t at = *map_insert(pool, &recording->images_by_identity, key, recording->images.count);
    if (at < recording->images.count)
        return recording->images.at[at];
    struct image *image = POOL_NEW(pool, struct image);
    file.path = span_copy(pool, path).at;
    *image = (struct image){.kind = kind, .module = span_copy(pool, module).at, .file = file};
    VEC_PUSH(pool, recording->images, image);
    uint32_t first =
        file.inode ? *map_insert(pool, &recording->images_by_path, key_text(path), at) : at;
    if (first != at)
        image->shares_path = recording->images.at[first]->shares_path = true;
    return image;
}

void images_start(struct recording *recording)
{
    struct binary_evidence none = {0};
    recording->kernel =
        find_image(recording, IMAGE_KERNEL, span_of(KERNEL_NAME), span_of(KERNEL_NAME), none);
    recording->unmapped = find_image(recording, IMAGE_NONE, NO_SPAN, span_of("[unknown]"), none);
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

void images_map(struct recording *recording, struct span path, struct binary_evidence file,
                struct memory_change *mapping)
{
    if (mapping->process == KERNEL_PROCESS && span_starts(path, KERNEL_NAME)) {
        /*
         * The kernel's mapping has a path that ends in _text or _stext, and that symbol's address
         * as its offset.
         */
        recording->kernel_start = mapping->offset;
        recording->starts_at_stext = span_ends(path, "_stext");
        recording->kernel->file.id = file.id;
        mapping->image = recording->kernel;
    } else if (mapping->process == KERNEL_PROCESS) {
        mapping->image = find_image(recording, IMAGE_KERNEL_MODULE, path,
                                    module_name(recording->pool, path), file);
    } else if (span_starts_in(path, ANONYMOUS_PATHS)) {
        path = span_of(pool_printf(recording->pool, "/tmp/perf-%u.map", mapping->process));
        mapping->image = find_image(recording, IMAGE_JIT, path, span_base_name(path),
                                    (struct binary_evidence){0});
    } else {
        span_strip_suffix(&path, " (deleted)");
        mapping->image = find_image(recording, IMAGE_FILE, path, span_base_name(path), file);
    }
    if (mapping->image->kind != IMAGE_FILE)
        mapping->offset = mapping->start;
}

static void complete_evidence(const struct recording *recording, struct image *image)
{
    struct binary_evidence *file = &image->file;
    /* The header has one build ID for each path, which is of no use if two files shared a path. */
    uint32_t at = map_get(&recording->build_ids_by_path, key_string(file->path));
    if (!file->id.digits[0] && at != NO_INDEX && !image->shares_path)
        file->id = recording->build_ids.at[at];
    file->recorded_at = is_known(recording->written_at) ? recording->written_at : INFINITY;
    file->duration =
        time_range_seconds(recording->has_wall_time ? recording->life : recording->sampled);
    file->recording_directory = recording->directory;
    struct utsname system;
    file->is_same_kernel = !uname(&system) && span_is(span_of(recording->host), system.nodename) &&
                           span_is(span_of(recording->kernel_release), system.release);
}

/*
 * The C library's DWARF is not read: the library is the same in all builds, and unpacking its DWARF
 * would take longer than the rest of the reading.
 */
static bool is_c_library(const char *module)
{
    struct span name = span_of(module);
    struct span stem = span_take(&name, '.');
    return strstr(module, ".so") &&
           span_in(span_take(&stem, '-'), "ld libc libm libmvec libpthread");
}

static void load(struct pool *pool, void *context)
{
    const struct image *image = context;
    struct cache_entry *shared = image->shared;
    if (!shared->is_loaded && image->kind == IMAGE_KERNEL) {
        shared->kernel = symbol_list_of_kernel(pool, image->found_path);
    } else if (!shared->is_loaded) {
        shared->binary = binary_open(pool, image->found_path, !is_c_library(image->module));
        shared->loops = binary_loops_new(pool, shared->binary);
    }
    shared->is_loaded = true;
}

/* Loads a file for an image, unless another input has already loaded it under the same key. */
static const struct cache_entry *load_shared(const struct recording *recording, struct image *image,
                                             const char *key, const char *path)
{
    image->found_path = path;
    image->shared = cache_find(recording->reading->cache, recording->pool, key);
    cache_work_on(image->shared, recording->pool, load, image);
    return image->shared;
}

static enum image_state open_file(const struct recording *recording, struct image *image)
{
    struct binary_search search = binary_find(recording->pool, &image->file);
    if (!search.path)
        return search.has_changed ? IMAGE_CHANGED : IMAGE_MISSING;
    image->binary = load_shared(recording, image, search.identity, search.path)->binary;
    if (!image->binary)
        return IMAGE_MISSING;
    /* The binary counts as an input, so that no report is written over it. */
    struct stat status;
    struct opened_files *files = opened_files_of(recording->pool);
    if (files && !stat(search.path, &status))
        VEC_PUSH(files->pool, files->ids, (struct file_id){status.st_dev, status.st_ino});
    return image->binary->is_stripped ? IMAGE_STRIPPED : IMAGE_NAMED;
}

static bool is_running_kernel(const struct binary_evidence *kernel)
{
    if (!kernel->id.digits[0])
        return kernel->is_same_kernel;
    char notes[4096];
    int file = open("/sys/kernel/notes", O_RDONLY | O_CLOEXEC);
    if (file < 0)
        return false;
    ssize_t size = read(file, notes, sizeof notes);
    close(file);
    struct build_id running = build_id_in_notes((struct span){notes, size > 0 ? (size_t)size : 0});
    return build_id_equal(&kernel->id, &running);
}

/*
 * Names the kernel's code from a kallsyms file. The kernel's address changes at each boot, and is
 * corrected for only if a build ID shows that it is the same kernel.
 */
static void try_kallsyms(const struct recording *recording, struct image *image, const char *path)
{
    const struct kernel_symbols *kernel = load_shared(recording, image, path, path)->kernel;
    uint64_t start = recording->starts_at_stext ? kernel->stext : kernel->text;
    image->shift = start - recording->kernel_start;
    if (start && (!image->shift || image->file.id.digits[0]))
        image->symbols = &kernel->list;
}

/*
 * A JIT's map that is newer than the recording comes from a later process with the same ID, unless
 * perf attached to a process that then kept running.
 */
static enum image_state open_jit(const struct recording *recording, struct image *image)
{
    struct stat status;
    if (stat(image->file.path, &status))
        return IMAGE_MISSING;
    if (recording->command && file_modified_at(&status) > image->file.recorded_at + JIT_MAP_DELAY)
        return IMAGE_CHANGED;
    image->symbols = symbol_list_of_jit(recording->pool, image->file.path);
    return IMAGE_NAMED;
}

void image_open(struct recording *recording, struct image *image)
{
    if (image->state != IMAGE_UNOPENED)
        return;
    complete_evidence(recording, image);
    image->state = IMAGE_MISSING;
    if (image->kind == IMAGE_FILE) {
        image->state = open_file(recording, image);
    } else if (image->kind == IMAGE_JIT) {
        image->state = open_jit(recording, image);
    } else if (image->kind == IMAGE_KERNEL && recording->kernel_start) {
        const char *copy = build_id_cached(recording->pool, &image->file.id, "kallsyms");
        if (copy)
            try_kallsyms(recording, image, copy);
        if (!image->symbols && is_running_kernel(&image->file))
            try_kallsyms(recording, image, "/proc/kallsyms");
    } else if (image->kind == IMAGE_KERNEL_MODULE) {
        /*
         * Kernel modules move at each boot, so kallsyms names their code only if the kernel's own
         * address is unchanged, which suggests the same boot.
         */
        image_open(recording, recording->kernel);
        image->symbols = recording->kernel->shift ? NULL : recording->kernel->symbols;
    }
}

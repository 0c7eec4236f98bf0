/*
 * Turns the addresses of a recording into the model's symbols, places and loops. The code of each
 * image is named from its binary, or from the list of symbols that a kernel or a JIT gives.
 */
#include "io/opened_files.h"
#include "read/recording/recording.h"

#include <sys/utsname.h>
#include <unistd.h>

#define KERNEL_NAME "[kernel.kallsyms]"
#define ANONYMOUS_PATHS "//anon /dev/zero /anon_hugepage /SYSV /memfd: [heap] [stack [anon"
/* A JIT may still add to its map for this many seconds after perf has finished its file. */
#define JIT_MAP_DELAY 2.0

/*
 * Recently used sites are cached in 2^14 slots, which saves a quarter of the time to read stacks.
 */
#define RECENT_BITS 14

/*
 * To keep JSON small, only this many loops, each above this share, get a listing of instructions.
 */
#define MOST_LISTED_LOOPS 12
#define LEAST_LISTED_PCT 0.5

/* A sampled loop pairs a loop that was found in a binary with its entry in the model. */
struct sampled_loop {
    const struct machine_loop *code;
    const struct loop *loop;
    double samples;
};

/* A query asks a binary what lies at a site, and for a leaf also which loop holds the site. */
struct query {
    const struct site *site;
    bool is_leaf;
    struct code_location location;
    struct loop_search search;
};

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
         * The path is "[kernel.kallsyms]_text" or "..._stext", and the offset is that symbol's
         * address.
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

/* The C library is the same in all builds, and unpacking its DWARF takes longer than all else. */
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

/* Looks for an image's binary or list of symbols, unless that has been done. */
static void image_open(struct recording *recording, struct image *image)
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
        /* Modules load elsewhere at each boot, so only a list from the same boot names them. */
        image_open(recording, recording->kernel);
        image->symbols = recording->kernel->shift ? NULL : recording->kernel->symbols;
    }
}

/* Returns the name at an address of an image that has no binary, or NULL. */
static const char *listed_name(struct pool *pool, const struct image *image, uint64_t address)
{
    const char *listed =
        image->symbols ? symbol_list_find(image->symbols, address + image->shift) : NULL;
    if (!listed || image->kind == IMAGE_JIT)
        return listed;
    struct span module = span_of(listed), name = span_take(&module, '\t');
    if (image->kind == IMAGE_KERNEL)
        return module.length ? NULL : listed;
    return name.length && span_is(module, image->module) ? span_copy(pool, name).at : NULL;
}

static struct site *find_site(struct recording *recording, struct image *image, uint64_t offset)
{
    struct pool *pool = recording->pool;
    uint32_t at =
        *map_insert(pool, &image->sites_by_offset, key_number(offset), recording->sites.count);
    if (at == recording->sites.count) {
        image_open(recording, image);
        VEC_PUSH(pool, recording->sites, POOL_NEW(pool, struct site));
        *recording->sites.at[at] = (struct site){
            .image = image, .offset = offset, .as_leaf = NO_INDEX, .as_caller = NO_INDEX};
    }
    return recording->sites.at[at];
}

struct site *site_at(struct recording *recording, struct image *image, uint64_t offset)
{
    if (!recording->recent_sites)
        recording->recent_sites = POOL_ARRAY(recording->pool, struct site *, 1 << RECENT_BITS);
    /* Multiplying by 2^64 over the golden ratio spreads nearby offsets over the top bits. */
    struct site **recent =
        &recording->recent_sites[offset * UINT64_C(0x9e3779b97f4a7c15) >> (64 - RECENT_BITS)];
    if (!*recent || (*recent)->offset != offset || (*recent)->image != image)
        *recent = find_site(recording, image, offset);
    return *recent;
}

static void ask_binary(struct pool *pool, void *context)
{
    (void)pool;
    struct query *query = context;
    const struct image *image = query->site->image;
    uint64_t address = binary_address(image->binary, query->site->offset);
    binary_locate(image->binary, address, &query->location);
    /* Loops are paired across builds by their lines, so a loop without lines is of no use. */
    if (query->is_leaf && query->location.debug_state >= DEBUG_INFO_LACKS_DWO)
        query->search = binary_loops_find(image->shared->loops, address);
}

static void locate(const struct recording *recording, struct query *query)
{
    const struct image *image = query->site->image;
    if (image->binary)
        cache_work_on(image->shared, recording->pool, ask_binary, query);
    else
        code_location_start(&query->location,
                            listed_name(recording->pool, image, query->site->offset));
}

static const struct source *source_of(const struct recording *recording, struct source_line line)
{
    return symbols_source_line(recording->reading->symbols, span_of(line.file), line.number);
}

static uint32_t symbol_of(const struct recording *recording, const struct image *image,
                          const struct source_frame *frame)
{
    return reading_symbol(recording->reading, recording->input,
                          span_of(frame->name ? frame->name : "[unknown]"), span_of(image->module),
                          span_of(source_spelling(source_of(recording, frame->declared))));
}

/* Fills in an inlined call for each frame after the first, and returns the number of calls. */
static size_t fill_calls(const struct recording *recording, const struct image *image,
                         const struct source_frame *frames, size_t count, bool has_lines,
                         struct inlined_call *calls)
{
    for (size_t i = 1; i < count; i++)
        calls[i - 1] = (struct inlined_call){symbol_of(recording, image, &frames[i]),
                                             has_lines ? source_of(recording, frames[i].at) : NULL};
    return count ? count - 1 : 0;
}

static uint32_t place_of(const struct recording *recording, const struct query *query,
                         const struct loop *loop)
{
    struct inlined_call calls[MOST_SOURCE_FRAMES];
    const struct image *image = query->site->image;
    const struct source_frame *frames = query->location.frames;
    struct place place = {.whole = symbol_of(recording, image, &frames[0]),
                          .source = query->is_leaf ? source_of(recording, frames[0].at) : NULL,
                          .calls = calls,
                          .loop = loop};
    place.call_count =
        fill_calls(recording, image, frames, query->location.frame_count, query->is_leaf, calls);
    if (!place.source && !place.call_count && !loop)
        return place.whole;
    return reading_place(recording->reading, recording->input, &place);
}

/* Adds a loop and the loops around it to the model. Returns its index, or NO_INDEX for NULL. */
static uint32_t add_loop(struct recording *recording, const struct image *image,
                         const struct machine_loop *code)
{
    struct key key = key_number((uintptr_t)code);
    uint32_t at = map_get(&recording->loops_by_address, key);
    if (!code || at != NO_INDEX)
        return at;
    uint32_t parent = add_loop(recording, image, code->parent);
    /* The lines are copied because they get sorted, and other threads may be reading the loop. */
    source_range_list lines = {0};
    VEC_APPEND(recording->pool, lines, code->lines);
    struct symbols *symbols = recording->reading->symbols;
    struct inlined_call calls[MOST_SOURCE_FRAMES];
    struct loop loop = {.id = (double)code->header,
                        .calls = calls,
                        .lines = symbols_source_set(symbols, &lines),
                        .parent = parent == NO_INDEX ? NULL : recording->loops.at[parent].loop,
                        .is_decoded = true,
                        .callees = code->callees};
    loop.call_count = fill_calls(recording, image, code->frames, code->frame_count, true, calls);
    memcpy(loop.features, code->features, sizeof loop.features);
    VEC_PUSH(recording->pool, recording->loops,
             (struct sampled_loop){code, symbols_add_loop(symbols, &loop), 0});
    return *map_insert(recording->pool, &recording->loops_by_address, key,
                       recording->loops.count - 1);
}

uint32_t site_leaf(struct recording *recording, struct site *site)
{
    if (site->as_leaf != NO_INDEX)
        return site->as_leaf;
    struct query query = {.site = site, .is_leaf = true};
    locate(recording, &query);
    const struct code_location *location = &query.location;
    site->loop = add_loop(recording, site->image, query.search.loop);
    site->as_leaf = place_of(recording, &query,
                             query.search.loop ? recording->loops.at[site->loop].loop : NULL);
    site->decoding = query.search.decoding;
    site->is_named = location->frame_count > 0;
    site->return_is_unsaved = location->return_is_unsaved;
    site->debug_state = location->debug_state;
    site->producer = location->producer;
    site->build_directory = location->build_directory;
    site->source_files[0] = location->frames[0].at.file;
    site->source_files[1] = location->frames[at_least(location->frame_count, 1) - 1].at.file;
    VEC_PUSH(recording->pool, recording->leaves, site);
    return site->as_leaf;
}

uint32_t site_caller(struct recording *recording, struct site *site)
{
    if (site->as_caller == NO_INDEX) {
        struct query query = {.site = site};
        locate(recording, &query);
        site->as_caller = place_of(recording, &query, NULL);
    }
    return site->as_caller;
}

static void find_rule(struct pool *pool, void *context)
{
    (void)pool;
    struct site *site = context;
    struct binary *binary = site->image->binary;
    site->has_rule = binary_unwind_rule(binary, binary_address(binary, site->offset), site->rule);
}

const struct unwind_rule *site_unwind_rule(struct recording *recording, struct site *site)
{
    if (!site->rule && site->image->binary) {
        site->rule = POOL_NEW(recording->pool, struct unwind_rule);
        cache_work_on(site->image->shared, recording->pool, find_rule, site);
    }
    return site->has_rule ? site->rule : NULL;
}

static int hottest_first(const void *left, const void *right)
{
    const struct sampled_loop *a = left, *b = right;
    return a->samples != b->samples ? ORDER(b->samples, a->samples)
                                    : ORDER(a->loop->id, b->loop->id);
}

void list_hottest_loops(struct recording *recording, double all_samples)
{
    VEC_EACH (site, recording->leaves)
        if ((*site)->loop < recording->loops.count)
            recording->loops.at[(*site)->loop].samples += (*site)->samples;
    VEC_SORT(recording->loops, hottest_first);
    for (size_t i = 0; i < at_most(recording->loops.count, MOST_LISTED_LOOPS); i++) {
        struct sampled_loop *hot = &recording->loops.at[i];
        if (100 * hot->samples <= LEAST_LISTED_PCT * all_samples)
            break;
        struct loop listed = *hot->loop;
        listed.listing = machine_loop_listing(recording->pool, hot->code);
        symbols_add_loop(recording->reading->symbols, &listed);
    }
}

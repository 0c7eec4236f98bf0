/* An image is code that was mapped: a file, the kernel, a module of it, or what a JIT wrote. */
#pragma once

#include "code/binary_loops.h"
#include "debuginfo/symbol_list.h"
#include "read/recording/processes.h"
#include "read/recording/recording.h"

enum image_kind {
    IMAGE_FILE,
    IMAGE_KERNEL,
    IMAGE_KERNEL_MODULE,
    IMAGE_JIT,
    IMAGE_NONE /* It stands for the addresses outside every mapping. */
};

/* The state says why some of an image's code may have no name. */
enum image_state {
    IMAGE_UNOPENED,
    IMAGE_NAMED,
    IMAGE_STRIPPED,
    IMAGE_MISSING,
    IMAGE_CHANGED
};

struct image {
    enum image_kind kind;
    enum image_state state;
    uint32_t index;
    const char *module;
    struct binary_evidence file;
    bool shares_path; /* Another file had its path, as when a program is rebuilt while perf runs. */
    const char *found_path, *binary_key; /* A file that was found is in the cache under this key. */
    const struct symbol_list *symbols;   /* An image that is no file is named from this list. */
    uint64_t shift; /* Adding it to a recorded address gives one of `symbols`. */
};

struct code_address {
    struct image *image;
    uint64_t offset;
};

/* The caller sets `recording` and zeroes the rest. */
struct images {
    struct recording *recording;
    bool was_launched;
    double duration; /* The recording took this many seconds. */
    VEC(struct image *) list;
    struct map by_identity, by_path;
    struct image *kernel, *none;
    uint64_t kernel_start; /* This is where _text or _stext was, or 0 if that was hidden. */
    bool starts_at_stext;
};

/* Sets the image of a mapping. Where that is no file, offsets in it become plain addresses. */
void images_map(struct images *images, uint32_t process, struct span path,
                struct binary_evidence file, struct mapping *mapping);
struct image *images_kernel(struct images *images);
struct image *images_none(struct images *images);

void image_locate(struct images *images, struct code_address address,
                  struct code_location *location);
bool image_unwind_rule(struct images *images, struct code_address address,
                       struct unwind_rule *rule);
/* These two need an image whose binary was found. Their results live as long as the binary. */
struct loop_search image_find_loop(struct images *images, struct code_address address);
loop_listing image_list_loop(struct images *images, struct image *image,
                             const struct machine_loop *loop);

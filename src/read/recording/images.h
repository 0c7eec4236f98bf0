/* An image is code that was mapped: a file, the kernel, a module of it, or what a JIT wrote. */
#pragma once

#include "debuginfo/symbol_list.h"
#include "read/recording/processes.h"
#include "read/recording/recording.h"

enum image_kind {
    IMAGE_FILE,
    IMAGE_KERNEL,
    IMAGE_KERNEL_MODULE,
    IMAGE_JIT,
    IMAGE_NONE /* for addresses outside every mapping */
};

/* Why some of an image's code may have no name. */
enum image_state {
    IMAGE_UNOPENED,
    IMAGE_NAMED,
    IMAGE_STRIPPED,
    IMAGE_MISSING,
    IMAGE_CHANGED,
    IMAGE_STATE_COUNT
};

struct image {
    enum image_kind kind;
    enum image_state state;
    uint32_t index;
    const char *module; /* its name in the report */
    struct binary_evidence file;
    bool shares_path; /* with a different file, as when a program is rebuilt while perf records */
    const char *binary_key;            /* in the cache, if it is a file that was found */
    const struct symbol_list *symbols; /* if it is no file */
    uint64_t shift;                    /* from a recorded address to one of `symbols` */
};

/* Start it with `recording` set. */
struct images {
    struct recording *recording;
    bool was_launched;
    double duration; /* of the recording, in seconds */
    VEC(struct image *) list;
    struct map by_identity, by_path;
    struct image *kernel, *none;
    uint64_t kernel_start; /* where _text was, or _stext; 0 if it was hidden */
    bool starts_at_stext;
};

/* Sets the image of a mapping. Where that is no file, offsets in it become plain addresses. */
void images_map(struct images *images, uint32_t process, struct span path,
                struct binary_evidence file, struct mapping *mapping);
struct image *images_kernel(struct images *images);
struct image *images_none(struct images *images);

void image_locate(struct images *images, struct image *image, uint64_t offset,
                  struct code_location *location);
bool image_unwind_rule(struct images *images, struct image *image, uint64_t offset,
                       struct unwind_rule *rule);

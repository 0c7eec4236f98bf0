#include "read/saved/call_paths.h"

#include "base/text.h"
#include "model/merged_tree.h"

struct saved_tree {
    const char *run;
    double repeat;
    struct merged_tree merged; /* Its frames are indices into saved_paths.frames. */
};

struct saved_paths {
    struct reading *reading;
    struct input *input;
    struct saved_cells *cells;
    id_list frames; /* Each saved frame has a symbol. */
    VEC(struct saved_tree) trees;
};

static noreturn void fail_node(const struct input *input)
{
    input_fail(input, "a node of \"call_paths\" should be [earlier node, frame, weight]");
}

static uint32_t index_in(const struct input *input, const json_t *value, size_t count)
{
    if (json_is_null(value))
        return NO_INDEX;
    double index = json_number_value(value);
    if (!json_is_number(value) || index < 0 || index >= (double)count || index != floor(index))
        fail_node(input);
    return (uint32_t)index;
}

static double weight_in(const struct input *input, const json_t *value)
{
    double weight = json_number_value(value);
    if (!json_is_number(value) || weight < 0 || weight > LARGEST_NUMBER * LARGEST_NUMBER)
        fail_node(input);
    return weight < SMALLEST_NUMBER ? 0 : weight;
}

static void read_node(struct json_stream *stream, const char *key, void *context)
{
    (void)key;
    struct saved_paths *paths = context;
    const struct input *input = paths->input;
    struct merged_tree *tree = &VEC_LAST(paths->trees).merged;
    const json_t *entry = json_stream_value(stream), *wall_time = json_array_get(entry, 3);
    /* The root is not saved, so each index is one too low, and null stands for the root. */
    uint32_t parent = index_in(input, json_array_get(entry, 0), tree->nodes.count - 1);
    struct call_node node = {parent == NO_INDEX ? 0 : parent + 1,
                             index_in(input, json_array_get(entry, 1), NO_INDEX)};
    if (node.parent && tree->nodes.at[node.parent].frame == NO_INDEX)
        fail_node(input);
    VEC_PUSH(input->pool, tree->nodes, node);
    VEC_PUSH(input->pool, tree->costs,
             (struct call_cost){weight_in(input, json_array_get(entry, 2)),
                                wall_time ? weight_in(input, wall_time) : 0});
}

static void read_tree_member(struct json_stream *stream, const char *key, void *context)
{
    struct saved_paths *paths = context;
    struct saved_tree *tree = &VEC_LAST(paths->trees);
    if (!strcmp(key, "nodes")) {
        json_stream_array(stream, read_node, paths);
    } else if (!strcmp(key, "run")) {
        tree->run =
            text_keep(paths->input->pool, saved_text(paths->input, json_stream_value(stream), key));
    } else if (!strcmp(key, "repeat")) {
        const json_t *value = json_stream_value(stream);
        tree->repeat = json_is_number(value) ? json_number_value(value) : ABSENT;
    } else {
        json_stream_skip(stream);
    }
}

static void read_tree(struct json_stream *stream, const char *key, void *context)
{
    (void)key;
    struct saved_paths *paths = context;
    struct saved_tree tree = {.merged.columns = 1};
    VEC_PUSH(paths->input->pool, tree.merged.nodes, (struct call_node){NO_INDEX, NO_INDEX});
    VEC_EXTEND(paths->input->pool, tree.merged.costs, 1);
    VEC_PUSH(paths->input->pool, paths->trees, tree);
    json_stream_object(stream, read_tree_member, paths);
}

static void read_frame(struct json_stream *stream, const char *key, void *context)
{
    (void)key;
    struct saved_paths *paths = context;
    const json_t *frame = json_stream_value(stream), *place = json_object_get(frame, "place");
    uint32_t symbol = saved_symbol(paths->reading, paths->input, frame);
    symbol = place ? saved_place(paths->cells, place, symbol) : symbol;
    VEC_PUSH(paths->input->pool, paths->frames, symbol);
}

static void read_member(struct json_stream *stream, const char *key, void *paths)
{
    if (!strcmp(key, "trees"))
        json_stream_array(stream, read_tree, paths);
    else if (!strcmp(key, "frames"))
        json_stream_array(stream, read_frame, paths);
    else
        json_stream_skip(stream);
}

struct saved_paths *saved_paths_read(struct reading *reading, struct input *input,
                                     struct saved_cells *cells, struct json_stream *stream)
{
    struct saved_paths *paths = POOL_NEW(input->pool, struct saved_paths);
    *paths = (struct saved_paths){.reading = reading, .input = input, .cells = cells};
    json_stream_object(stream, read_member, paths);
    return paths;
}

static void fill_tree(const struct saved_paths *paths, struct merged_tree *tree,
                      struct profile *profile)
{
    VEC_EACH (node, tree->nodes) {
        if (node->frame == NO_INDEX)
            continue;
        if (node->frame >= paths->frames.count)
            fail_node(paths->input);
        node->frame = paths->frames.at[node->frame];
    }
    unmerge_call_tree(profile->pool, tree, &profile->calls, paths->reading->options->keeps_paths);
}

void saved_paths_attach(const struct saved_paths *paths, const struct map *runs_by_name)
{
    if (!paths)
        return;
    VEC_EACH (tree, paths->trees) {
        uint32_t index = map_get(runs_by_name, key_string(tree->run));
        const struct run *run = index == NO_INDEX ? NULL : &paths->reading->runs.at[index];
        if (!run || !is_known(tree->repeat) || tree->repeat < 0 ||
            tree->repeat >= (double)run->repeats.count ||
            run->repeats.at[(size_t)tree->repeat]->calls.paths.count)
            input_fail(paths->input, "the trees of \"call_paths\" do not agree with \"runs\"");
        fill_tree(paths, &tree->merged, run->repeats.at[(size_t)tree->repeat]);
    }
}

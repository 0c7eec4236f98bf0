#include "read/saved/call_paths.h"

#include "base/text.h"

struct saved_node {
    uint32_t parent; /* NO_INDEX for an outermost frame */
    uint32_t frame;  /* NO_INDEX for the paths that were pruned under the parent */
    double weight, wall_time;
};

struct saved_tree {
    const char *run;
    double repeat;
    VEC(struct saved_node) nodes;
};

struct saved_paths {
    struct reading *reading;
    struct input *input;
    struct saved_cells *cells;
    id_list frames; /* the symbol of each */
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
    struct saved_tree *tree = &VEC_LAST(paths->trees);
    const json_t *entry = json_stream_value(stream), *wall_time = json_array_get(entry, 3);
    struct saved_node node = {index_in(input, json_array_get(entry, 0), tree->nodes.count),
                              index_in(input, json_array_get(entry, 1), NO_INDEX),
                              weight_in(input, json_array_get(entry, 2)),
                              wall_time ? weight_in(input, wall_time) : 0};
    if (node.parent != NO_INDEX && tree->nodes.at[node.parent].frame == NO_INDEX)
        fail_node(input);
    VEC_PUSH(input->pool, tree->nodes, node);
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
    VEC_PUSH(paths->input->pool, paths->trees, (struct saved_tree){0});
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

static void fill_tree(const struct saved_paths *paths, const struct saved_tree *tree,
                      struct profile *profile)
{
    id_list frames = {0};
    VEC_EACH (node, tree->nodes) {
        if (node->frame != NO_INDEX && node->frame >= paths->frames.count)
            fail_node(paths->input);
        if (profile->calls.is_dropped || !(node->weight > 0 || node->wall_time > 0))
            continue;
        frames.count = 0;
        for (uint32_t at = (uint32_t)(node - tree->nodes.at); at != NO_INDEX;
             at = tree->nodes.at[at].parent)
            if (tree->nodes.at[at].frame != NO_INDEX)
                VEC_PUSH(paths->input->pool, frames, paths->frames.at[tree->nodes.at[at].frame]);
        call_tree_count(profile->pool, &profile->calls,
                        (struct call_path){frames.at, frames.count, node->weight, node->wall_time,
                                           node->frame == NO_INDEX},
                        paths->reading->options->keeps_paths);
    }
    call_tree_seal(profile->pool, &profile->calls);
}

void saved_paths_attach(const struct saved_paths *paths, const struct map *runs_by_name)
{
    if (!paths)
        return;
    VEC_EACH (tree, paths->trees) {
        uint32_t index = map_get(runs_by_name, key_string(tree->run));
        const struct run *run = index == NO_INDEX ? NULL : &paths->reading->runs.at[index];
        if (!run || !(tree->repeat >= 0 && tree->repeat < (double)run->repeats.count) ||
            run->repeats.at[(size_t)tree->repeat]->calls.paths.count)
            input_fail(paths->input, "the trees of \"call_paths\" do not agree with \"runs\"");
        fill_tree(paths, tree, run->repeats.at[(size_t)tree->repeat]);
    }
}

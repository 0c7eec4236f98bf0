/* Reads the "call_paths" of a saved result, which has a tree of calls for each profile. */
#include "read/saved/document.h"

struct tree_node {
    uint32_t parent; /* The parent is an index in `nodes`, or NO_INDEX for an outermost frame. */
    /*
     * The frame is an index in saved->frames, or NO_INDEX for a node that adds up the callees which
     * were pruned from its parent.
     */
    uint32_t frame;
    double weight, wall_time;
};

struct tree {
    const char *run;
    double repeat;
    VEC(struct tree_node) nodes;
};

static void check_node(const struct saved *saved, bool is_valid)
{
    if (!is_valid)
        input_fail(saved->input,
                   "a node of \"call_paths\" should be [earlier node, frame, weight]");
}

static uint32_t node_index(const struct saved *saved, const json_t *value, size_t count)
{
    if (json_is_null(value))
        return NO_INDEX;
    double index = json_number_value(value);
    check_node(saved, json_is_number(value) && index >= 0 && index < (double)count &&
                          index == floor(index));
    return (uint32_t)index;
}

static double node_weight(const struct saved *saved, const json_t *value)
{
    double weight = json_number_value(value);
    check_node(saved,
               json_is_number(value) && weight >= 0 && weight <= LARGEST_NUMBER * LARGEST_NUMBER);
    return weight < SMALLEST_NUMBER ? 0 : weight;
}

static void read_node(const struct saved *saved, struct tree *tree)
{
    const json_t *entry = json_stream_value(saved->stream), *wall_time = json_array_get(entry, 3);
    struct tree_node node = {node_index(saved, json_array_get(entry, 0), tree->nodes.count),
                             node_index(saved, json_array_get(entry, 1), NO_INDEX),
                             node_weight(saved, json_array_get(entry, 2)),
                             wall_time ? node_weight(saved, wall_time) : 0};
    check_node(saved, node.parent == NO_INDEX || tree->nodes.at[node.parent].frame != NO_INDEX);
    VEC_PUSH(saved->pool, tree->nodes, node);
}

static void read_tree(struct saved *saved)
{
    struct tree tree = {0};
    for (const char *key = NULL; json_stream_key(saved->stream, &key);) {
        if (!strcmp(key, "nodes")) {
            while (json_stream_item(saved->stream))
                read_node(saved, &tree);
        } else if (!strcmp(key, "run")) {
            tree.run = saved_take_text(saved, key);
        } else if (!strcmp(key, "repeat")) {
            const json_t *value = json_stream_value(saved->stream);
            tree.repeat = json_is_number(value) ? json_number_value(value) : -1;
        }
    }
    VEC_PUSH(saved->pool, saved->trees, tree);
}

static void read_frame(struct saved *saved)
{
    const json_t *frame = json_stream_value(saved->stream);
    uint32_t symbol =
        saved_read_place(saved, json_object_get(frame, "place"), saved_read_symbol(saved, frame));
    VEC_PUSH(saved->pool, saved->frames, symbol);
}

void saved_read_call_paths(struct saved *saved)
{
    for (const char *key = NULL; json_stream_key(saved->stream, &key);) {
        if (!strcmp(key, "trees"))
            saved_read_array(saved, read_tree);
        else if (!strcmp(key, "frames"))
            saved_read_array(saved, read_frame);
    }
}

/* Gives a profile its call tree, as one stack for each node that has a cost of its own. */
static void attach_tree(const struct saved *saved, const struct tree *tree)
{
    uint32_t run = map_get(&saved->runs_by_name, key_string(tree->run));
    if (run == NO_INDEX || tree->repeat < 0 ||
        tree->repeat >= (double)saved->reading->runs.at[run].repeats.count ||
        saved_find_repeat(saved, run, (size_t)tree->repeat)->calls.paths.count)
        input_fail(saved->input, "the trees of \"call_paths\" do not agree with \"runs\"");
    struct profile *profile = saved_find_repeat(saved, run, (size_t)tree->repeat);
    id_list stack = {0};
    for (uint32_t leaf = 0; leaf < tree->nodes.count; leaf++) {
        const struct tree_node *node = &tree->nodes.at[leaf];
        bool is_pruned = node->frame == NO_INDEX;
        check_node(saved, is_pruned || node->frame < saved->frames.count);
        if (profile->calls.is_dropped || (node->weight == 0 && node->wall_time == 0))
            continue;
        stack.count = 0;
        for (uint32_t at = is_pruned ? node->parent : leaf; at != NO_INDEX;
             at = tree->nodes.at[at].parent)
            VEC_PUSH(saved->pool, stack, saved->frames.at[tree->nodes.at[at].frame]);
        call_tree_add_path(
            profile->pool, &profile->calls,
            (struct call_path){stack.at, stack.count, node->weight, node->wall_time, is_pruned},
            saved->reading->options->keeps_paths);
    }
    call_tree_seal(profile->pool, &profile->calls);
}

void saved_attach_trees(const struct saved *saved)
{
    VEC_EACH (tree, saved->trees)
        attach_tree(saved, tree);
}

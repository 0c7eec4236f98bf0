#include "write/json_tree.h"

struct json_tree {
    struct output *out;
    bool in_script;
    json_t *root;
    VEC(char) buffer;
};

static void release(void *tree)
{
    json_decref(((struct json_tree *)tree)->root);
}

struct json_tree *json_tree_new(struct output *out, bool in_script)
{
    struct json_tree *tree = POOL_NEW(out->pool, struct json_tree);
    *tree = (struct json_tree){.out = out, .in_script = in_script};
    pool_defer(out->pool, release, tree);
    VEC_RESERVE(out->pool, tree->buffer, 64 * 1024);
    return tree;
}

json_t *json_start(struct json_tree *tree, json_t *root)
{
    json_decref(tree->root);
    if (!(tree->root = root))
        pool_fail_memory(tree->out->pool);
    return root;
}

static void dump(struct json_tree *tree, size_t flags)
{
    /* The output is ASCII alone, so that no name can act on a terminal. */
    flags |= JSON_COMPACT | JSON_ENSURE_ASCII | JSON_REAL_PRECISION(15);
    size_t length;
    while ((length = json_dumpb(tree->root, tree->buffer.at, tree->buffer.capacity, flags)) >
           tree->buffer.capacity)
        VEC_RESERVE(tree->out->pool, tree->buffer, length);
    if (!length)
        pool_fail_memory(tree->out->pool);
    struct span text = {tree->buffer.at, length};
    while (tree->in_script && span_find_char(text, '<')) {
        output_write(tree->out, span_take(&text, '<'));
        output_text(tree->out, "\\u003c");
    }
    output_write(tree->out, text);
}

void json_flush(struct json_tree *tree)
{
    dump(tree, 0);
}

void json_flush_members(struct json_tree *tree)
{
    dump(tree, JSON_EMBED);
}

/* The model holds valid UTF-8 alone, so nothing here checks it again. */
json_t *json_put(struct json_tree *tree, json_t *parent, const char *key, json_t *value)
{
    if (key ? json_object_set_new_nocheck(parent, key, value)
            : json_array_append_new(parent, value))
        pool_fail_memory(tree->out->pool);
    return value;
}

void json_put_text(struct json_tree *tree, json_t *parent, const char *key, const char *text)
{
    json_put(tree, parent, key, text ? json_string_nocheck(text) : json_null());
}

void json_put_number(struct json_tree *tree, json_t *parent, const char *key, double number)
{
    bool is_whole = fabs(number) < 9e18 && number == (double)(json_int_t)number;
    if (is_whole)
        json_put(tree, parent, key, json_integer((json_int_t)number));
    else
        json_put(tree, parent, key, isfinite(number) ? json_real(number) : json_null());
}

void json_offer_text(struct json_tree *tree, json_t *parent, const char *key, const char *text)
{
    if (text)
        json_put_text(tree, parent, key, text);
}

void json_offer_number(struct json_tree *tree, json_t *parent, const char *key, double number)
{
    if (isfinite(number))
        json_put_number(tree, parent, key, number);
}

void json_put_texts(struct json_tree *tree, json_t *parent, const char *key,
                    const string_list *texts)
{
    json_t *array = json_put(tree, parent, key, json_array());
    VEC_EACH (text, *texts)
        json_put_text(tree, array, NULL, *text);
}

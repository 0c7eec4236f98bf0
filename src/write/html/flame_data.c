/* Writes the flame graph's section, with the JSON that assets/flame.js describes and draws. */
#include "report/wording.h"
#include "write/html/sections.h"
#include "write/json_tree.h"

static const char controls[] =
    "<div class=\"controls\">\n"
    "<label>Show <select id=\"flame-run\" autocomplete=\"off\"></select></label>\n"
    "<label>against <select id=\"flame-baseline\" autocomplete=\"off\"></select></label>\n"
    "<label><input id=\"flame-up\" type=\"checkbox\" autocomplete=\"off\"> Bottom up</label>\n"
    "<input id=\"flame-search\" type=\"search\" autocomplete=\"off\" "
    "placeholder=\"Search the paths\" aria-label=\"Search the call paths\">\n"
    "<button id=\"flame-reset\" type=\"button\">Zoom out</button>\n"
    "</div>\n"
    "<p id=\"flame-caption\" class=\"caption\"></p>\n"
    "<p id=\"flame-key\" class=\"legend\"></p>\n"
    "<p id=\"flame-matches\" role=\"status\"></p>\n"
    "<div class=\"flame-window\"><div id=\"flame-graph\" role=\"tree\" aria-label=\"Call paths\" "
    "aria-describedby=\"flame-help\"></div></div>\n"
    "<p id=\"flame-detail\"></p>\n"
    "<p id=\"flame-help\" class=\"caption\">Click a bar to zoom. Arrow keys move, Enter zooms and "
    "Escape zooms out. In the search, Enter goes to the next match.</p>\n";

struct flame_writer {
    struct pool *pool;
    struct json_tree *json;
    const struct flame *flame;
    struct map by_frame;
    string_list names;
};

static void put_head(const struct flame_writer *w, json_t *root, const struct evidence *e)
{
    enum metric cost = additive_cost(&e->basis);
    json_put_text(
        w->json, root, "title",
        text_printable(w->pool, pool_printf(w->pool, "%s%s", metric_title(w->pool, e, cost),
                                            cost == METRIC_WALL_TIME ? " on the CPU" : "")));
    json_put_text(w->json, root, "unit", metric_is_count(cost) ? NULL : e->basis.unit);
    json_put_number(w->json, root, "places", figure_places(e, cost));
    json_t *columns = json_put(w->json, root, "columns", json_array());
    for (size_t column = 0; column < w->flame->runs.count; column++) {
        json_t *entry = json_put(w->json, columns, NULL, json_object());
        json_put_number(w->json, entry, "run", w->flame->runs.at[column]);
        json_put_number(w->json, entry, "noise", round_ratio(w->flame->noise[column]));
    }
}

static double name_index(struct flame_writer *w, uint32_t frame)
{
    if (frame == NO_INDEX)
        return -1;
    uint32_t index = *map_insert(w->pool, &w->by_frame, key_number(frame), w->names.count);
    if (index == w->names.count)
        VEC_PUSH(w->pool, w->names, w->flame->rows->at[frame]->label);
    return index;
}

static void put_tree(struct flame_writer *w, json_t *list, const struct merged_tree *tree)
{
    for (size_t i = 0; i < tree->nodes.count; i++) {
        json_put_number(w->json, list, NULL, i ? (double)tree->nodes.at[i].parent : -1);
        json_put_number(w->json, list, NULL, name_index(w, tree->nodes.at[i].frame));
        for (size_t column = 0; column < tree->columns; column++)
            json_put_number(w->json, list, NULL, round_ratio(merged_costs(tree, i)[column].weight));
    }
}

static void put_names(const struct flame_writer *w, json_t *list)
{
    static const size_t widths[] = {48, 24, 12};
    VEC_EACH (name, w->names)
        json_put_text(w->json, json_put(w->json, list, NULL, json_array()), NULL,
                      text_printable(w->pool, *name));
    for (size_t level = 0; level < COUNT_OF(widths); level++) {
        struct labels labels = labels_fit(w->pool, &w->names, widths[level]);
        for (size_t i = 0; i < w->names.count; i++)
            if (strcmp(labels.at[i], w->names.at[i]) != 0)
                json_put_text(w->json, json_array_get(list, i), NULL, labels.at[i]);
    }
}

void write_flame(struct output *out, const comparison *c)
{
    const struct flame *flame = &c->extras->flame;
    if (!flame->top_down.nodes.count)
        return;
    struct flame_writer w = {.pool = out->pool, .json = json_tree_new(out, true), .flame = flame};
    json_t *root = json_start(w.json, json_object());
    put_head(&w, root, c->diff.evidence);
    put_tree(&w, json_put(w.json, root, "topDown", json_array()), &flame->top_down);
    put_tree(&w, json_put(w.json, root, "bottomUp", json_array()), &flame->bottom_up);
    put_names(&w, json_put(w.json, root, "names", json_array()));
    html_section(out, "flame", "Call paths", "Call paths");
    output_printf(out,
                  "<noscript><p>The flame graph needs scripts.</p></noscript>\n"
                  "<div id=\"flame-body\" hidden>\n%s</div>\n"
                  "<script id=\"flame-data\" type=\"application/json\">",
                  controls);
    json_flush(w.json);
    output_text(out, "</script>\n</section>\n");
}

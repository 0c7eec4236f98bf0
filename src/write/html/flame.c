#include "write/html/flame.h"

#include "base/text.h"
#include "compare/paths/path_costs.h"
#include "report/fit/labels.h"
#include "report/paths/flame.h"
#include "report/wording.h"
#include "write/html/markup.h"
#include "write/json_tree.h"

static const char controls[] =
    "<div class=\"flame-controls\">\n"
    "<label>Show <select id=\"flame-run\" autocomplete=\"off\"></select></label>\n"
    "<label>against <select id=\"flame-baseline\" autocomplete=\"off\"></select></label>\n"
    "<input id=\"flame-search\" type=\"search\" autocomplete=\"off\" "
    "placeholder=\"Search the paths\" aria-label=\"Search the call paths\">\n"
    "<button id=\"flame-reset\" type=\"button\">Zoom out</button>\n"
    "</div>\n"
    "<p id=\"flame-key\"></p>\n"
    "<p id=\"flame-matches\" role=\"status\"></p>\n"
    "<div class=\"flame-window\"><div id=\"flame-graph\" role=\"tree\" aria-label=\"Call paths\" "
    "aria-describedby=\"flame-help\"></div></div>\n"
    "<p id=\"flame-detail\"></p>\n"
    "<p id=\"flame-help\" class=\"caption\">Click a bar to zoom. Arrow keys move, Enter zooms and "
    "Escape zooms out. In the search, Enter goes to the next match.</p>\n";

/* The column of a run, or NaN if it has no paths. */
static double column_of(const struct flame *flame, size_t run)
{
    VEC_EACH (own, flame->runs)
        if (*own == run)
            return (double)(own - flame->runs.at);
    return ABSENT;
}

/* Of the runs that can be drawn against their baselines, the one that changed most. */
static size_t first_shown(const struct evidence *e, const struct flame *flame)
{
    size_t best = 0;
    double largest = -1;
    for (size_t column = 0; column < flame->runs.count; column++) {
        size_t run = flame->runs.at[column];
        double size = fabs(or_zero(total_delta(e, run)));
        if (is_compared(e, run) && run_has_paths(e, baseline_of(e, run)) && size > largest) {
            best = column;
            largest = size;
        }
    }
    return best;
}

static void write_head(struct output *out, struct json_tree *tree, const struct evidence *e,
                       const struct flame *flame)
{
    json_t *head = json_start(tree, json_object());
    json_put_text(tree, head, "unit", metric_is_count(e->basis.cost) ? NULL : e->basis.unit);
    json_put_number(tree, head, "places", figure_places(e, e->basis.cost));
    json_put_number(tree, head, "first", (double)first_shown(e, flame));
    json_t *runs = json_put(tree, head, "runs", json_array());
    VEC_EACH (run, flame->runs) {
        const struct run *own = &e->plan.runs[*run];
        json_t *entry = json_put(tree, runs, NULL, json_object());
        json_put_text(tree, entry, "name", text_printable(out->pool, own->name));
        json_put_text(tree, entry, "key", own->name);
        json_put_number(tree, entry, "baseline", column_of(flame, baseline_of(e, *run)));
        json_put(tree, entry, "pruned", json_boolean(run_pruned_pct(own) > 0));
    }
    json_flush_members(tree);
}

/* Each node is its parent and its name, then its self and pruned costs in each run. */
static string_list write_nodes(struct output *out, struct json_tree *tree,
                               const struct flame *flame)
{
    json_t *nodes = json_put(tree, json_start(tree, json_object()), "nodes", json_array());
    struct map named = {0};
    string_list names = {0};
    VEC_EACH (node, flame->tree) {
        uint32_t name = *map_insert(out->pool, &named, key_number(node->id), names.count);
        if (name == names.count)
            VEC_PUSH(out->pool, names,
                     node->id == NO_INDEX ? "all" : flame->rows->at[node->id]->label);
        json_put_number(tree, nodes, NULL, node->parent == NO_INDEX ? -1.0 : node->parent);
        json_put_number(tree, nodes, NULL, name);
        for (size_t column = 0; column < flame->runs.count; column++) {
            json_put_number(tree, nodes, NULL, round_ratio(node->costs[column].self));
            json_put_number(tree, nodes, NULL, round_ratio(node->costs[column].pruned));
        }
    }
    json_flush_members(tree);
    return names;
}

/* Each name in full, then its ever shorter labels, for narrow bars. */
static void write_names(struct output *out, struct json_tree *tree, const string_list *names)
{
    static const size_t widths[] = {48, 24, 12};
    json_t *list = json_put(tree, json_start(tree, json_object()), "names", json_array());
    VEC_EACH (name, *names)
        json_put_text(tree, json_put(tree, list, NULL, json_array()), NULL,
                      text_printable(out->pool, *name));
    for (size_t level = 0; level < COUNT_OF(widths); level++) {
        struct labels labels = labels_fit(out->pool, names, widths[level]);
        for (size_t i = 0; i < names->count; i++)
            if (strcmp(labels.at[i], names->at[i]) != 0)
                json_put_text(tree, json_array_get(list, i), NULL, labels.at[i]);
    }
    json_flush_members(tree);
}

void write_flame(struct output *out, const comparison *c)
{
    const struct evidence *e = c->diff.evidence;
    struct flame flame = flame_make(out->pool, &c->diff);
    if (!flame.tree.count)
        return;
    output_printf(out, "<section id=\"flame\">\n<style>\n%s</style>\n<h2>Call paths</h2>\n",
                  flame_css);
    output_text(out, "<noscript><p>The flame graph needs scripts.</p></noscript>\n"
                     "<div id=\"flame-body\" hidden>\n<p class=\"caption\">");
    html_text(out, metric_title(out->pool, e, e->basis.cost));
    output_printf(out, "%s, with each function under its caller.%s</p>\n%s</div>\n",
                  e->basis.cost == METRIC_WALL_TIME ? " spent on the CPU" : "",
                  flame.runs.count > 1 ? " A bar is wide enough for its paths in both runs, and "
                                         "its colour shows the size of its change."
                                       : "",
                  controls);
    struct json_tree *tree = json_tree_new(out, true);
    output_text(out, "<script id=\"flame-data\" type=\"application/json\">{");
    write_head(out, tree, e, &flame);
    output_text(out, ",\n");
    string_list names = write_nodes(out, tree, &flame);
    output_text(out, ",\n");
    write_names(out, tree, &names);
    output_printf(out, "}</script>\n<script>\n%s</script>\n</section>\n", flame_js);
}

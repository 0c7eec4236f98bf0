#include "write/json_contributions.h"

/* A step keeps this many of its terms, unless --top or --all says otherwise. */
enum {
    STEP_TERMS = 12
};

void json_put_contribution(struct json_tree *tree, json_t *object, const struct evidence *e,
                           const struct contribution *contribution, size_t run)
{
    const struct row *row = contribution->term.row;
    json_put_text(tree, object, "name", row ? row->about->name : contribution->term.sum->name);
    json_put_number(tree, object, "delta", contribution->delta);
    const char *row_kind = row && row->is_runtime ? "runtime" : "row";
    json_put_text(tree, object, "kind",
                  row ? row_kind : remainder_kinds[contribution->term.sum->kind]);
    if (row) {
        struct change change = row_change(e, row, run, e->basis.cost);
        json_offer_text(tree, object, "module", row_module(row));
        json_offer_text(tree, object, "category", row->is_runtime ? row->about->category : NULL);
        json_offer_text(tree, object, "status", presence_names[change.presence]);
        if (change.significant)
            json_put(tree, object, "significant", json_true());
    }
}

static void put_step(struct pool *pool, struct json_tree *tree, json_t *object, const comparison *c,
                     const struct step *step)
{
    const struct evidence *e = step->diff.evidence;
    json_put_text(tree, object, "at", c->history->points.at[step->point]);
    json_put_number(tree, object, "index", (double)step->point);
    json_put_number(tree, object, "before", e->totals[STEP_BEFORE].value);
    json_put_number(tree, object, "after", e->totals[STEP_AFTER].value);
    json_put_number(tree, object, "delta", step_change(step)->delta);
    json_put_number(tree, object, "delta_pct", round_places(step_change(step)->delta_pct, 4));
    json_t *list = json_put(tree, object, "contributions", json_array());
    contribution_list contributions =
        run_contributions(pool, &step->diff, STEP_AFTER,
                          c->shown.top || c->shown.shows_all ? c->shown.top : STEP_TERMS);
    VEC_EACH (contribution, contributions)
        json_put_contribution(tree, json_put(tree, list, NULL, json_object()), e, contribution,
                              STEP_AFTER);
}

void json_write_history(struct output *out, struct json_tree *tree, const comparison *c)
{
    json_t *head = json_start(tree, json_object());
    json_put_texts(tree, head, "points", &c->history->points);
    json_put_texts(tree, head, "dates", &c->history->dates);
    output_text(out, ",\n \"history\":{");
    json_flush_members(tree);
    output_text(out, ",\"series\":[");
    VEC_EACH (series, c->history->series) {
        json_t *object = json_start(tree, json_object());
        json_put_text(tree, object, "name", series->name);
        json_offer_number(tree, object, "noise_pct", series->noise_pct);
        json_offer_number(tree, object, "since_first_pct", round_places(series->overall_pct, 4));
        if (series->drift)
            json_put(tree, object, "drifts", json_true());
        json_t *outliers = json_put(tree, object, "outliers", json_array());
        VEC_EACH (point, series->outliers)
            json_put_number(tree, outliers, NULL, *point);
        json_t *totals = json_put(tree, object, "totals", json_array()),
               *steps = json_put(tree, object, "steps", json_array());
        for (size_t point = 0; point < c->history->points.count; point++)
            json_put_number(tree, totals, NULL, series->totals[point]);
        VEC_EACH (step, series->steps)
            put_step(out->pool, tree, json_put(tree, steps, NULL, json_object()), c, step);
        output_text(out, series == c->history->series.at ? "\n  " : ",\n  ");
        json_flush(tree);
    }
    output_text(out, "]}");
}

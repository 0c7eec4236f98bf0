#include "write/json_plan.h"

#include "report/tables/grid.h"

void json_put_plan(struct json_tree *tree, json_t *document, const comparison *c)
{
    const struct plan *plan = &c->diff.evidence->plan;
    if (plan->by.count)
        json_put_texts(tree, document, "by", &plan->by);
    json_offer_text(tree, document, "scale", plan->scale);
    if (!c->diff.overall.builds.count)
        return;
    json_t *builds = json_put(tree, document, "overall", json_array());
    VEC_EACH (build, c->diff.overall.builds) {
        json_t *object = json_put(tree, builds, NULL, json_object());
        json_put_text(tree, object, "name", build->title);
        json_put_number(tree, object, "geometric_mean", build->mean);
    }
}

void json_put_place_in_plan(struct json_tree *tree, json_t *object, const comparison *c, size_t run)
{
    const struct plan *plan = &c->diff.evidence->plan;
    if (plan->runs[run].campaign) {
        json_put_text(tree, object, "campaign", plan->runs[run].campaign);
        json_put_text(tree, object, "build", plan->runs[run].build);
    }
    json_offer_text(tree, object, "status", build_status(c, run));
    if (!plan_has_reference(plan))
        json_offer_text(tree, object, "group", plan->groups.at[plan->entries[run].group].title);
    const struct scaling_point *point = scaling_point_of(&c->diff.scaling, run);
    const struct {
        const char *key;
        double value;
    } figures[] = {{"speedup", point->speedup},
                   {"speedup_low", point->speedup_interval.low},
                   {"speedup_high", point->speedup_interval.high},
                   {"efficiency_pct", point->efficiency_pct},
                   {"efficiency_pct_low", point->efficiency_interval_pct.low},
                   {"efficiency_pct_high", point->efficiency_interval_pct.high}};
    for (size_t i = 0; i < COUNT_OF(figures); i++)
        json_offer_number(tree, object, figures[i].key, round_places(figures[i].value, 6));
}

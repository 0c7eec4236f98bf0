#include "report/page/provenance.h"

#include "base/text.h"

enum {
    MOST_NAMES_IN_A_CELL = 8
};

struct input_runs {
    const char *path;
    string_list runs;
};

static const char *inputs_text(struct pool *pool, const struct run *run)
{
    string_list paths = {0};
    VEC_EACH (repeat, run->repeats) {
        const char *path = run->repeats.count > 1 ? (*repeat)->facts[FACT_INPUT] : NULL;
        path = path ? path : run->origin;
        if (!paths.count || strcmp(path, VEC_LAST(paths)) != 0)
            VEC_PUSH(pool, paths, path);
    }
    const char *text = text_list(pool, &paths, MOST_NAMES_IN_A_CELL);
    double parts = run_figure(run, FIGURE_PARTS);
    return parts > 1 ? pool_printf(pool, "%s (a sum of %.0f parts)", text, parts) : text;
}

struct grid inputs_grid(struct pool *pool, const comparison *c)
{
    /* The runs of a history's comparison are levels, which no one input gave. */
    struct plan all = {.runs = c->profiles->runs.at, .count = c->profiles->runs.count};
    const struct plan *plan = c->history ? &all : &c->diff.evidence->plan;
    VEC(struct input_runs) inputs = {0};
    struct map by_path = {0};
    for (const struct run *run = plan->runs; run < plan->runs + plan->count; run++) {
        const char *path = inputs_text(pool, run);
        uint32_t index = *map_insert(pool, &by_path, key_string(path), inputs.count);
        VEC_EXTEND(pool, inputs, (size_t)index + 1);
        inputs.at[index].path = path;
        VEC_PUSH(pool, inputs.at[index].runs, run->name);
    }
    struct grid grid = {.pool = pool};
    grid_column(&grid, "Input", ROLE_PROSE);
    grid_column(&grid, "Builds", ROLE_PROSE);
    VEC_EACH (input, inputs) {
        grid_add(&grid, input->path, TONE_PLAIN);
        grid_add(&grid, text_list(pool, &input->runs, MOST_NAMES_IN_A_CELL), TONE_QUIET);
    }
    return grid_finish(&grid);
}

static bool is_plain_in_a_shell(char c)
{
    return is_word(c) || strchr("%+,-./:=@", c);
}

static const char *shell_word(struct pool *pool, const char *word)
{
    if (span_all(span_of(word), is_plain_in_a_shell))
        return word;
    struct text quoted = {.pool = pool};
    text_append(&quoted, span_of("'"));
    for (const char *at = word; *at; at++)
        text_append(&quoted, *at == '\'' ? span_of("'\\''") : (struct span){at, 1});
    text_append(&quoted, span_of("'"));
    return text_string(&quoted);
}

const char *command_text(struct pool *pool, const string_list *arguments)
{
    struct text head = {.pool = pool}, tail = {.pool = pool};
    VEC_EACH (argument, *arguments) {
        bool is_past_options = tail.bytes.count || !strcmp(*argument, "--");
        text_printf(is_past_options ? &tail : &head, " %s", shell_word(pool, *argument));
    }
    return arguments->count ? pool_printf(pool, "ovdiff%s -o report.html%s", text_string(&head),
                                          text_string(&tail))
                            : NULL;
}

#include "options/options.h"

#include "base/limits.h"
#include "base/number.h"
#include "base/secrets.h"
#include "base/text.h"
#include "io/input.h"
#include "io/opened_files.h"

const char *const grouping_names[GROUPING_COUNT] = {
    [GROUP_FUNCTION] = "function", [GROUP_SYMBOL] = "symbol",     [GROUP_SOURCE] = "source",
    [GROUP_MODULE] = "module",     [GROUP_CATEGORY] = "category", [GROUP_LOOP] = "loop",
    [GROUP_LINE] = "line",
};

static const ovdiff_options defaults = {
    .metric = NO_METRIC,
    .threshold = ABSENT,
    .function_threshold = ABSENT,
    .function_floor = 1,
    .precision = 2,
    .max_seconds = 120,
    .width = 120,
};

/* A setting is an option's name and value, with the member of the options that stores it. */
struct setting {
    ovdiff_options *options;
    const char *name, *value;
    void *field;
    /* An error message starts with the label: "--top", or "FILE:LINE" for a rules file. */
    const char *label;
};

#define REFUSE(setting, format, ...)                                                               \
    pool_fail((setting)->options->pool, OVDIFF_ERROR_OPTION, "%s: " format, (setting)->label,      \
              __VA_ARGS__)

static void set_switch(const struct setting *setting)
{
    *(bool *)setting->field = true;
}

static void set_text(const struct setting *setting)
{
    *(const char **)setting->field = text_keep(setting->options->pool, span_of(setting->value));
}

/* A command or a path must keep its bytes, even if they are not UTF-8. */
static void set_bytes(const struct setting *setting)
{
    *(const char **)setting->field = pool_printf(setting->options->pool, "%s", setting->value);
}

static void add_bytes(const struct setting *setting)
{
    struct pool *pool = setting->options->pool;
    VEC_PUSH(pool, *(string_list *)setting->field, pool_printf(pool, "%s", setting->value));
}

static void add_text(const struct setting *setting)
{
    struct pool *pool = setting->options->pool;
    VEC_PUSH(pool, *(string_list *)setting->field, text_keep(pool, span_of(setting->value)));
}

static void set_count(const struct setting *setting)
{
    struct span text = span_of(setting->value);
    double count = number_parse(text);
    if (!span_all(text, is_digit) || !is_known(count) || count < 1)
        REFUSE(setting, "expected a whole number from 1 up, not '%s'", setting->value);
    *(size_t *)setting->field = (size_t)fmin(count, INT32_MAX);
}

static void set_percentage(const struct setting *setting)
{
    struct span text = span_of(setting->value);
    span_strip_suffix(&text, "%");
    double value = number_parse(span_trim(text));
    if (!is_known(value))
        REFUSE(setting, "expected a percentage such as 2.5, not '%s'", setting->value);
    if (value == 0 && setting->field == &setting->options->precision)
        REFUSE(setting, "expected a percentage above 0, not '%s'", setting->value);
    *(double *)setting->field = value;
}

static void set_seconds(const struct setting *setting)
{
    double seconds = number_parse(span_of(setting->value));
    if (!is_known(seconds))
        REFUSE(setting, "expected a number of seconds, not '%s'", setting->value);
    *(double *)setting->field = seconds;
}

/* As in hyperfine, a backslash makes a comma or a backslash part of a value. */
static string_list split_values(struct pool *pool, const char *list)
{
    string_list values = {0};
    char *end = POOL_ARRAY(pool, char, strlen(list) + 1);
    VEC_PUSH(pool, values, end);
    for (const char *at = list; *at; at++, end++) {
        if (*at == ',') {
            VEC_PUSH(pool, values, end + 1);
            continue;
        }
        at += *at == '\\' && (at[1] == ',' || at[1] == '\\');
        *end = *at;
    }
    return values;
}

static bool is_in_parameter_name(char c)
{
    return is_word(c) || c == '-' || c == '.';
}

static void add_parameter_list(const struct setting *setting)
{
    ovdiff_options *options = setting->options;
    struct span rest = span_of(setting->value), name = span_take(&rest, ' ');
    if (!span_all(name, is_in_parameter_name))
        REFUSE(setting, "a name is made of letters, digits, '_', '-' and '.', unlike '%.*s'",
               SPAN_BRIEF(name));
    if (!rest.length)
        REFUSE(setting, "%.*s has no values", SPAN_BRIEF(name));
    VEC_EACH (list, options->parameter_lists)
        if (span_is(name, list->name))
            REFUSE(setting, "%s is given twice", list->name);
    struct value_list list = {text_keep(options->pool, name), split_values(options->pool, rest.at)};
    VEC_PUSH(options->pool, options->parameter_lists, list);
}

static size_t choose(const struct setting *setting, const char *const *names, size_t count)
{
    string_list known = {0};
    for (size_t i = 0; i < count; i++) {
        if (!strcasecmp(names[i], setting->value))
            return i;
        VEC_PUSH(setting->options->pool, known, names[i]);
    }
    REFUSE(setting, "'%s' is not one of %s", setting->value,
           text_list(setting->options->pool, &known, count));
}

static void set_grouping(const struct setting *setting)
{
    *(enum grouping *)setting->field =
        (enum grouping)choose(setting, grouping_names, GROUPING_COUNT);
}

static void set_rank_by(const struct setting *setting)
{
    static const char *const names[] = {"wall", "cpu"};
    *(enum rank_by *)setting->field =
        choose(setting, names, COUNT_OF(names)) ? RANK_BY_CPU : RANK_BY_WALL;
}

static void set_color(const struct setting *setting)
{
    static const char *const names[] = {"never", "always"};
    *(bool *)setting->field = choose(setting, names, COUNT_OF(names));
}

static void set_metric(const struct setting *setting)
{
    const char *names[METRIC_COUNT];
    for (enum metric metric = 0; metric < METRIC_COUNT; metric++)
        names[metric] = metrics[metric].option;
    enum metric metric = metric_find(setting->value);
    *(enum metric *)setting->field =
        metric == NO_METRIC ? (enum metric)choose(setting, names, METRIC_COUNT) : metric;
}

struct pattern {
    regex_t regex;
    bool compiled;
};

static void free_pattern(void *resource)
{
    struct pattern *pattern = resource;
    if (pattern->compiled)
        regfree(&pattern->regex);
}

static const regex_t *compile(const struct setting *setting, struct span source)
{
    struct pool *pool = setting->options->pool;
    struct pattern *pattern = POOL_NEW(pool, struct pattern);
    pool_defer(pool, free_pattern, pattern);
    const char *text = pool_copy(pool, source.at, source.length);
    int status = regcomp(&pattern->regex, text, REG_EXTENDED | REG_NOSUB);
    if (status == REG_ESPACE)
        pool_fail_memory(pool);
    if (status) {
        char cause[128];
        regerror(status, &pattern->regex, cause, sizeof cause);
        REFUSE(setting, "'%s' is not a regular expression: %s", text, cause);
    }
    pattern->compiled = true;
    return &pattern->regex;
}

static void set_pattern(const struct setting *setting)
{
    *(const regex_t **)setting->field = compile(setting, span_of(setting->value));
}

static void add_rule(const struct setting *setting)
{
    struct span text = span_of(setting->value);
    const char *equals = span_find_last(text, '=');
    struct span pattern = equals ? span_trim(span_between(text.at, equals)) : NO_SPAN;
    struct span name = equals ? span_trim(span_of(equals + 1)) : NO_SPAN;
    if (!pattern.length || !name.length)
        REFUSE(setting, "expected REGEX=NAME, not '%s'", setting->value);
    struct pool *pool = setting->options->pool;
    VEC_PUSH(pool, *(rule_list *)setting->field,
             (struct rule){compile(setting, pattern), text_keep(pool, name)});
}

/* A '#' within a word starts no comment, because C++ names hold "{lambda()#1}". */
static struct span without_comment(struct span line)
{
    for (size_t i = 0; i < line.length; i++)
        if (line.at[i] == '#' && (!i || is_blank(line.at[i - 1])))
            return span_head(line, i);
    return line;
}

/* A rule that was copied from a command line still has the shell's quotes. */
static struct span without_quotes(struct span rule)
{
    char quote = span_first(rule);
    bool is_quoted = rule.length > 1 && (quote == '\'' || quote == '"') && span_last(rule) == quote;
    return is_quoted ? (struct span){rule.at + 1, rule.length - 2} : rule;
}

static void read_rules(const struct setting *setting)
{
    struct pool *pool = setting->options->pool;
    struct input *input = input_open(pool, setting->value);
    if (input_peek(input, MEBIBYTE).length >= MEBIBYTE)
        REFUSE(setting, "%s: it is larger than the limit of 1 MiB", setting->value);
    for (struct span line; input_pasted_line(input, &line);) {
        line = without_comment(line);
        struct span kind = span_take_word(&line), text = without_quotes(span_trim(line));
        if (!kind.length)
            continue;
        bool is_alias = span_is_like(kind, "alias");
        const struct setting rule = {
            .options = setting->options,
            .value = span_copy(pool, text).at,
            .field = is_alias ? &setting->options->aliases : &setting->options->categories,
            .label = pool_printf(pool, "%s:%zu", setting->value, input->line),
        };
        if (!is_alias && !span_is_like(kind, "category"))
            REFUSE(&rule, "expected 'alias REGEX=NAME' or 'category REGEX=NAME', not '%.*s'",
                   SPAN_BRIEF(kind));
        add_rule(&rule);
    }
    input_close(input);
}

static const struct {
    const char *name;
    void (*set)(const struct setting *setting);
    size_t field;
} option_table[] = {
    {"alias", add_rule, offsetof(ovdiff_options, aliases)},
    {"all", set_switch, offsetof(ovdiff_options, all)},
    {"argument", add_bytes, offsetof(ovdiff_options, arguments)},
    {"baseline", set_text, offsetof(ovdiff_options, baseline)},
    {"by", add_text, offsetof(ovdiff_options, by)},
    {"call-paths", set_switch, offsetof(ovdiff_options, keeps_paths)},
    {"category", add_rule, offsetof(ovdiff_options, categories)},
    {"check", set_bytes, offsetof(ovdiff_options, check)},
    {"color", set_color, offsetof(ovdiff_options, color)},
    {"event", set_text, offsetof(ovdiff_options, event)},
    {"fail-on-function", set_percentage, offsetof(ovdiff_options, function_threshold)},
    {"fail-on-regression", set_switch, offsetof(ovdiff_options, fail_on_regression)},
    {"filter", set_pattern, offsetof(ovdiff_options, filter)},
    {"function", set_text, offsetof(ovdiff_options, function)},
    {"function-floor", set_percentage, offsetof(ovdiff_options, function_floor)},
    {"group-by", set_grouping, offsetof(ovdiff_options, grouping)},
    {"history", set_switch, offsetof(ovdiff_options, history)},
    {"inclusive", set_switch, offsetof(ovdiff_options, inclusive)},
    {"input-format", set_text, offsetof(ovdiff_options, input_format)},
    {"keep", set_bytes, offsetof(ovdiff_options, keep)},
    {"lockstep", set_switch, offsetof(ovdiff_options, lockstep)},
    {"max-time", set_seconds, offsetof(ovdiff_options, max_seconds)},
    {"metric", set_metric, offsetof(ovdiff_options, metric)},
    {"names", set_text, offsetof(ovdiff_options, names)},
    {"output", add_bytes, offsetof(ovdiff_options, outputs)},
    {"parameter-list", add_parameter_list, offsetof(ovdiff_options, parameter_lists)},
    {"precision", set_percentage, offsetof(ovdiff_options, precision)},
    {"rank-by", set_rank_by, offsetof(ovdiff_options, rank_by)},
    {"repeats", set_count, offsetof(ovdiff_options, repeats)},
    {"rules", read_rules, 0},
    {"runs", add_text, offsetof(ovdiff_options, runs)},
    {"setup", set_bytes, offsetof(ovdiff_options, setup)},
    {"scale", set_text, offsetof(ovdiff_options, scale)},
    {"sum", set_switch, offsetof(ovdiff_options, sum)},
    {"threshold", set_percentage, offsetof(ovdiff_options, threshold)},
    {"top", set_count, offsetof(ovdiff_options, top)},
    {"width", set_count, offsetof(ovdiff_options, width)},
};

static void apply(struct pool *pool, void *context)
{
    struct setting *setting = context;
    ovdiff_options *options = setting->options;
    setting->label = pool_printf(pool, "--%s", setting->name);
    size_t row = 0;
    while (strcmp(setting->name, option_table[row].name) != 0)
        if (++row == COUNT_OF(option_table))
            REFUSE(setting, "%s", "there is no such option");
    bool is_switch = option_table[row].set == set_switch;
    if (is_switch ? setting->value != NULL : !span_of(setting->value).length)
        REFUSE(setting, "it takes %s value", is_switch ? "no" : "a");
    setting->field = (char *)options + option_table[row].field;
    option_table[row].set(setting);
    options->inclusive |= options->metric == METRIC_INCLUSIVE;
    options->keeps_paths |= options->inclusive || options->function;
}

const char *ovdiff_option_name(size_t index, bool *takes_value)
{
    if (index >= COUNT_OF(option_table))
        return NULL;
    if (takes_value)
        *takes_value = option_table[index].set != set_switch;
    return option_table[index].name;
}

bool ovdiff_options_set(ovdiff_options *options, const char *name, const char *value,
                        ovdiff_error *error)
{
    struct setting setting = {.options = options, .name = name, .value = value};
    return pool_try(options->pool, apply, &setting, error);
}

void ovdiff_options_set_progress(ovdiff_options *options, ovdiff_progress *progress, void *context)
{
    options->progress = progress;
    options->progress_context = context;
}

static void create(struct pool *pool, void *context)
{
    ovdiff_options *options = POOL_NEW(pool, ovdiff_options);
    *options = defaults;
    options->pool = pool;
    /* The files that --rules reads are noted, so that no report can overwrite one. */
    opened_files_start(pool);
    *(ovdiff_options **)context = options;
}

ovdiff_options *ovdiff_options_new(ovdiff_error *error)
{
    ovdiff_options *options = NULL;
    return pool_build(create, &options, error) ? options : NULL;
}

void ovdiff_options_free(ovdiff_options *options)
{
    if (options)
        pool_free(options->pool);
}

const ovdiff_options *options_or_defaults(const ovdiff_options *options)
{
    return options ? options : &defaults;
}

string_list arguments_masked(struct pool *pool, const string_list *words)
{
    string_list masked = {0};
    for (size_t i = 0; i < words->count; i++) {
        const char *word = secrets_mask(pool, span_of(words->at[i]));
        /* The list of "-L NAME A,B" is secret if NAME says so, or if {NAME} stands for a secret. */
        if (i >= 2 && !strcmp(words->at[i - 2], "-L")) {
            const char *placeholder = pool_printf(pool, "{%s}", words->at[i - 1]);
            bool is_secret = name_suggests_secret(span_of(words->at[i - 1]));
            VEC_EACH (other, *words)
                is_secret |= occurs_only_in_secrets(pool, span_of(*other), placeholder);
            word = is_secret ? SECRET_MASK : word;
        }
        VEC_PUSH(pool, masked, text_keep(pool, span_of(word)));
    }
    return masked;
}

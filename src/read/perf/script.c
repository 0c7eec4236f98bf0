/* perf script: a record per sample. Streamed, in memory that grows with the symbols alone. */
#include "read/common/pieces.h"
#include "read/perf/script_parser.h"
#include "read/perf/script_proof.h"
#include "read/readers.h"

static bool shapes_equal(const struct shape *a, const struct shape *b)
{
    return a->form == b->form && a->names_events == b->names_events &&
           a->has_symbols == b->has_symbols && a->has_modules == b->has_modules &&
           a->has_flat_samples == b->has_flat_samples;
}

static void end_input(struct script *script)
{
    (script->frames ? samples_close_at_end : samples_close)(&script->samples);
}

static void read_lines(void *reader)
{
    struct script *script = reader;
    script_read_lines(script);
    if (script->is_copy)
        end_input(script);
}

static struct script *script_new(struct reading *reading, struct input *input)
{
    struct script *script = POOL_NEW(input->pool, struct script);
    script->input = input;
    script->possible_header.pool = input->pool;
    samples_init(&script->samples, reading, input);
    return script;
}

static bool starts_record(const void *reader, struct span line)
{
    const struct script *script = reader;
    struct sample_header header;
    header_parse(line, &header);
    return header.form == script->shape.form && span_first(line) != '\t' &&
           span_first(span_trim(line)) != '#' &&
           (header.form == FORM_TIMED || (is_known(header.period) && header.event.length)) &&
           !line_is_late_fields(line);
}

static void *copy_script(const void *reader, struct reading *reading, struct input *input)
{
    struct script *copy = script_new(reading, input);
    copy->shape = copy->shape_at_start = ((const struct script *)reader)->shape;
    copy->is_copy = true;
    return copy;
}

static bool join_script(void *reader, void *piece)
{
    struct script *script = reader;
    const struct script *copy = piece;
    script_end_sample(script);
    if (!shapes_equal(&script->shape, &copy->shape_at_start) ||
        !samples_join(&script->samples, &copy->samples))
        return false;
    script->shape = copy->shape;
    return true;
}

static void read_script(struct reading *reading, struct input *input)
{
    static const struct piecewise format = {read_lines, starts_record, copy_script, join_script};
    struct script *script = script_new(reading, input);
    pieces_read(reading, input, &format, script);
    end_input(script);
    if (script->samples.tallies.list.count && !script->shape.has_symbols)
        input_fail(input, "the samples have no symbols; run perf script with -F +ip,+sym,+dso");
    samples_finish(&script->samples);
}

const struct reader perf_script_reader = {
    .name = "perf-script", .recognises = script_is_proven, .read = read_script};

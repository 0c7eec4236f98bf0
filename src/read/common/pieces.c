#include "read/common/pieces.h"

#include "base/limits.h"
#include "base/threads.h"

#include <sys/stat.h>

/* A smaller piece would not pay for its thread. */
#define SMALLEST_PIECE (512 * KIBIBYTE)
#define OPENING (64 * KIBIBYTE)
#define OPENING_LINES 4
#define LONGEST_SEARCH MEBIBYTE
#define END_OF_FILE UINT64_MAX

struct piece {
    const struct whole *whole;
    struct reading reading;
    struct input *input;
    void *reader;
    uint64_t start, end;
    struct pool *tree;
    bool failed;
    ovdiff_error error;
};

struct whole {
    struct reading *reading;
    struct input *input;
    const struct piecewise *format;
    void *reader;
    struct piece pieces[MOST_THREADS];
    size_t count;
};

struct search {
    const struct whole *whole;
    uint64_t from, found;
    bool any_line;
};

static void search_lines(struct pool *pool, void *context)
{
    struct search *search = context;
    const struct whole *whole = search->whole;
    struct input *input = input_open_range(pool, whole->input, search->from, END_OF_FILE);
    struct span line;
    /* Reading starts in the middle of a line, so the first one is skipped. */
    input_line(input, &line);
    for (uint64_t at;
         (at = input_offset(input)) < search->from + LONGEST_SEARCH && input_line(input, &line);) {
        if (search->any_line || whole->format->starts_record(whole->reader, line)) {
            search->found = at;
            return;
        }
    }
}

/* Returns where a line or record starts soon after `from`, or END_OF_FILE. */
static uint64_t find_start(const struct whole *whole, uint64_t from, bool any_line)
{
    struct search search = {whole, from, END_OF_FILE, any_line};
    struct pool *pool = pool_child(whole->input->pool);
    /* A fault met here is met again by the reader, which knows its line. */
    pool_try(pool, search_lines, &search, NULL);
    pool_free(pool);
    return search.found;
}

/* Returns whether it found more than one piece. */
static bool split_into_pieces(struct whole *whole, uint64_t start, uint64_t size)
{
    size_t wanted = (size - start) / SMALLEST_PIECE, threads = whole->reading->threads;
    wanted = wanted < threads ? wanted : threads;
    whole->pieces[0] = (struct piece){.start = start, .end = END_OF_FILE};
    whole->count = 1;
    for (size_t i = 1; i < wanted; i++) {
        struct piece *last = &whole->pieces[whole->count - 1];
        uint64_t next = find_start(whole, start + (size - start) / wanted * i, false);
        if (next == END_OF_FILE || next <= last->start)
            break;
        last->end = next;
        whole->pieces[whole->count++] = (struct piece){.start = next, .end = END_OF_FILE};
    }
    return whole->count > 1;
}

static void prepare_copy(struct pool *tree, void *context)
{
    struct piece *piece = context;
    const struct whole *whole = piece->whole;
    pool_limit_share(tree, whole->reading->path, whole->count - 1);
    piece->reading = (struct reading){.scratch = pool_child(tree),
                                      .kept = pool_child(tree),
                                      .symbols = symbols_new(tree),
                                      .options = whole->reading->options,
                                      .path = whole->reading->path};
    piece->input = input_open_range(tree, whole->input, piece->start, piece->end);
    piece->reader = whole->format->copy(whole->reader, &piece->reading, piece->input);
}

static void read_piece(struct pool *pool, void *context)
{
    (void)pool;
    const struct piece *piece = context;
    piece->whole->format->read(piece->reader);
}

static void run_piece(void *context)
{
    struct piece *piece = context;
    if (!piece->failed)
        piece->failed = !pool_try(piece->input->pool, read_piece, piece, &piece->error);
}

static void release_copies(void *resource)
{
    struct whole *whole = resource;
    for (size_t i = 1; i < whole->count; i++) {
        pool_free(whole->pieces[i].tree);
        whole->pieces[i].tree = NULL;
    }
}

/* Returns where the reader is to go on. */
static uint64_t read_side_by_side(struct whole *whole)
{
    struct input *input = whole->input;
    struct piece *first = whole->pieces, *end = first + whole->count;
    first->input = input;
    first->reader = whole->reader;
    first->whole = whole;
    input_set_range(input, first->start, first->end);
    for (struct piece *piece = first + 1; piece < end; piece++) {
        piece->whole = whole;
        piece->tree = pool_new_tree(input->pool);
        piece->failed = !pool_try(piece->tree, prepare_copy, piece, NULL);
    }
    threads_run(run_piece, first, whole->count, sizeof *first);
    if (first->failed)
        pool_raise(input->pool, &first->error);
    for (struct piece *piece = first + 1; piece < end; piece++) {
        if (piece->failed ||
            whole->reading->symbols->list.count + piece->reading.symbols->list.count >=
                LIMIT_SYMBOLS ||
            !whole->format->join(whole->reader, piece->reader))
            return piece->start;
        input->line += piece->input->line;
        input->unterminated = piece->input->unterminated;
        pool_free(piece->tree);
        piece->tree = NULL;
    }
    return END_OF_FILE;
}

/*
 * Each round reads a little on one thread, and then tries the rest in pieces. Few files need a
 * second round.
 */
static uint64_t read_round(struct whole *whole, uint64_t at, uint64_t alone, uint64_t size)
{
    uint64_t start = at;
    /* It reads several lines at least, since the header of thousands of runs exceeds `alone`. */
    for (int step = 0; step < OPENING_LINES && start < size; step++)
        start = find_start(whole, start + alone / OPENING_LINES, true);
    input_set_range(whole->input, at, start);
    whole->format->read(whole->reader);
    if (start >= size || !split_into_pieces(whole, start, size))
        return start;
    at = read_side_by_side(whole);
    release_copies(whole);
    return at;
}

void pieces_read(struct reading *reading, struct input *input, const struct piecewise *format,
                 void *reader)
{
    struct stat status;
    if (reading->threads < 2 || !input_has_ranges(input) || fstat(input->seekable, &status) ||
        (uint64_t)status.st_size < 2 * SMALLEST_PIECE) {
        format->read(reader);
        return;
    }
    struct whole *whole = POOL_NEW(input->pool, struct whole);
    *whole = (struct whole){.reading = reading, .input = input, .format = format, .reader = reader};
    pool_defer(input->pool, release_copies, whole);
    uint64_t at = input_offset(input);
    for (uint64_t alone = OPENING; at != END_OF_FILE; alone *= 8)
        at = read_round(whole, at, alone, (uint64_t)status.st_size);
}

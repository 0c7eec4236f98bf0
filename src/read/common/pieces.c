#include "read/common/pieces.h"

#include "base/limits.h"
#include "base/threads.h"

#include <sys/stat.h>

#define SMALLEST_PIECE (512 * KIBIBYTE) /* A smaller piece would not pay for its thread. */
#define PROLOGUE (64 * KIBIBYTE)
#define PROLOGUE_LINES 4
#define LONGEST_SEARCH MEBIBYTE
#define END_OF_FILE UINT64_MAX

struct piece {
    const struct whole *whole;
    uint64_t start, end;
    /* Each copy of the reader has a root pool. The first piece needs no copy, and has NULL. */
    struct pool *tree;
    struct reading reading;
    struct input *input;
    void *reader;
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
    /* Reading starts in the middle of a line, so the first line is skipped. */
    input_line(input, &line);
    for (uint64_t at;
         (at = input_offset(input)) < search->from + LONGEST_SEARCH && input_line(input, &line);) {
        if (search->any_line || whole->format->starts_record(whole->reader, line)) {
            search->found = at;
            return;
        }
    }
}

/* Returns the offset at which a line or a record starts soon after `from`, or END_OF_FILE. */
static uint64_t find_start(const struct whole *whole, uint64_t from, bool any_line)
{
    struct search search = {whole, from, END_OF_FILE, any_line};
    struct pool *pool = pool_child(whole->input->pool);
    /* An error is ignored here, because the reader will meet it again and knows its line number. */
    pool_try(pool, search_lines, &search, NULL);
    pool_free(pool);
    return search.found;
}

static void split_into_pieces(struct whole *whole, uint64_t start, uint64_t size)
{
    size_t wanted = at_most((size - start) / SMALLEST_PIECE, whole->reading->threads);
    whole->count = 0;
    for (uint64_t at = start, end; at != END_OF_FILE; at = end) {
        size_t next = whole->count + 1;
        end = next < wanted ? find_start(whole, start + (size - start) / wanted * next, false) : 0;
        end = end > at ? end : END_OF_FILE;
        whole->pieces[whole->count++] = (struct piece){.whole = whole, .start = at, .end = end};
    }
}

static void copy_reader(struct pool *tree, void *context)
{
    struct piece *piece = context;
    const struct whole *whole = piece->whole;
    pool_limit(tree, whole->reading->path, whole->count - 1);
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
    for (; whole->count; whole->count--)
        pool_free(whole->pieces[whole->count - 1].tree);
}

/*
 * Reads and joins the pieces. Returns the offset of the first piece that failed or could not be
 * joined, or else END_OF_FILE. An error in the very first piece is raised.
 */
static uint64_t read_in_parallel(struct whole *whole)
{
    struct input *input = whole->input;
    struct piece *first = whole->pieces, *end = first + whole->count;
    first->input = input;
    first->reader = whole->reader;
    input_set_range(input, first->start, first->end);
    for (struct piece *piece = first + 1; piece < end; piece++) {
        piece->tree = pool_new_tree(input->pool);
        piece->failed = !pool_try(piece->tree, copy_reader, piece, NULL);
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
    /*
     * One thread reads about `prologue` bytes, and the rest is read in parallel pieces. If a piece
     * fails or cannot be joined, this repeats from that piece, with a prologue eight times as long.
     */
    uint64_t at = input_offset(input), size = (uint64_t)status.st_size;
    for (uint64_t prologue = PROLOGUE; at != END_OF_FILE; prologue *= 8) {
        uint64_t start = at;
        /*
         * The prologue spans several lines even if they are very long, as a wide table's header is.
         */
        for (int line = 0; line < PROLOGUE_LINES && at < size; line++)
            at = find_start(whole, at + prologue / PROLOGUE_LINES, true);
        input_set_range(input, start, at);
        format->read(reader);
        if (at < size)
            split_into_pieces(whole, at, size);
        if (whole->count > 1)
            at = read_in_parallel(whole);
        release_copies(whole);
    }
}

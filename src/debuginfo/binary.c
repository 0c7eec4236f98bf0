/* Handles build IDs, and the questions about an open binary that need no elfutils. */
#include "debuginfo/binary.h"

#include "base/fields.h"

#include <elf.h>

struct build_id build_id_of(struct span bytes)
{
    struct build_id id = {{0}};
    for (size_t i = 0; i < bytes.length && i < sizeof id.digits / 2; i++)
        snprintf(id.digits + 2 * i, 3, "%02x", (unsigned char)bytes.at[i]);
    return id;
}

bool build_id_equal(const struct build_id *a, const struct build_id *b)
{
    const char *left = a->digits, *right = b->digits;
    while (*left && *left == *right) {
        left++;
        right++;
    }
    return left > a->digits && !left[strspn(left, "0")] && !right[strspn(right, "0")];
}

struct build_id build_id_in_notes(struct span notes)
{
    for (struct fields fields = {notes, false}; fields.rest.length;) {
        Elf64_Nhdr note = {0};
        fields_copy(&fields, &note, sizeof note);
        /* A note's name and content are each padded to whole words of four bytes. */
        struct span name = fields_take(&fields, (note.n_namesz + 3ULL) / 4, 4);
        struct span content = fields_take(&fields, (note.n_descsz + 3ULL) / 4, 4);
        if (note.n_type == NT_GNU_BUILD_ID && span_starts(name, ELF_NOTE_GNU))
            return build_id_of(span_head(content, note.n_descsz));
    }
    return build_id_of(NO_SPAN);
}

const char *build_id_cached(struct pool *pool, const struct build_id *id, const char *name)
{
    const char *cache = getenv("PERF_BUILDID_DIR"), *home = getenv("HOME");
    if (!id->digits[0] || (!cache && !home))
        return NULL;
    return pool_printf(pool, "%s%s/.build-id/%.2s/%s/%s", cache ? cache : home,
                       cache ? "" : "/.debug", id->digits, id->digits + 2, name);
}

uint64_t binary_address(const struct binary *binary, uint64_t offset)
{
    VEC_EACH (segment, binary->segments)
        if (offset - segment->offset < segment->bytes.length)
            return segment->address + (offset - segment->offset);
    return 0;
}

struct span binary_bytes_at(const struct binary *binary, uint64_t address)
{
    VEC_EACH (segment, binary->segments)
        if (address - segment->address < segment->bytes.length)
            return span_from(segment->bytes, address - segment->address);
    return NO_SPAN;
}

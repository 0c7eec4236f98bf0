/*
 * Writes JSON as it is made, since a large report would take too much memory as one jansson tree.
 * jansson encodes the strings and numbers, and this writer adds the brackets and commas. The `key`
 * of every function names a member of the open object, and is NULL in an array or at the top.
 */
#pragma once

#include "base/text.h"
#include "write/output.h"

struct json_container {
    /*
     * The container starts at this offset in the buffer, with its comma and key. If it is optional
     * and stays empty, json_close cuts the buffer back to here.
     */
    size_t start;
    char closing_bracket;
    bool is_optional;
};

/* Set `out`, and leave the rest zero. A document is complete in `out` after its last json_close. */
struct json {
    struct output *out;
    bool in_script; /* In an HTML script element, "<" is escaped, so no name can end the script. */
    VEC(char) buffer;
    VEC(struct json_container) open;
    struct span line_break;
    bool needs_comma;
};

/* Opens an object with '{', or an array with '['. An optional one is left out if it stays empty. */
void json_open(struct json *json, const char *key, char bracket);
void json_open_optional(struct json *json, const char *key, char bracket);
void json_close(struct json *json);
/* Starts the next value or closing bracket on a line of its own, indented by up to four spaces. */
void json_new_line(struct json *json, size_t indent);

/* A text that is NULL and a number that is NaN are written as null. */
void json_text(struct json *json, const char *key, const char *text);
void json_number(struct json *json, const char *key, double number);
void json_bool(struct json *json, const char *key, bool value);
void json_texts(struct json *json, const char *key, const string_list *texts);

/* The next four functions write nothing, not even the key, for NULL, NaN or false. */
void json_optional_text(struct json *json, const char *key, const char *text);
void json_optional_number(struct json *json, const char *key, double number);
void json_flag(struct json *json, const char *key, bool is_set);
/* json_figure bypasses jansson, whose printing of numbers would dominate a large report's time. */
void json_figure(struct json *json, const char *key, double number);

/* Writes an array's items from `first` up to `end`. It may use no pool but json->out->pool. */
typedef void json_items_writer(struct json *json, size_t first, size_t end, const void *context);
/* Fills the open array with `count` items. A long array is formatted by several threads. */
void json_items(struct json *json, size_t count, json_items_writer *write, const void *context);

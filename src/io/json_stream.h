/* Walks a JSON document that is too large to hold, handing each small value to jansson. */
#pragma once

#include "io/input.h"

#include <jansson.h>

struct json_stream;

struct json_stream *json_stream_open(struct input *input);
/* Parses the next value whole. The result is valid until the next call on the stream. */
json_t *json_stream_value(struct json_stream *stream);

/* Steps to the next item of an array, which the caller must then read, or returns false. */
bool json_stream_item(struct json_stream *stream);
/*
 * Steps to the next key of an object, or returns false. Start with `*key` NULL, and call in a loop.
 * A value that the caller has not read is skipped. A key is valid until any other key is read.
 */
bool json_stream_key(struct json_stream *stream, const char **key);
/* Fails if anything but white space follows the last value. */
void json_stream_end(struct json_stream *stream);

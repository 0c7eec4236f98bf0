/* Walks a JSON document that is too large to hold, handing each small value to jansson. */
#pragma once

#include "io/input.h"

#include <jansson.h>

struct json_stream;

struct json_stream *json_stream_open(struct input *input);
/* Parses the next value whole. The result is valid until the next call on the stream. */
json_t *json_stream_value(struct json_stream *stream);

/*
 * Call json_stream_item in a loop to walk an array, until it returns false, and json_stream_key to
 * walk an object, until it returns NULL. Each pass of the loop must take, walk or skip one value.
 * A key is valid until the next key is read.
 */
bool json_stream_item(struct json_stream *stream);
const char *json_stream_key(struct json_stream *stream);
/* Passes over a value of any size, and checks only that its brackets and quotes close. */
void json_stream_skip(struct json_stream *stream);
/* Fails if anything but white space follows the last value. */
void json_stream_end(struct json_stream *stream);

/* Walks a JSON document that is too large to hold, handing each small value to jansson. */
#pragma once

#include "io/input.h"

#include <jansson.h>

struct json_stream;

struct json_stream *json_stream_open(struct input *input);
/* Takes the next value whole. It is valid until the next call on the stream. */
json_t *json_stream_value(struct json_stream *stream);

/* The handler must take the value that follows. `key` is NULL in an array. */
typedef void json_stream_handler(struct json_stream *stream, const char *key, void *context);
void json_stream_object(struct json_stream *stream, json_stream_handler *handler, void *context);
void json_stream_array(struct json_stream *stream, json_stream_handler *handler, void *context);
/* Passes over a value of any size. It checks only that its brackets and quotes close. */
void json_stream_skip(struct json_stream *stream);
/* Fails if anything follows. */
void json_stream_end(struct json_stream *stream);

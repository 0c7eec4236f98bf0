sources += files(
  'byte_stream.c',
  'input.c',
  'json_stream.c',
  'opened_files.c',
  'paths.c',
  'sheet.c',
  'tool_table.c',
)

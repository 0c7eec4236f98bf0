sources += files(
  'field.c',
  'input.c',
  'json_stream.c',
  'opened_files.c',
  'paths.c',
  'sheet.c',
)

sources += files(
  'compare.c',
  'inputs.c',
  'page_extras.c',
  'record.c',
  'walk.c',
  'write.c',
)

sources += files(
  'compare.c',
  'extras.c',
  'inputs.c',
  'record.c',
  'walk.c',
  'write.c',
)

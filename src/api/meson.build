sources += files(
  'compare.c',
  'extras.c',
  'file.c',
  'inputs.c',
  'record.c',
  'walk.c',
  'write.c',
)

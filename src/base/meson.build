sources += files(
  'map.c',
  'number.c',
  'pool.c',
  'secrets.c',
  'signals.c',
  'text.c',
  'threads.c',
  'utf8.c',
  'version.c',
)

sources += files(
  'change_points.c',
  'statistics.c',
)

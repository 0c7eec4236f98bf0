sources += files(
  'builds.c',
  'child.c',
  'files.c',
  'lockstep.c',
  'output.c',
  'perf.c',
  'processes.c',
  'record.c',
  'round.c',
  'schedule.c',
  'setup.c',
  'shell.c',
)

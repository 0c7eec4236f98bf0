sources += files(
  'bencher.c',
  'csv.c',
  'dashboards.c',
  'github_benchmark.c',
  'html/bar_charts.c',
  'html/data.c',
  'html/line_charts.c',
  'html/markup.c',
  'html/page.c',
  'json.c',
  'json_writer.c',
  'markdown.c',
  'output.c',
  'prometheus.c',
  'text.c',
)
subdir('html')

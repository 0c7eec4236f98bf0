sources += files(
  'csv.c',
  'feeds.c',
  'html/bar_charts.c',
  'html/data.c',
  'html/line_charts.c',
  'html/markup.c',
  'html/page.c',
  'json.c',
  'json_writer.c',
  'markdown.c',
  'output.c',
  'text.c',
)
subdir('html')

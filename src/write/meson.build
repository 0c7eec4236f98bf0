sources += files(
  'csv.c',
  'feeds.c',
  'html/bar_charts.c',
  'html/flame_data.c',
  'html/line_charts.c',
  'html/markup.c',
  'html/page.c',
  'html/table_data.c',
  'json.c',
  'json_tree.c',
  'json_writer.c',
  'markdown.c',
  'output.c',
  'text.c',
)
subdir('html')

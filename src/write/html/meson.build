# The page's styles and scripts become C strings. A script may use those before it.
asset_files = {
  'flame_css': ['assets/flame.css'],
  'flame_js': ['assets/flame.js'],
  'css': ['assets/base.css', 'assets/charts.css', 'assets/table.css', 'assets/print.css'],
  'js': [
    'assets/common.js',
    'assets/baseline.js',
    'assets/data.js',
    'assets/cells.js',
    'assets/rows.js',
    'assets/table.js',
  ],
}
assets = configuration_data()
foreach kind, names : asset_files
  text = ''
  foreach name : names
    text += import('fs').read(name)
  endforeach
  foreach special : ['\\', '"', '?']
    text = text.replace(special, '\\' + special)
  endforeach
  assets.set(kind, text.replace('\n', '\\n'))
endforeach
sources += configure_file(input: 'assets.c.in', output: 'assets.c', configuration: assets)

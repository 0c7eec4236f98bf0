# The page's styles and scripts become C strings. A script may use those before it.
asset_files = {
  'css': [
    'assets/base.css',
    'assets/charts.css',
    'assets/table.css',
    'assets/flame.css',
    'assets/print.css',
  ],
  'js': [
    'assets/data.js',
    'assets/address.js',
    'assets/cells.js',
    'assets/code.js',
    'assets/rows.js',
    'assets/table.js',
    'assets/charts.js',
    'assets/flame.js',
    'assets/page.js',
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

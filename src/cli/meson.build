command_sources = files('arguments.c', 'main.c', 'terminal.c')

from tui.cli.exiting import run

run()

from tui.cli.entry import run

run()

"""How a program is compiled and run. Knows no benchmark and no database."""

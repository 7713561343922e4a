"""Compiles and runs programs in a sandbox. This package knows no benchmark and no database."""

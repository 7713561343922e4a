"""Reading code with a parser. `Source` is the way in, and a `Grammar` says how one language is parsed.

Valid Python is read by `ast`, and other valid code by tree-sitter. In broken or cut-off code, brackets and
indentation show the stretches that tree-sitter then reads one at a time. Pygments' tokens serve the languages
that have no grammar, and any text on which tree-sitter passes its limits. If Pygments passes them too, the
text is read by its brackets alone.
"""

from toolchains import on_demand

on_demand.defer_submodules(__name__)

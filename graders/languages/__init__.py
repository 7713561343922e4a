"""How each language is read and judged. A folder here has the name of its language, and a `profile.py`.

`parse(code, language)` in `profiles` gives a `Source`. The folder's three tree-sitter queries use these
captures.

In `outline.scm`, which finds declarations:

- `@opening`, `@import`, `@extension`, `@function`, `@prototype`, `@type`, `@namespace`, `@variable`: a
  declaration. Of two on one node, the earlier in this list holds.
- `@name`, `@names`, `@owner`, `@body`, `@value`: its name, a pattern of several names, the type that it adds
  to, its body, and the function that it assigns. By default the node's fields `name` and `body` are used.
- `@wrapper` with `@inner`: a node such as `export`, which is whatever it holds.
- `@prefix`, `@suffix`: a node that belongs to the next declaration, or to the one before.
- `@group`, `@ignored`: a node whose children stand in its place, and one that is no declaration.
- `@comment`, `@literal`, `@interpolation`: what is masked, and the code inside a literal.

In `mutation.scm`, which marks what a mutant may change:

- `@operator`, `@number`, `@boolean`, `@string`, `@condition`: what may be replaced. An operator may be any
  name, and changes only if `graders.audit.mutants` or the language's `opposites` know it.
- `@statement`: what may be deleted.
- `@wrapper` with `@inner`: what may be replaced by a part of itself.
- `@function` with `@name`, `@parameters` and `@body`; `@parameter`: what trivial programs are made from.
- `@iterated`: what a loop runs over.
- `@method`: a function that calls itself with a prefix such as `self.`.
- `@expected`: a value that test code compares with.
- `@ignored`: code in which nothing changes.

In `rules.scm`, which the rules of `graders.scorers.rules` read:

- `@call`, `@type`: the name in a call, and a type's name where it is used.
- `@reference`: a name that is stored or handed on, and so may be called elsewhere.
- `@given` with `@given.by`, `@given.as`: the name that an import gives, the `@import` that it comes from, and
  the `@import.member` that it is.
- `@scope`: a function in whose `body` its variables hide other names.
- `@name.owned`: a method that only a call with a dot reaches.
- `@change` with `@change.owner`, `@change.by`: a change to a variable's items that is no method call, and the
  function that makes it, such as `shuffle`.
- `@definition` with `.name`: a definition that a later one may clash with. `.overload` is what tells
  overloads apart, and `.replaceable` says that the later one simply replaces it.
- `@macro`, `@macro.body`, `@conditional`: a macro's name, its text, and code that may not be compiled.
- `@annotation` with `.of`; `@used`: a type that nothing checks, and a value that the code works with.
- `@since.X_Y`: a type expression that needs that version wherever it is evaluated.
- `@hint`, `@hint.variable`, `@postponing`, `@unevaluated`: an annotation, that of a variable, the import that
  keeps annotations from being evaluated, and a block that never runs.
- `@import`; `@import.from` with `@import.member`: an imported path, and one in two parts.
- `@import.global`: a name that may be a library's without an import.
- `@alias` with `@alias.target`: another name for a type or an import. An import's is also
  `@alias.imported`.
- `@feature.NAME`, `@operation.NAME`: a feature, and an operation that is written without a call of that name.
- `@function` with `.name`, `.parameters`, `.result`: a function's signature.
- `@parameter` with `.name`, `.type`, `.default`: a parameter. Without `.type`, its type is the rest of its
  text.
- `@returned`, `@checked` with `.type`, `@callee` with `@arguments`: what shows a type in a language that
  declares none.
- `@binding` with `.name`, `.value`: a declaration or an assignment.
- `@number`, `@comparison`, `@limit`: what `max_size` reads. A limit is a bound that needs no comparison.
- `@name.class`, `.function`, `.method`, `.field`, `.local`, `.parameter`: a declared name, or a pattern of
  several. `@name.fixed` and `@name.exported` free one from naming conventions.
- `@block`: a block. It may also be a `@block.definition`, a `@block.free` of any style, or a
  `@block.labelled` with `@label`s. `@statements` stand in their parent's place.
- `@continuation`, `@operator`, `@operator.optional`: a keyword such as `else`, an operator, and an operator
  that may always be written without spaces.
"""

from toolchains import on_demand

on_demand.defer_submodules(__name__)

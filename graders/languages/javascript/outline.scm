(import_statement) @import
(export_statement declaration: (_) @inner) @wrapper

[(function_declaration) (generator_function_declaration) (method_definition)] @function
(_ (variable_declarator name: (identifier) @name value: [(arrow_function) (function_expression)] @value)) @function
(expression_statement
  (assignment_expression left: (_) @name right: [(arrow_function) (function_expression !name)] @value)) @function
(expression_statement
  (assignment_expression left: (_) @name right: (function_expression name: (_)) @value)
  (#not-eq? @name "module.exports")) @function
(expression_statement
  (assignment_expression left: (_) @_left right: (function_expression name: (_) @name) @value)
  (#eq? @_left "module.exports")) @function
(class_declaration) @type

(_ (variable_declarator name: (_) @names)) @variable

[(comment) (hash_bang_line)] @comment
[(string) (template_string) (regex)] @literal
(template_substitution) @interpolation

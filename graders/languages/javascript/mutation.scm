(binary_expression operator: _ @operator)
(augmented_assignment_expression operator: _ @operator)
(update_expression operator: _ @operator)
(call_expression function: (member_expression property: (_) @operator))
(break_statement "break" @operator)
(continue_statement "continue" @operator)

(number) @number
[(true) (false)] @boolean
(string (string_fragment)) @string

(if_statement condition: (parenthesized_expression (_) @condition))
(ternary_expression condition: (_) @condition)

(for_in_statement operator: "of" right: (_) @iterated)

(binary_expression left: (_) @inner operator: ["&&" "||"]) @wrapper
(binary_expression operator: ["&&" "||"] right: (_) @inner) @wrapper
(unary_expression operator: ["!" "-"] argument: (_) @inner) @wrapper
(call_expression
  function: (member_expression property: (_) @_name)
  arguments: (arguments . (_) @inner .)
  (#any-of? @_name "abs" "round" "ceil" "floor" "trunc")) @wrapper
(call_expression
  function: (member_expression object: (_) @inner property: (_) @_name)
  (#any-of? @_name "toLowerCase" "toUpperCase" "trim" "sort" "reverse" "slice" "filter" "replace")) @wrapper

(expression_statement
  [(call_expression) (assignment_expression) (augmented_assignment_expression) (update_expression)]) @statement
[(break_statement) (continue_statement) (throw_statement)] @statement

(function_declaration name: (_) @name parameters: (_) @parameters body: (_) @body) @function
(method_definition name: (_) @name parameters: (_) @parameters body: (_) @body) @function
(variable_declarator name: (identifier) @name value: (_ parameters: (_) @parameters body: (_) @body)) @function
(method_definition) @method
(formal_parameters (_) @parameter)
(binary_expression operator: ["==" "==="] right: (_) @expected)

(import_statement) @ignored
(expression_statement (string)) @ignored
(throw_statement (_) @ignored)
(call_expression function: (identifier) @_name (#eq? @_name "require")) @ignored

(binary_expression operator: _ @operator)
(assignment_expression operator: _ @operator)
(update_expression ["++" "--"] @operator)
(method_invocation name: (identifier) @operator)
(break_statement "break" @operator)
(continue_statement "continue" @operator)

[(decimal_integer_literal) (decimal_floating_point_literal)] @number
[(true) (false)] @boolean
(string_literal (string_fragment)) @string

(if_statement condition: (parenthesized_expression (_) @condition))
(ternary_expression condition: (_) @condition)

(binary_expression left: (_) @inner operator: ["&&" "||"]) @wrapper
(binary_expression operator: ["&&" "||"] right: (_) @inner) @wrapper
(unary_expression operand: (_) @inner) @wrapper
(method_invocation
  name: (identifier) @_name
  arguments: (argument_list . (_) @inner .)
  (#any-of? @_name "abs" "round" "ceil" "floor" "toLowerCase" "toUpperCase")) @wrapper
(method_invocation
  object: (_) @inner
  name: (identifier) @_name
  arguments: (argument_list "(" . ")")
  (#any-of? @_name "toLowerCase" "toUpperCase" "trim" "strip" "sorted" "distinct" "reverse")) @wrapper

(expression_statement) @statement
[(break_statement) (continue_statement) (throw_statement)] @statement

(method_declaration name: (_) @name parameters: (_) @parameters body: (_) @body) @function
(formal_parameter name: (identifier) @parameter)
(binary_expression operator: "==" right: (_) @expected)

[(annotation) (assert_statement)] @ignored
(throw_statement (_) @ignored)
(expression_statement (method_invocation name: (_) @_name) (#eq? @_name "close")) @ignored

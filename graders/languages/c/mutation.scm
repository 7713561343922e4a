(binary_expression operator: _ @operator)
(assignment_expression operator: _ @operator)
(update_expression operator: _ @operator)
(call_expression function: (identifier) @operator)
(break_statement "break" @operator)
(continue_statement "continue" @operator)

(number_literal) @number
[(true) (false)] @boolean
(string_literal (string_content)) @string

(if_statement condition: (_ (expression) @condition .))
(conditional_expression condition: (_) @condition)

(binary_expression left: (_) @inner operator: ["&&" "||"]) @wrapper
(binary_expression operator: ["&&" "||"] right: (_) @inner) @wrapper
(unary_expression argument: (_) @inner) @wrapper
(call_expression
  function: (_) @_name
  arguments: (argument_list . (_) @inner .)
  (#match? @_name "^(std::)?(f?abs|llabs|round|ceil|floor|tolower|toupper)$")) @wrapper

(expression_statement [(call_expression) (assignment_expression) (update_expression)]) @statement
[(break_statement) (continue_statement)] @statement

(function_definition
  declarator: (function_declarator declarator: (_) @name parameters: (_) @parameters)
  body: (_) @body) @function
(parameter_declaration declarator: [(identifier) @parameter (_ (identifier) @parameter)])
(binary_expression operator: "==" right: (_) @expected)

(array_declarator size: (_) @ignored)
(expression_statement
  (call_expression function: (_) @_name)
  (#match? @_name "(^|\\W)(assert|free|tie|sync_with_stdio|reserve)$")) @ignored
(function_definition
  declarator: (function_declarator declarator: (_) @_name)
  body: (_ (return_statement) @ignored)
  (#eq? @_name "main"))

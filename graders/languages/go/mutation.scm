(binary_expression operator: _ @operator)
(assignment_statement operator: _ @operator)
(inc_statement "++" @operator)
(dec_statement "--" @operator)
(call_expression function: [(identifier) @operator (selector_expression field: (_) @operator)])
(break_statement "break" @operator)
(continue_statement "continue" @operator)

[(int_literal) (float_literal)] @number
[(true) (false)] @boolean
(interpreted_string_literal (interpreted_string_literal_content)) @string

(if_statement condition: (_) @condition)

(binary_expression left: (_) @inner operator: ["&&" "||"]) @wrapper
(binary_expression operator: ["&&" "||"] right: (_) @inner) @wrapper
(unary_expression operator: ["!" "-"] operand: (_) @inner) @wrapper
(call_expression
  function: (selector_expression field: (_) @_name)
  arguments: (argument_list . (_) @inner .)
  (#any-of? @_name "Abs" "Round" "Ceil" "Floor" "ToLower" "ToUpper" "TrimSpace")) @wrapper
(slice_expression operand: (_) @inner) @wrapper

[(expression_statement) (assignment_statement) (inc_statement) (dec_statement)] @statement
[(break_statement) (continue_statement)] @statement

(function_declaration name: (_) @name parameters: (_) @parameters body: (_) @body) @function
(method_declaration name: (_) @name parameters: (_) @parameters body: (_) @body) @function
(parameter_declaration name: (identifier) @parameter)
(binary_expression operator: ["==" "!="] right: (_) @expected)

(import_declaration) @ignored
(array_type length: (_) @ignored)
(call_expression function: (_) @_name arguments: (_) @ignored (#any-of? @_name "panic" "errors.New" "fmt.Errorf"))

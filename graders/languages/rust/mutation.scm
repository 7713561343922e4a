(binary_expression operator: _ @operator)
(compound_assignment_expr operator: _ @operator)
(range_expression [".." "..="] @operator)
(call_expression function: (field_expression field: (_) @operator))
(break_expression "break" @operator)
(continue_expression "continue" @operator)

[(integer_literal) (float_literal)] @number
(boolean_literal) @boolean
(string_literal (string_content)) @string

(if_expression condition: (_expression) @condition)

(for_expression value: (_) @iterated)

(binary_expression left: (_) @inner operator: ["&&" "||"]) @wrapper
(binary_expression operator: ["&&" "||"] right: (_) @inner) @wrapper
(unary_expression ["!" "-"] (_) @inner) @wrapper
(call_expression
  function: (field_expression value: (_) @inner field: (_) @_name)
  (#any-of? @_name
    "abs" "round" "ceil" "floor" "trim" "rev" "filter" "skip" "to_ascii_lowercase" "to_ascii_uppercase")) @wrapper

(expression_statement
  [(call_expression) (assignment_expression) (compound_assignment_expr) (break_expression) (continue_expression)]
  ";") @statement

(function_item name: (_) @name parameters: (_) @parameters body: (_) @body) @function
(impl_item body: (_ (function_item) @method))
(parameter pattern: (identifier) @parameter)
(binary_expression operator: "==" right: (_) @expected)

[(attribute_item) (inner_attribute_item) (array_type)] @ignored
(field_expression field: (integer_literal) @ignored)
(macro_invocation macro: (_) @_name (#match? @_name "^(debug_)?assert|^(panic|unreachable)$")) @ignored
(call_expression function: (field_expression field: (_) @_name) arguments: (_) @ignored (#eq? @_name "expect"))
((attribute_item) @_name . (mod_item) @ignored (#eq? @_name "#[cfg(test)]"))

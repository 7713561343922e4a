(binary_operator operator: _ @operator)
(boolean_operator operator: _ @operator)
(comparison_operator operators: _ @operator)
(augmented_assignment operator: _ @operator)
(call function: [(identifier) @operator (attribute attribute: (identifier) @operator)])
[(break_statement) (continue_statement)] @operator

[(integer) (float)] @number
[(true) (false)] @boolean
(string (string_content)) @string

(if_statement condition: (_) @condition)
(elif_clause condition: (_) @condition)
(if_clause . (_) @condition)
(conditional_expression . (_) . (_) @condition)

(for_statement right: (_) @iterated)
(for_in_clause right: (_) @iterated)

(boolean_operator left: (_) @inner) @wrapper
(boolean_operator right: (_) @inner) @wrapper
(not_operator argument: (_) @inner) @wrapper
(unary_operator argument: (_) @inner) @wrapper
(call
  function: (identifier) @_name
  arguments: (argument_list . (_) @inner)
  (#any-of? @_name "abs" "sorted" "reversed" "set" "round" "ceil" "floor")) @wrapper
(call
  function: (attribute object: (_) @inner attribute: (identifier) @_name)
  (#any-of? @_name "lower" "upper" "strip" "lstrip" "rstrip" "replace" "copy")) @wrapper
(subscript value: (_) @inner subscript: (slice)) @wrapper

(expression_statement [(call) (augmented_assignment)]) @statement
(expression_statement (assignment left: [(subscript) (attribute) (pattern_list)])) @statement
[(break_statement) (continue_statement) (raise_statement)] @statement

(function_definition name: (_) @name parameters: (_) @parameters body: (_) @body) @function
(function_definition parameters: (parameters . (identifier) @_name) (#eq? @_name "self")) @method
(parameters
  [(identifier) @parameter (typed_parameter . (identifier) @parameter) (_ name: (identifier) @parameter)]
  (#not-match? @parameter "^(self|cls)$"))
(comparison_operator "==" . (_) @expected)

(type) @ignored
(expression_statement (string)) @ignored
(assert_statement) @ignored
(raise_statement (_) @ignored)
(if_statement condition: (comparison_operator . (identifier) @_name) @ignored (#eq? @_name "__name__"))
(expression_statement (call function: (_) @_name) (#match? @_name "setrecursionlimit$")) @ignored

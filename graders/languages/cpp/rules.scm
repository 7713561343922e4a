(call_expression function: [
  (qualified_identifier name: [(identifier) @call (template_function name: (_) @call) (qualified_identifier name: (identifier) @call)])
  (template_function name: (_) @call)
  (field_expression field: (template_method name: (_) @call))])
(argument_list (qualified_identifier name: (identifier) @reference))
(alias_declaration name: (_) @alias type: (_) @alias.target)

; An expression such as `vector<int>(n)` has no node for its type.
(template_function name: (identifier) @type)

(lambda_expression) @feature.lambda
(template_declaration) @feature.template
(class_specifier body: (_)) @feature.class
(try_statement) @feature.try
(for_range_loop) @feature.loop

(optional_parameter_declaration declarator: (_)? @parameter.name default_value: (_) @parameter.default) @parameter

[(optional_parameter_declaration declarator: (_) @binding.name) (field_initializer . (_) @binding.name)] @binding
(template_type name: (_) @_t (#eq? @_t "array") arguments: (_) @limit)
(call_expression function: (_) @_f (#match? @_f "(resize|min)(<.*>)?$") arguments: (_) @limit)

(class_specifier name: (_) @name.class body: (_))
(function_declarator declarator: [
  (field_identifier) @name.method (qualified_identifier name: (identifier) @name.function @name.method)])
(function_declarator declarator: (_) @name.fixed (virtual_specifier))
[(declaration !type declarator: (_) @name.fixed) (function_definition !type declarator: (_) @name.fixed)]
(for_range_loop declarator: (_) @name.local)
(optional_parameter_declaration declarator: (_) @name.parameter)

(declaration_list) @block @block.definition @block.labelled
(lambda_expression body: (_) @block.free)
(access_specifier) @label
"catch" @continuation
(field_declaration "=" @operator)

(assignment_expression left: (call_expression function: (field_expression argument: (_) @change.owner))) @change
(call_expression function: (_) @change.by
  arguments: (argument_list . (call_expression function: (field_expression argument: (_) @change.owner)))
  (#match? @change.by "(^|::)((stable_)?sort|reverse|rotate|shuffle|fill|iota|unique|remove(_if)?|replace|(make|push|pop)_heap)$")) @change

(invocation_expression function: [(identifier) @call (generic_name (identifier) @call)])
; Reading a property is a call too.
[(member_access_expression name: [(identifier) @call (generic_name (identifier) @call)])
 (member_binding_expression name: (identifier) @call)]
(using_directive [(identifier) (qualified_name)] @import .)

[(generic_name (identifier) @type) (_ type: (identifier) @type) (_ returns: (identifier) @type)]

(lambda_expression) @feature.lambda
"await" @feature.await
((modifier) @feature.async (#eq? @feature.async "async"))
[(switch_statement) (switch_expression)] @feature.switch
(class_declaration) @feature.class
(try_statement) @feature.try
[(for_statement) (foreach_statement) (while_statement) (do_statement)] @feature.loop

[(class_declaration name: (_) @name.class) (struct_declaration name: (_) @name.class) (enum_declaration name: (_) @name.class)
 (interface_declaration name: (_) @name.class) (record_declaration name: (_) @name.class)]
[(method_declaration name: (_) @name.function @name.method) (local_function_statement name: (_) @name.function)]
(method_declaration (modifier) @_m (#any-of? @_m "override" "extern") name: (_) @name.fixed)
(field_declaration (variable_declaration (variable_declarator name: (_) @name.field)))
(field_declaration (modifier) @_m (#eq? @_m "const") (variable_declaration (variable_declarator name: (_) @name.fixed)))
[(local_declaration_statement (variable_declaration (variable_declarator name: (_) @name.local)))
 (foreach_statement left: (identifier) @name.local)]
(parameter name: (_) @name.parameter)
(record_declaration (parameter_list (parameter name: (_) @name.fixed)))

[(block) (declaration_list) (switch_body)] @block
[(method_declaration body: (block) @block.definition) (constructor_declaration body: (block) @block.definition)
 (declaration_list) @block.definition]
[(lambda_expression body: (block) @block.free) (accessor_declaration body: (block) @block.free) (switch_section (block) @block.free)]
(switch_body) @block.labelled
["else" "catch" "finally"] @continuation
[(binary_expression operator: _ @operator) (assignment_expression operator: _ @operator) (variable_declarator "=" @operator)]

(using_directive name: (_) @alias @alias.imported . (_) @alias.target)
(assignment_expression left: (element_access_expression expression: (_) @change.owner)) @change
(method_declaration name: (_) @definition.name parameters: (_) @definition.overload) @definition

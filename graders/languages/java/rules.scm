(method_invocation name: (_) @call)
(method_reference (identifier) @call .)
(object_creation_expression type: [(type_identifier) @call (generic_type (type_identifier) @call)])
(import_declaration (scoped_identifier) @import)
(scoped_type_identifier) @import

(type_identifier) @type
([(method_invocation object: (identifier) @type) (method_reference . (identifier) @type)] (#match? @type "^[A-Z]"))

(lambda_expression) @feature.lambda
(switch_expression) @feature.switch
(record_declaration) @feature.record
(class_declaration) @feature.class
[(try_statement) (try_with_resources_statement)] @feature.try
[(for_statement) (enhanced_for_statement) (while_statement) (do_statement)] @feature.loop

(method_declaration type: (_) @function.result name: (_) @function.name parameters: (_) @function.parameters) @function
(formal_parameter name: (_) @parameter.name) @parameter
(spread_parameter (variable_declarator) @parameter.name) @parameter

(_ type: (_) declarator: (variable_declarator name: (_) @binding.name)) @binding
(formal_parameter name: (_) @binding.name) @binding
(assignment_expression left: (_) @binding.name) @binding
[(decimal_integer_literal) (decimal_floating_point_literal)] @number
(binary_expression operator: ["<" "<=" ">" ">=" "==" "!="]) @comparison
(method_invocation name: (_) @_f (#any-of? @_f "limit" "subList" "min") arguments: (_) @limit)
(object_creation_expression type: (_) @_t (#match? @_t "BlockingQueue|BlockingDeque|Semaphore") arguments: (_) @limit)
(dimensions_expr) @limit

[(class_declaration name: (_) @name.class) (interface_declaration name: (_) @name.class)
 (enum_declaration name: (_) @name.class) (record_declaration name: (_) @name.class)]
(method_declaration name: (_) @name.function @name.method)
(method_declaration (modifiers (marker_annotation name: (_) @_a (#eq? @_a "Override"))) name: (_) @name.fixed)
(field_declaration declarator: (variable_declarator name: (_) @name.field))
[(local_variable_declaration declarator: (variable_declarator name: (_) @name.local))
 (enhanced_for_statement name: (_) @name.local) (resource name: (_) @name.local)]
[(formal_parameter name: (_) @name.parameter) (catch_formal_parameter name: (_) @name.parameter)
 (lambda_expression parameters: (identifier) @name.parameter) (inferred_parameters (identifier) @name.parameter)]

[(block) (constructor_body) (class_body) (interface_body) (enum_body) (switch_block)] @block
[(method_declaration body: (_) @block.definition) (constructor_body) @block.definition
 (class_body) @block.definition (interface_body) @block.definition (enum_body) @block.definition]
[(lambda_expression body: (block) @block.free) (object_creation_expression (class_body) @block.free)
 (switch_rule (block) @block.free) (switch_block_statement_group (block) @block.free)]
(switch_block) @block.labelled
["else" "catch" "finally"] @continuation
[(binary_expression operator: _ @operator) (assignment_expression operator: _ @operator) (variable_declarator "=" @operator)]

[(assignment_expression left: (array_access array: (_) @change.owner)) (update_expression (array_access array: (_) @change.owner))] @change
(method_invocation object: (_) @_o name: (_) @change.by arguments: (argument_list . (_) @change.owner)
  (#any-of? @_o "Collections" "Arrays") (#any-of? @change.by "sort" "reverse" "rotate" "shuffle" "swap" "fill" "addAll")) @change

(method_declaration name: (_) @definition.name parameters: (_) @definition.overload) @definition
(class_declaration name: (_) @definition.name) @definition

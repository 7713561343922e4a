(call_expression function: [(identifier) @call (member_expression property: (_) @call)])
(call_expression function: (member_expression
  object: [(identifier) @call (member_expression property: (_) @call)] property: (_) @_f (#any-of? @_f "apply" "call")))
(call_expression function: (subscript_expression index: (string (string_fragment) @reference)))
[(arguments (member_expression property: (_) @reference)) (variable_declarator value: (member_expression property: (_) @reference))]
(arguments (identifier) @reference)
(new_expression constructor: [(identifier) @call (member_expression property: (_) @call)] @type)
[(import_statement source: (_) @import) (export_statement source: (_) @import)]
(call_expression function: (_) @_f (#any-of? @_f "require" "import") arguments: (arguments . (string) @import))

(arrow_function) @feature.lambda
(await_expression) @feature.await
(for_in_statement "await" @feature.await)
"async" @feature.async
(spread_element) @feature.spread
(yield_expression) @feature.generator
(switch_statement) @feature.switch
(class_declaration) @feature.class
(try_statement) @feature.try
[(for_statement) (for_in_statement) (while_statement) (do_statement)] @feature.loop

[(variable_declarator name: (_) @binding.name) (assignment_expression left: (_) @binding.name)
 (assignment_pattern left: (_) @binding.name) (pair key: (_) @binding.name)] @binding
(number) @number
(binary_expression operator: ["<" "<=" ">" ">=" "==" "!=" "===" "!=="]) @comparison
(call_expression function: (member_expression property: (_) @_f (#any-of? @_f "slice" "min")) arguments: (_) @limit)

(class_declaration name: (_) @name.class)
[(function_declaration name: (_) @name.function) (generator_function_declaration name: (_) @name.function)
 (variable_declarator name: (_) @name.function value: [(arrow_function) (function_expression)])]
(method_definition name: (property_identifier) @name.function @name.method @name.owned)
(assignment_expression left: (member_expression object: (this) property: (_) @name.field))
[(variable_declarator name: (identifier) @name.local) (for_in_statement left: (identifier) @name.local)]
(variable_declarator name: (_) @name.fixed value: (call_expression function: (_) @_f (#eq? @_f "require")))
[(formal_parameters (_) @name.parameter) (arrow_function parameter: (_) @name.parameter) (catch_clause parameter: (_) @name.parameter)]
[(pair_pattern value: (identifier) @name.local) (array_pattern (identifier) @name.local)]

[(statement_block) (class_body) (switch_body)] @block
[(function_declaration body: (_) @block.definition) (method_definition body: (_) @block.definition) (class_body) @block.definition]
[(arguments (_ body: (statement_block) @block.free)) (switch_case (statement_block) @block.free)]
(switch_body) @block.labelled
["else" "catch" "finally"] @continuation
[(binary_expression operator: _ @operator) (augmented_assignment_expression operator: _ @operator)
 (assignment_expression "=" @operator) (variable_declarator "=" @operator)]

; A page's script tag makes a library a global.
(call_expression function: [(identifier) @import.global (member_expression object: (identifier) @import.global)])

(import_specifier name: (_) @alias.target alias: (_) @alias @alias.imported)
[(assignment_expression left: (subscript_expression object: (_) @change.owner))
 (augmented_assignment_expression left: (subscript_expression object: (_) @change.owner))
 (update_expression argument: (subscript_expression object: (_) @change.owner))
 (unary_expression operator: "delete" argument: (subscript_expression object: (_) @change.owner))] @change

(function_declaration name: (_) @definition.name) @definition @definition.replaceable
((method_definition name: (_) @definition.name) @definition @definition.replaceable (#not-match? @definition "^(get|set|static) "))

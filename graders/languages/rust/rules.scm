(call_expression function: [
  (identifier) @call (field_expression field: (_) @call) (scoped_identifier name: (_) @call)
  (generic_function function: [(identifier) @call (field_expression field: (_) @call) (scoped_identifier name: (_) @call)])])
(macro_invocation macro: (identifier) @call)
(arguments (scoped_identifier name: (_) @call))
; A macro's arguments are not parsed.
(token_tree (identifier) @call . (token_tree "("))
(use_declaration argument: [(identifier) (scoped_identifier)] @import)
[(scoped_use_list path: (_) @import) (use_wildcard (_) @import) (use_as_clause path: (_) @import)
 (extern_crate_declaration name: (_) @import) (scoped_identifier path: (identifier) @import)
 (scoped_type_identifier path: (identifier) @import)]
(scoped_use_list path: (_) @import.from list: (use_list [(identifier) (scoped_identifier)] @import.member))
[(type_item name: (_) @alias type: (_) @alias.target) (use_as_clause path: (_) @alias.target alias: (_) @alias @alias.imported)]

(type_identifier) @type
(call_expression function: (scoped_identifier path: [(identifier) @type (scoped_identifier name: (_) @type)]))
(arguments (scoped_identifier path: (identifier) @type))
(macro_invocation macro: (identifier) @type)

(closure_expression) @feature.lambda
(token_tree ["|" "||"] @feature.lambda . [(identifier) (token_tree)] . "|")
[(match_expression) @feature.match (token_tree "match" @feature.match)]
(if_expression condition: [(let_condition) (let_chain)]) @feature.if_let
[(await_expression) @feature.await (token_tree "await" @feature.await)]
"async" @feature.async
"unsafe" @feature.unsafe
[(for_expression) (while_expression) (loop_expression)] @feature.loop

(function_item name: (_) @function.name parameters: (_) @function.parameters return_type: (_)? @function.result) @function
(parameter pattern: (_) @parameter.name type: (_) @parameter.type) @parameter

[(let_declaration pattern: (_) @binding.name) (parameter pattern: (_) @binding.name) (const_item name: (_) @binding.name)
 (static_item name: (_) @binding.name) (field_declaration name: (_) @binding.name)
 (field_initializer field: (_) @binding.name) (assignment_expression left: (_) @binding.name)] @binding
[(integer_literal) (float_literal)] @number
(binary_expression operator: ["<" "<=" ">" ">=" "==" "!="]) @comparison
(token_tree ["<" "<=" ">" ">=" "=="]) @comparison
(call_expression function: (field_expression field: (_) @_f (#any-of? @_f "take" "truncate" "min")) arguments: (_) @limit)
(generic_type type: (_) @_t (#match? @_t "ArrayVec$") type_arguments: (_) @limit)

[(struct_item name: (_) @name.class) (enum_item name: (_) @name.class) (trait_item name: (_) @name.class)]
[(function_item name: (_) @name.function) (function_signature_item name: (_) @name.function @name.method)]
(impl_item body: (_ (function_item name: (_) @name.method)))
(impl_item trait: (_) body: (_ (function_item name: (_) @name.fixed)))
(field_declaration name: (_) @name.field)
[(let_declaration pattern: (_) @name.local) (for_expression pattern: (_) @name.local)]
; A pattern's name that starts with a capital is a variant, such as `None`.
((tuple_struct_pattern type: (_) (identifier) @name.local) (#match? @name.local "^[a-z]"))
[(parameter pattern: (_) @name.parameter) (closure_parameters (identifier) @name.parameter)]

[(block) (declaration_list) (field_declaration_list) (enum_variant_list) (match_block)] @block
[(function_item body: (_) @block.definition) (declaration_list) @block.definition
 (field_declaration_list) @block.definition (enum_variant_list) @block.definition]
[(closure_expression body: (block) @block.free) (match_arm value: (block) @block.free) (async_block (block) @block.free)
 (let_declaration (block) @block.free) (expression_statement (block) @block.free)
 (enum_variant body: (_) @block.free) (unsafe_block (block) @block.free)]
(else_clause "else" @continuation)
[(binary_expression operator: _ @operator) (compound_assignment_expr operator: _ @operator)
 (assignment_expression "=" @operator) (let_declaration "=" @operator) (const_item "=" @operator)]

[(assignment_expression left: (index_expression . (_) @change.owner))
 (compound_assignment_expr left: (index_expression . (_) @change.owner))] @change

(function_item name: (_) @definition.name) @definition
(macro_definition name: (_) @macro) @macro.body @conditional
((attribute_item (attribute (identifier) @_a (#eq? @_a "cfg"))) @conditional)
((attribute_item (attribute (identifier) @_a (#eq? @_a "cfg"))) . (attribute_item)* . (_) @conditional)
(macro_invocation macro: (_) @_m (token_tree (_) @conditional) (#eq? @_m "stringify"))

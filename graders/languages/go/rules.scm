(call_expression function: [(identifier) @call (selector_expression field: (_) @call)])
(argument_list (selector_expression field: (_) @reference))
(import_spec path: (_) @import)
(import_spec name: (package_identifier) @alias path: (_ (_) @alias.target))
[(qualified_type package: (_) @import.global) (call_expression function: (selector_expression operand: (identifier) @import.global))]
[(type_spec name: (_) @alias type: [(map_type) (slice_type) (array_type) (type_identifier) (channel_type)] @alias.target)
 (type_alias name: (_) @alias type: (_) @alias.target)]

[(type_identifier) (qualified_type)] @type
(call_expression function: (selector_expression operand: (identifier)) @type)

(func_literal) @feature.lambda
(go_statement) @feature.goroutine
[(channel_type) (send_statement) (unary_expression operator: "<-")] @feature.channel
(defer_statement) @feature.defer
(select_statement) @feature.select
[(expression_switch_statement) (type_switch_statement)] @feature.switch
(for_statement) @feature.loop

[(function_declaration name: (_) @function.name parameters: (_) @function.parameters result: (_)? @function.result)
 (method_declaration name: (_) @function.name parameters: (_) @function.parameters result: (_)? @function.result)] @function
(var_spec name: (_) @function.name value: (expression_list
  (func_literal parameters: (_) @function.parameters result: (_)? @function.result))) @function
(parameter_declaration name: (_) @parameter.name type: (_) @parameter.type) @parameter
(parameter_declaration !name type: (_) @parameter.type) @parameter
(variadic_parameter_declaration name: (_)? @parameter.name) @parameter

[(short_var_declaration left: (_) @binding.name) (assignment_statement left: (_) @binding.name)
 (var_spec name: (_) @binding.name) (const_spec name: (_) @binding.name) (field_declaration name: (_) @binding.name)
 (parameter_declaration name: (_) @binding.name) (keyed_element key: (_) @binding.name)] @binding
[(int_literal) (float_literal)] @number
(binary_expression operator: ["<" "<=" ">" ">=" "==" "!="]) @comparison
(call_expression arguments: (argument_list . (channel_type) . (_) @limit))
[(array_type length: (_) @limit) (slice_expression end: (_) @limit)]

(type_spec name: (_) @name.class)
(function_declaration name: (_) @name.function)
[(method_declaration name: (_) @name.function @name.method @name.owned)
 (method_elem name: (_) @name.function @name.method @name.owned)]
(field_declaration name: (_) @name.field)
[(short_var_declaration left: (_) @name.local) (var_spec name: (_) @name.local) (range_clause left: (_) @name.local)]
(parameter_declaration name: (_) @name.parameter)

[(block) (field_declaration_list)] @block
[(function_declaration body: (_) @block.definition) (method_declaration body: (_) @block.definition)]
[(func_literal body: (_) @block.free) (statement_list (block) @block.free)]
(statement_list) @statements
(labeled_statement) @label
"else" @continuation
[(assignment_statement operator: _ @operator) (short_var_declaration ":=" @operator) (var_spec "=" @operator)
 (const_spec "=" @operator) (range_clause ":=" @operator)
 (binary_expression operator: ["<" "<=" ">" ">=" "==" "!=" "&&" "||"] @operator)]
; gofmt leaves out the spaces of arithmetic inside a larger expression.
(binary_expression operator: _ @operator.optional)

(assignment_statement left: (expression_list (index_expression))) @operation.assign @operation.set @operation.add
(inc_statement) @operation.increment
(index_expression) @operation.index @operation.indexing
(slice_expression) @operation.slicing
(send_statement) @operation.send @operation.push
(unary_expression operator: "<-") @operation.receive @operation.pop
(call_expression function: (identifier) @operation.push @operation.add (#eq? @operation.push "append"))
; A capital exports a name, so the convention for variables does not hold for it.
([(field_declaration name: (_) @name.exported)
  (source_file (var_declaration [(var_spec name: (_) @name.exported) (_ (var_spec name: (_) @name.exported))]))]
 (#match? @name.exported "^[A-Z]"))

[(assignment_statement left: (expression_list (index_expression operand: (_) @change.owner)))
 (inc_statement (index_expression operand: (_) @change.owner)) (dec_statement (index_expression operand: (_) @change.owner))] @change
(call_expression function: (_) @change.by arguments: (argument_list . (_) @change.owner)
  (#match? @change.by "^(append|copy|delete|clear|close|sort[.](Slice|SliceStable|Ints|Strings)|slices[.](Sort|Reverse))$")) @change

((function_declaration name: (_) @definition.name) @definition (#not-eq? @definition.name "init"))
(method_declaration receiver: (_) @definition.overload name: (_) @definition.name) @definition

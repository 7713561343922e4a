(call_expression function: [(identifier) @call (field_expression field: (field_identifier) @call)])
(argument_list (identifier) @reference)
(preproc_include path: (_) @import)
(type_definition type: (_) @alias.target declarator: (type_identifier) @alias)

(type_identifier) @type

(switch_statement) @feature.switch
(goto_statement) @feature.goto
[(for_statement) (while_statement) (do_statement)] @feature.loop

(function_definition type: (_) @function.result declarator: [
  (function_declarator declarator: (_) @function.name parameters: (_) @function.parameters)
  (_ (function_declarator declarator: (_) @function.name parameters: (_) @function.parameters))]) @function
((parameter_declaration declarator: (_)? @parameter.name) @parameter (#not-eq? @parameter "void"))

[(declaration declarator: (_) @binding.name) (field_declaration declarator: (_) @binding.name)
 (parameter_declaration declarator: (_) @binding.name) (assignment_expression left: (_) @binding.name)
 (preproc_def name: (_) @binding.name)] @binding
[(number_literal) (preproc_arg)] @number
(binary_expression operator: ["<" "<=" ">" ">=" "==" "!="]) @comparison
(array_declarator size: (_) @limit)

[(struct_specifier name: (_) @name.class body: (_)) (enum_specifier name: (_) @name.class body: (_))]
(function_declarator declarator: [(identifier) (field_identifier)] @name.function)
(field_declaration declarator: (_) @name.field)
(declaration declarator: (_) @name.local)
(parameter_declaration declarator: (_) @name.parameter)

[(compound_statement) (field_declaration_list)] @block
[(function_definition body: (_) @block.definition) (field_declaration_list) @block.definition]
(case_statement (compound_statement) @block.free)
[(switch_statement body: (_) @block.labelled) (field_declaration_list) @block.labelled]
"else" @continuation
[(binary_expression operator: _ @operator) (assignment_expression operator: _ @operator) (init_declarator "=" @operator)]

[(assignment_expression left: (subscript_expression argument: (_) @change.owner))
 (update_expression argument: (subscript_expression argument: (_) @change.owner))] @change

(function_definition declarator: [
  (function_declarator declarator: (_) @definition.name parameters: (_) @definition.overload)
  (_ (function_declarator declarator: (_) @definition.name parameters: (_) @definition.overload))]) @definition
; A macro that only names a number or a string hides nothing.
(preproc_def name: (_) @macro value: (_) @macro.body (#not-match? @macro.body "^[(]*[-0-9\"']"))
[(preproc_def name: (_) @macro !value) (preproc_function_def name: (_) @macro value: (_)? @macro.body)]

(import_require_clause source: (_) @import)
(type_alias_declaration name: (_) @alias value: (_) @alias.target)
(type_identifier) @type

[(function_declaration name: (_) @function.name parameters: (_) @function.parameters return_type: (_)? @function.result)
 (method_definition name: (_) @function.name parameters: (_) @function.parameters return_type: (_)? @function.result)
 (variable_declarator name: (_) @function.name
   value: (arrow_function parameters: (_) @function.parameters return_type: (_)? @function.result))] @function
[(required_parameter pattern: (_) @parameter.name type: (_)? @parameter.type value: (_)? @parameter.default)
 (optional_parameter pattern: (_) @parameter.name "?" @parameter.default type: (_)? @parameter.type)] @parameter

(interface_declaration name: (_) @name.class)
(public_field_definition name: (_) @name.field @binding.name) @binding

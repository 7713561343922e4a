(call_expression . [(identifier) @call (navigation_expression (identifier) @call .)])
(import (qualified_identifier) @import)

(user_type (identifier) @type)
(call_expression . (identifier) @type)

[(lambda_literal) (anonymous_function)] @feature.lambda
(when_expression) @feature.match
(class_declaration) @feature.class
(try_expression) @feature.try
[(for_statement) (while_statement) (do_while_statement)] @feature.loop

[(class_declaration name: (_) @name.class) (object_declaration name: (_) @name.class)]
(function_declaration name: (_) @name.function)
(class_body (function_declaration name: (_) @name.method))
(function_declaration (modifiers (member_modifier) @_m (#eq? @_m "override")) name: (_) @name.fixed)
[(class_parameter (identifier) @name.field) (class_body (property_declaration (variable_declaration . (identifier) @name.field)))]
(variable_declaration . (identifier) @name.local)
(parameter . (identifier) @name.parameter)

[(block) (class_body)] @block
[(function_body (block) @block.definition) (class_body) @block.definition]
(when_entry (block) @block.free)
[(if_expression "else" @continuation) (catch_block "catch" @continuation) (finally_block "finally" @continuation)]
[(binary_expression operator: _ @operator) (assignment operator: _ @operator) (property_declaration "=" @operator)]

(import (qualified_identifier) @alias.target (identifier) @alias @alias.imported)
(type_alias type: (identifier) @alias (user_type) @alias.target)
(function_declaration name: (_) @definition.name (function_value_parameters) @definition.overload) @definition

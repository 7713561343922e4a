(call function: [(identifier) @call (attribute attribute: (identifier) @call)])
(decorator [(identifier) @call (attribute attribute: (identifier) @call)])
; A method that is handed on, as in `map(str.upper, words)`.
(argument_list (attribute attribute: (identifier) @call))
(keyword_argument value: (attribute attribute: (identifier) @call))
(call function: (identifier) @_f arguments: (argument_list . (identifier) @call) (#any-of? @_f "map" "filter"))
(keyword_argument name: (_) @_k value: (identifier) @call (#eq? @_k "key"))
(assignment right: [(identifier) @reference (attribute attribute: (_) @reference)])
(call function: (identifier) @_f arguments: (argument_list (identifier) @reference)
  (#not-match? @_f "^(isinstance|issubclass)$"))
(call function: (attribute) arguments: (argument_list (identifier) @reference))
(call function: (identifier) @_f arguments: (argument_list (string (string_content) @reference)) (#eq? @_f "getattr"))
[(function_definition) (lambda)] @scope
(call function: (_) @_f arguments: (argument_list . (string) @import) (#match? @_f "(^|[.])(__import__|import_module)$"))
(import_statement name: [(dotted_name . (identifier) @given) @given.by (aliased_import name: (_) @given.by alias: (_) @given)])
(import_from_statement module_name: (_) @given.by name: [(dotted_name) @given @given.as (aliased_import alias: (_) @given)])
(import_statement name: [(dotted_name) @import (aliased_import name: (dotted_name) @import)])
(import_from_statement module_name: (dotted_name) @import)
(import_from_statement module_name: (_) @import.from name: (dotted_name) @import.member)
(call function: (attribute object: (identifier) @import.global))
(aliased_import name: (_) @alias.target alias: (_) @alias @alias.imported)
(module (expression_statement (assignment left: (identifier) @alias right: (subscript) @alias.target)))

(call function: [(identifier) @type (attribute) @type (attribute object: (identifier) @type)])
(type [(identifier) @type (attribute) @type (generic_type (identifier) @type) (subscript value: (_) @type)])
(class_definition superclasses: (argument_list (_) @type))
(call function: (identifier) @_f arguments: (argument_list (identifier) @type) (#eq? @_f "defaultdict"))
(call function: (identifier) @_f arguments: (argument_list . (identifier) @checked . (_) @checked.type @type)
  (#eq? @_f "isinstance"))

[(list_comprehension) (set_comprehension) (dictionary_comprehension) (generator_expression)] @feature.comprehension
(list_comprehension) @feature.list_comprehension
(set_comprehension) @feature.set_comprehension
(dictionary_comprehension) @feature.dictionary_comprehension
(yield) @feature.generator
(lambda) @feature.lambda
(await) @feature.await
(function_definition "async" @feature.async)
(match_statement) @feature.match
(decorator) @feature.decorator
(with_statement) @feature.with
(try_statement) @feature.try
(class_definition) @feature.class
[(for_statement) (while_statement)] @feature.loop

(function_definition name: (_) @function.name parameters: (_) @function.parameters return_type: (_)? @function.result) @function
(parameters (identifier) @parameter @parameter.name (#not-match? @parameter "^(self|cls)$"))
(typed_parameter . (identifier) @parameter.name type: (_) @parameter.type) @parameter
(default_parameter name: (_) @parameter.name value: (_) @parameter.default) @parameter
(typed_default_parameter name: (_) @parameter.name type: (_) @parameter.type value: (_) @parameter.default) @parameter
(return_statement (_) @returned)
(call function: [(identifier) @callee (attribute attribute: (_) @callee)] arguments: (argument_list) @arguments)

(assignment left: (_) @binding.name right: (_)? @binding.value) @binding
(keyword_argument name: (_) @binding.name) @binding
(typed_parameter . (identifier) @binding.name) @binding
(_ name: (identifier) @binding.name value: (_)) @binding
[(integer) (float)] @number
(comparison_operator) @comparison
(keyword_argument name: (_) @_k (#any-of? @_k "maxlen" "maxsize")) @limit
(call function: (_) @_f (#match? @_f "(^|[.])(Queue|LifoQueue|PriorityQueue|most_common|nlargest|nsmallest|islice|min)$")
  arguments: (argument_list (_)) @limit)
(call function: (_) @_f (#match? @_f "(^|[.])deque$") arguments: (argument_list . (_) . (_) @limit))
(slice) @limit

(class_definition name: (_) @name.class)
(function_definition name: (_) @name.function)
(class_definition body: (block [
  (function_definition name: (_) @name.method @name.owned)
  (decorated_definition (function_definition name: (_) @name.method @name.owned))
  (expression_statement (assignment left: (identifier) @name.field))]))
(assignment left: (attribute object: (identifier) @_self attribute: (_) @name.field) (#eq? @_self "self"))
(assignment left: [(identifier) (pattern_list) (tuple_pattern)] @name.local)
[(for_statement left: (_) @name.local) (for_in_clause left: (_) @name.local) (as_pattern_target) @name.local]
(named_expression name: (_) @name.local)
[(parameters (_) @name.parameter) (lambda_parameters (_) @name.parameter)]
; These assignments make types, and not variables.
(assignment left: (identifier) @name.fixed right: (call function: (_) @_f)
  (#match? @_f "(^|[.])(namedtuple|NamedTuple|TypedDict|TypeVar|ParamSpec|NewType|Enum|declarative_base|sessionmaker)$"))
(assignment left: (identifier) @name.fixed right: (subscript value: (_) @_f)
  (#match? @_f "^(typing[.])?(list|dict|set|tuple|List|Dict|Set|Tuple|Optional|Union|Callable|Literal)$"))

(block) @block
[(assignment "=" @operator) (augmented_assignment operator: _ @operator) (comparison_operator operators: _ @operator)]
; PEP 8 lets an operator inside a larger expression go without spaces.
[(assignment right: (binary_operator operator: _ @operator)) (return_statement (binary_operator operator: _ @operator))]
(binary_operator operator: _ @operator.optional)

(assignment left: (subscript)) @operation.setitem @operation.set @operation.insert
(subscript) @operation.getitem
(delete_statement) @operation.delete @operation.del
(delete_statement (subscript value: (_) @change.owner)) @change
(augmented_assignment left: [(identifier) (attribute)] @change.owner) @change
(call function: (attribute attribute: (_) @operation.push (#eq? @operation.push "append")))
(binary_operator operator: "&") @operation.intersection
(binary_operator operator: "|") @operation.union

(assignment left: [(subscript value: (_) @change.owner) (pattern_list (subscript value: (_) @change.owner))]) @change
(augmented_assignment left: (subscript value: (_) @change.owner)) @change @operation.setitem @operation.set
(call function: (_) @change.by arguments: (argument_list . (_) @change.owner)
  (#match? @change.by "(^|[.])(shuffle|heap(push|pop|replace|pushpop|ify)|insort(_left|_right)?)$")) @change

[(function_definition name: (_) @definition.name) (class_definition name: (_) @definition.name)
 (expression_statement (assignment left: (identifier) @definition.name right: (lambda)))] @definition @definition.replaceable
; A decorator may keep a function that loses its name.
(decorated_definition definition: (_ name: (_) @definition.name)) @definition

; Python checks no annotation, so one shows a type only if the code goes on to work with the value.
[(typed_parameter . (identifier) @annotation.of type: (_) @annotation)
 (typed_default_parameter name: (_) @annotation.of type: (_) @annotation)
 (assignment left: (_) @annotation.of type: (_) @annotation) (function_definition return_type: (_) @annotation)]
(call function: (identifier) @_f arguments: (argument_list . (_) @annotation.of . (_) @annotation) (#eq? @_f "isinstance"))
[(attribute object: (_) @used) (subscript value: (_) @used) (for_statement right: (_) @used) (for_in_clause right: (_) @used)
 (comparison_operator operators: ["in" "not in"] (_) @used)]
(call function: (identifier) @_f arguments: (argument_list (_) @used)
  (#match? @_f "^(len|sum|min|max|sorted|reversed|enumerate|zip|map|filter|any|all)$"))

([(subscript value: (_) @_t) (generic_type (identifier) @_t)] @since.3_9
 (#match? @_t "^(list|dict|set|frozenset|tuple|type|deque|defaultdict|collections[.](abc[.])?[A-Za-z]+|queue[.][A-Za-z]+|re[.](Pattern|Match))$"))
[(type (binary_operator operator: "|") @since.3_10) (union_type) @since.3_10]
(type) @hint
(assignment type: (_) @hint.variable)
(future_import_statement name: (_) @postponing (#eq? @postponing "annotations"))
(if_statement condition: (_) @_c consequence: (_) @unevaluated (#match? @_c "^(typing[.])?TYPE_CHECKING$"))

(apply function: [(variable) @call (qualified id: (_) @call)])
(import module: (_) @import)

(lambda) @feature.lambda
(list_comprehension) @feature.list_comprehension @feature.comprehension
(case) @feature.match

[(data_type name: (_) @name.class) (newtype name: (_) @name.class) (type_synonym name: (_) @name.class) (class name: (_) @name.class)]
(declarations [(function name: (_) @name.function) (bind name: (_) @name.function)])
(field_name (variable) @name.field)
[(local_binds [(function name: (_) @name.local) (bind name: (_) @name.local)]) (bind pattern: (_) @name.local)]
(patterns) @name.parameter

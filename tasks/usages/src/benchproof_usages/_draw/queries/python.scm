(class_definition name: (_) @class @owner) @members
(class_definition name: (_) @heir superclasses: (_) @bases)
((class_definition name: (_) @open superclasses: (_) @_bases) (#match? @_bases "Protocol"))
(function_definition name: (_) @function @owner) @locals
[(lambda) (list_comprehension) (set_comprehension) (dictionary_comprehension) (generator_expression)] @locals

(parameters (identifier) @parameter)
(lambda_parameters (identifier) @parameter)
(typed_parameter . (identifier) @parameter)
(default_parameter name: (identifier) @parameter)
(typed_default_parameter name: (identifier) @parameter)
(list_splat_pattern (identifier) @variable)
(dictionary_splat_pattern (identifier) @variable)

(assignment left: (identifier) @variable)
(pattern_list (identifier) @variable)
(tuple_pattern (identifier) @variable)
(for_statement left: (identifier) @variable)
(for_in_clause left: (identifier) @variable)
(as_pattern_target (identifier) @variable)
(named_expression name: (identifier) @variable)

((assignment left: (attribute object: (_) @_self attribute: (_) @attribute)) (#eq? @_self "self"))
((pattern_list (attribute object: (_) @_self attribute: (_) @attribute)) (#eq? @_self "self"))
(assignment left: (attribute attribute: (_) @store))
(pattern_list (attribute attribute: (_) @store))
(keyword_pattern . (identifier) @store)

(call arguments: (argument_list (keyword_argument name: (_) @keyword))) @statement
[(import_statement) (import_from_statement) (global_statement) (nonlocal_statement)] @binding
(aliased_import name: (_) @aliased alias: (_) @alias)
((assignment left: (_) @_name right: (_) @echo) (#any-of? @_name "__all__" "__slots__" "__match_args__"))

(comment) @comment
(string_content) @string

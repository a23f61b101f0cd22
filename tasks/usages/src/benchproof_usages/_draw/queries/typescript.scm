(class_declaration name: (_) @class @owner) @members
(abstract_class_declaration name: (_) @class @owner) @members
(interface_declaration name: (_) @interface @owner) @members
(enum_declaration name: (_) @type @owner) @members
(type_alias_declaration name: (_) @type @owner) @members
[(class) (object) (object_type)] @members
(type_alias_declaration name: (_) @owner value: (object_type) @members)
(_ name: (_) @heir [(class_heritage) (extends_type_clause)] @bases)
(type_alias_declaration name: (_) @heir value: [(intersection_type) (union_type)] @bases)

(function_declaration name: (_) @function) @locals
(generator_function_declaration name: (_) @function) @locals
(function_signature name: (_) @function) @locals
(method_definition name: (property_identifier) @function) @locals
(method_signature name: (property_identifier) @function) @locals
(abstract_method_signature name: (property_identifier) @function) @locals
[(arrow_function) (function_expression) (function_type) (method_definition) (statement_block)] @locals

(public_field_definition name: (property_identifier) @field)
(property_signature name: (property_identifier) @field)
(enum_body name: (property_identifier) @field)
(enum_assignment name: (property_identifier) @field)
(required_parameter [(accessibility_modifier) "readonly"] pattern: (identifier) @attribute)
(optional_parameter [(accessibility_modifier) "readonly"] pattern: (identifier) @attribute)
(required_parameter pattern: (identifier) @parameter)
(optional_parameter pattern: (identifier) @parameter)
(arrow_function parameter: (identifier) @parameter)
(type_parameter name: (_) @parameter)
(variable_declarator name: (identifier) @variable)
(for_in_statement left: (identifier) @parameter)

(pair key: (property_identifier) @store)
(shorthand_property_identifier) @store @shorthand
(shorthand_property_identifier_pattern) @shorthand @unpacked
[(import_statement) (export_clause)] @binding
(import_specifier name: (_) @aliased alias: (_) @alias)
(export_specifier name: (_) @aliased alias: (_) @alias)
; Importers give a default export any name that they like.
(export_statement "default" [(identifier) @unfit (_ name: (_) @unfit)])

(comment) @comment
[(string_fragment) (regex_pattern)] @string

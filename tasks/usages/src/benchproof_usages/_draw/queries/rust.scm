(struct_item name: (_) @type @owner) @members
(union_item name: (_) @type @owner) @members
(enum_item name: (_) @type @owner) @members
(trait_item name: (_) @interface @owner) @members
(impl_item !trait type: (_) @owner) @members
(impl_item trait: (_) @owner) @members
(type_item name: (_) @type)
(associated_type name: (_) @type)

(function_item name: (_) @function) @locals
(function_signature_item name: (_) @function) @locals
[(closure_expression) (block)] @locals

(field_declaration name: (_) @field)
(enum_variant name: (_) @field)
(const_item name: (_) @constant)
(static_item name: (_) @constant)
(parameter pattern: (identifier) @parameter)
(closure_parameters (identifier) @parameter)
(let_declaration pattern: (identifier) @variable)
(for_expression pattern: (identifier) @variable)

(shorthand_field_initializer (identifier) @shorthand)
(shorthand_field_identifier) @shorthand @unpacked
(use_declaration) @binding
(use_as_clause path: [(identifier) @aliased (scoped_identifier name: (_) @aliased)] alias: (_) @alias)

[(line_comment) (block_comment)] @comment
(string_content) @string

(type_spec name: (_) @type)
(type_alias name: (_) @type)
(struct_type) @members
(type_spec name: (_) @owner type: (struct_type) @members)
; Any type may implement an interface, so they all go by their keyword.
(interface_type "interface" @owner @open) @members

(function_declaration name: (_) @function) @locals
(method_declaration
  receiver: (parameter_list (parameter_declaration type: (_) @receiver))
  name: (_) @method) @locals
(method_elem name: (_) @function) @locals
[(func_literal) (function_type) (block)] @locals

(field_declaration name: (_) @field)
; An embedded type is a usage of the type, and declares a field of the same name.
(field_declaration !name type: [(type_identifier) @field (_ name: (type_identifier) @field)]) @embedding
(const_spec name: (identifier) @constant)
(var_spec name: (identifier) @variable)
(parameter_declaration name: (identifier) @parameter)
(variadic_parameter_declaration name: (identifier) @parameter)
(short_var_declaration left: (expression_list (identifier) @variable))
(range_clause left: (expression_list (identifier) @variable) ":=")

[(import_declaration) (package_clause)] @binding
(comment) @comment
[(interpreted_string_literal) (raw_string_literal)] @string

(class_specifier name: (type_identifier) @class @owner body: (_)) @members
(struct_specifier name: (type_identifier) @class @owner body: (_)) @members
(union_specifier name: (type_identifier) @class @owner body: (_)) @members
(enum_specifier name: (type_identifier) @type @owner body: (_)) @members
(_ name: (type_identifier) @heir (base_class_clause) @bases)
(alias_declaration name: (_) @type)
(type_definition declarator: (type_identifier) @type)

(function_declarator declarator: [(identifier) (field_identifier)] @function)
(function_declarator declarator: (qualified_identifier scope: (_) @receiver name: (identifier) @method))
[(parameter_list) (compound_statement) (lambda_expression)] @locals

(field_declaration declarator: [(field_identifier) @field (_ declarator: (field_identifier) @field)])
(enumerator name: (_) @field)
(parameter_declaration declarator: [(identifier) @parameter (_ (identifier) @parameter)])
(optional_parameter_declaration declarator: [(identifier) @parameter (_ (identifier) @parameter)])
(declaration declarator: (identifier) @variable)
(init_declarator declarator: [(identifier) @variable (_ declarator: (identifier) @variable)])

; Constructors and destructors bear their class's name, and follow it as an import does.
(function_definition !type declarator: (function_declarator declarator: (identifier) @constructor))
(declaration !type declarator: (function_declarator declarator: (identifier) @constructor))
(function_definition
  !type
  declarator: (function_declarator declarator: (qualified_identifier name: (identifier) @constructor)))
(destructor_name (identifier) @constructor)
[(using_declaration) (preproc_include)] @binding

(comment) @comment
[(string_content) (raw_string_content)] @string

"""The tree-sitter grammar of each language, and the queries that `syntax` runs on its trees.

A definition is captured as @function or @class, with its @name and, where a header ends, its
@body. A @scope only lends its name to what it holds, and a @receiver names a method's class.
@comment and @attribute may stand above a definition.
"""

from dataclasses import dataclass, replace


@dataclass(frozen=True)
class Grammar:
    module: str
    definitions: str
    imports: str
    calls: str
    entry: str = "language"


_LUA = Grammar(
    "tree_sitter_lua",
    """
    (function_declaration name: (_) @name body: (_)? @body) @function
    (assignment_statement (variable_list . (_) @name)
        (expression_list . (function_definition body: (_)? @body))) @function
    (field name: (_) @name value: (function_definition body: (_)? @body)) @function
    (comment) @comment
    """,
    """
    (function_call name: (_) @loader arguments: (arguments . (string) @import)
        (#any-of? @loader "require" "mw.loadData" "mw.loadJsonData" "dofile"))
    """,
    "(function_call name: (_) @callee)",
)

_PYTHON = Grammar(
    "tree_sitter_python",
    """
    (function_definition name: (_) @name body: (_) @body) @function
    (class_definition name: (_) @name body: (_) @body) @class
    (comment) @comment
    (decorator) @attribute
    """,
    """
    (import_statement name: [(dotted_name) @import (aliased_import name: (_) @import)])
    (import_from_statement module_name: (_) @import)
    """,
    "(call function: (_) @callee)",
)

_SCRIPT_VALUE = "[(function_expression body: (_) @body) (arrow_function body: (_) @body)]"
_SCRIPT_DEFINITIONS = f"""
    (function_declaration name: (_) @name body: (_) @body) @function
    (generator_function_declaration name: (_) @name body: (_) @body) @function
    (method_definition name: (_) @name body: (_) @body) @function
    (variable_declarator name: (_) @name value: {_SCRIPT_VALUE}) @function
    (assignment_expression left: (_) @name right: {_SCRIPT_VALUE}) @function
    (pair key: (_) @name value: {_SCRIPT_VALUE}) @function
    (arguments (function_expression name: (_) @name body: (_) @body) @function)
    (parenthesized_expression (function_expression name: (_) @name body: (_) @body) @function)
    (class_declaration name: (_) @name body: (_) @body) @class
    (comment) @comment
"""
_SCRIPT_IMPORTS = """
    (import_statement source: (string) @import)
    (export_statement source: (string) @import)
    (call_expression function: [(identifier) (import)] @loader
        arguments: (arguments . (string) @import) (#any-of? @loader "require" "import"))
"""

_JAVASCRIPT = Grammar(
    "tree_sitter_javascript",
    f"""{_SCRIPT_DEFINITIONS}
    (field_definition property: (_) @name value: {_SCRIPT_VALUE}) @function
    """,
    _SCRIPT_IMPORTS,
    "(call_expression function: (_) @callee) (new_expression constructor: (_) @callee)",
)

_TYPESCRIPT = Grammar(
    "tree_sitter_typescript",
    f"""{_SCRIPT_DEFINITIONS}
    (public_field_definition name: (_) @name value: {_SCRIPT_VALUE}) @function
    (abstract_class_declaration name: (_) @name body: (_) @body) @class
    (interface_declaration name: (_) @name body: (_) @body) @class
    (enum_declaration name: (_) @name body: (_) @body) @class
    (internal_module name: (_) @name) @scope
    """,
    _SCRIPT_IMPORTS + "(import_require_clause source: (string) @import)",
    _JAVASCRIPT.calls,
    entry="language_typescript",
)

_JAVA = Grammar(
    "tree_sitter_java",
    """
    (method_declaration name: (_) @name body: (_)? @body) @function
    (constructor_declaration name: (_) @name body: (_) @body) @function
    (class_declaration name: (_) @name body: (_) @body) @class
    (interface_declaration name: (_) @name body: (_) @body) @class
    (enum_declaration name: (_) @name body: (_) @body) @class
    (record_declaration name: (_) @name body: (_) @body) @class
    [(line_comment) (block_comment)] @comment
    """,
    "(import_declaration [(scoped_identifier) (identifier)] @import)",
    "(method_invocation name: (_) @callee) (object_creation_expression type: (_) @callee)",
)

_C = Grammar(
    "tree_sitter_c",
    """
    (function_definition declarator: (_) @declarator body: (_) @body) @function
    (struct_specifier name: (_) @name body: (_) @body) @class
    (comment) @comment
    """,
    "(preproc_include path: (_) @import)",
    "(call_expression function: (_) @callee)",
)

_CPP = Grammar(
    "tree_sitter_cpp",
    f"""{_C.definitions}
    (class_specifier name: (_) @name body: (_) @body) @class
    (namespace_definition name: (_) @name) @scope
    (template_parameter_list) @attribute
    """,
    _C.imports,
    _C.calls + "(new_expression type: (_) @callee)",
)

_CSHARP = Grammar(
    "tree_sitter_c_sharp",
    """
    (method_declaration name: (_) @name body: (_)? @body) @function
    (constructor_declaration name: (_) @name body: (_) @body) @function
    (local_function_statement name: (_) @name body: (_) @body) @function
    (class_declaration name: (_) @name body: (_)? @body) @class
    (struct_declaration name: (_) @name body: (_)? @body) @class
    (interface_declaration name: (_) @name body: (_)? @body) @class
    (record_declaration name: (_) @name body: (_)? @body) @class
    (enum_declaration name: (_) @name body: (_)? @body) @class
    [(comment) (documentation_comment)] @comment
    """,
    "(using_directive [(qualified_name) (identifier)] @import .)",
    """
    (invocation_expression function: (_) @callee)
    (object_creation_expression type: (_) @callee)
    """,
)

_GO = Grammar(
    "tree_sitter_go",
    """
    (function_declaration name: (_) @name body: (_)? @body) @function
    (method_declaration receiver: (parameter_list (parameter_declaration type: (_) @receiver))
        name: (_) @name body: (_)? @body) @function
    (type_spec name: (_) @name type: [(struct_type) (interface_type)] @body) @class
    (comment) @comment
    """,
    "(import_spec path: (_) @import)",
    _C.calls,
)

_RUST = Grammar(
    "tree_sitter_rust",
    """
    (function_item name: (_) @name body: (_) @body) @function
    (struct_item name: (_) @name body: (_)? @body) @class
    (enum_item name: (_) @name body: (_) @body) @class
    (trait_item name: (_) @name body: (_) @body) @class
    (impl_item type: (_) @receiver) @scope
    (mod_item name: (_) @name body: (_)) @scope
    [(line_comment) (block_comment)] @comment
    (attribute_item) @attribute
    """,
    """
    (use_declaration argument: [(identifier) @import (scoped_identifier) @import
        (scoped_use_list path: (_) @import) (use_as_clause path: (_) @import)
        (use_wildcard (_) @import)])
    (extern_crate_declaration name: (_) @import)
    (mod_item name: (_) @import !body)
    """,
    _C.calls + "(macro_invocation macro: (_) @callee)",
)

_PHP = Grammar(
    "tree_sitter_php",
    """
    (function_definition name: (_) @name body: (_) @body) @function
    (method_declaration name: (_) @name body: (_)? @body) @function
    (class_declaration name: (_) @name body: (_) @body) @class
    (interface_declaration name: (_) @name body: (_) @body) @class
    (trait_declaration name: (_) @name body: (_) @body) @class
    (enum_declaration name: (_) @name body: (_) @body) @class
    (comment) @comment
    """,
    """
    (namespace_use_declaration [(namespace_use_clause . (_) @import) (namespace_name) @import])
    (require_expression (_) @import) (require_once_expression (_) @import)
    (include_expression (_) @import) (include_once_expression (_) @import)
    """,
    """
    (function_call_expression function: (_) @callee)
    (member_call_expression name: (_) @callee)
    (scoped_call_expression name: (_) @callee)
    (object_creation_expression . (_) @callee)
    """,
    entry="language_php",
)

_RUBY = Grammar(
    "tree_sitter_ruby",
    """
    (method name: (_) @name body: (_)? @body) @function
    (singleton_method name: (_) @name body: (_)? @body) @function
    (class name: (_) @name body: (_)? @body) @class
    (module name: (_) @name body: (_)? @body) @class
    (comment) @comment
    """,
    """
    (call !receiver method: (identifier) @loader arguments: (argument_list . (string) @import)
        (#any-of? @loader "require" "require_relative" "load"))
    """,
    "(call method: (_) @callee)",
)

GRAMMARS = {
    "lua": _LUA,
    "python": _PYTHON,
    "javascript": _JAVASCRIPT,
    "typescript": _TYPESCRIPT,
    "java": _JAVA,
    "c": _C,
    "cpp": _CPP,
    "csharp": _CSHARP,
    "go": _GO,
    "rust": _RUST,
    "php": _PHP,
    "ruby": _RUBY,
}

# One language name covers two grammars: TSX, and C++ in a .h file.
# The other grammar is tried where the text has the sign and the first finds an error.
DIALECTS = {
    "typescript": (rb"</|/>", replace(_TYPESCRIPT, entry="language_tsx")),
    "c": (rb"::|\b(?:class|namespace|template)\b", _CPP),
}
BARE_PHP = replace(_PHP, entry="language_php_only")

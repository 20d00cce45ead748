"""What the reader knows about each language: the role that each kind of syntax node plays."""

import posixpath
from collections.abc import Mapping
from dataclasses import dataclass
from enum import Enum, auto


class Role(Enum):
    NAME = auto()
    """A single word or number. No language lists these, as they are found by their text."""
    STRING = auto()
    MEMBER = auto()
    INDEX = auto()
    SLICE = auto()
    UNARY = auto()
    POINTER = auto()
    """A unary `&` or `*`."""
    CAST = auto()
    """A node that stands for its first child."""
    CHOICE = auto()
    CALL = auto()
    NEW = auto()
    ARGUMENTS = auto()
    LIST = auto()
    TUPLE = auto()
    MAP = auto()
    BRACES = auto()
    """An initializer that may be a list, a map or a struct, depending on a type that is written elsewhere."""
    PAIR = auto()
    INFIX = auto()
    SPREAD = auto()
    DECLARE = auto()
    ASSIGN = auto()
    DELETE = auto()
    GLOBAL = auto()
    RETURN = auto()
    LOOP = auto()
    EACH = auto()
    """A loop, or the head of one, that binds variables to the items of a collection."""
    BLOCK = auto()
    FUNCTION = auto()
    SIGNATURE = auto()
    PARAMETERS = auto()
    CLASS = auto()
    IMPORT = auto()
    MACRO = auto()
    OTHER = auto()


@dataclass(frozen=True, eq=False)
class Language:
    title: str
    grammar: str
    """The module and the function in it that give the tree-sitter grammar."""
    suffixes: str
    roles: Mapping[str, Role]
    wrappers: str
    """The kinds of node that stand for their child if they have only one."""
    shares_folder: bool = False
    """Whether a file can use the names of others in its folder without importing them."""
    needs_self: bool = False
    """Whether a method reaches its class's members only through `self` or `this`."""
    capitals_construct: bool = True
    """Whether a call of a capitalised name makes an object, rather than calling any function."""
    rewrites: tuple[tuple[bytes, bytes], ...] = ()
    """Patterns and their replacements, which turn well-known macros into syntax that the grammar parses."""


def _roles(**kinds: str) -> dict[str, Role]:
    return {kind: Role[role.upper()] for role, names in kinds.items() for kind in names.split()}


PYTHON = Language(
    "Python",
    "tree_sitter_python.language",
    ".py",
    _roles(
        string="string",
        member="attribute",
        index="subscript",
        choice="conditional_expression boolean_operator",
        call="call",
        arguments="argument_list",
        list="list set",
        tuple="tuple expression_list pattern_list tuple_pattern",
        map="dictionary",
        pair="pair keyword_argument",
        spread="list_splat dictionary_splat",
        assign="assignment augmented_assignment named_expression as_pattern",
        delete="delete_statement",
        GLOBAL="global_statement nonlocal_statement",
        RETURN="return_statement",
        loop="while_statement list_comprehension set_comprehension dictionary_comprehension"
        " generator_expression",
        each="for_statement for_in_clause",
        function="function_definition lambda",
        parameters="parameters lambda_parameters",
        CLASS="class_definition",
        IMPORT="import_statement import_from_statement",
    ),
    "parenthesized_expression as_pattern_target",
    needs_self=True,
)
GO = Language(
    "Go",
    "tree_sitter_go.language",
    ".go",
    _roles(
        string="interpreted_string_literal raw_string_literal rune_literal",
        member="selector_expression qualified_type",
        index="index_expression",
        slice="slice_expression",
        unary="unary_expression",
        cast="composite_literal type_conversion_expression",
        call="call_expression",
        arguments="argument_list",
        tuple="expression_list",
        braces="literal_value",
        pair="keyed_element",
        spread="variadic_argument",
        declare="var_spec const_spec short_var_declaration field_declaration",
        assign="assignment_statement inc_statement dec_statement",
        RETURN="return_statement",
        loop="for_statement",
        each="range_clause",
        block="block if_statement expression_case type_case default_case communication_case",
        function="function_declaration method_declaration func_literal",
        signature="method_elem",
        parameters="parameter_list",
        CLASS="struct_type",
        IMPORT="import_spec",
    ),
    "parenthesized_expression expression_list literal_element",
    shares_folder=True,
    capitals_construct=False,
)
JAVA = Language(
    "Java",
    "tree_sitter_java.language",
    ".java",
    _roles(
        string="string_literal character_literal",
        member="field_access method_reference scoped_type_identifier",
        index="array_access",
        cast="cast_expression array_creation_expression class_literal generic_type",
        choice="ternary_expression switch_expression",
        call="method_invocation",
        new="object_creation_expression",
        arguments="argument_list",
        braces="array_initializer",
        declare="variable_declarator",
        assign="assignment_expression update_expression",
        RETURN="return_statement",
        loop="for_statement while_statement do_statement",
        each="enhanced_for_statement",
        block="block",
        function="method_declaration constructor_declaration lambda_expression",
        signature="enum_constant",
        parameters="formal_parameters inferred_parameters",
        CLASS="class_declaration interface_declaration enum_declaration record_declaration",
        IMPORT="import_declaration",
    ),
    "parenthesized_expression",
    shares_folder=True,
)
KOTLIN = Language(
    "Kotlin",
    "tree_sitter_kotlin.language",
    ".kt .kts",
    _roles(
        string="string_literal multiline_string_literal character_literal",
        member="navigation_expression callable_reference",
        index="index_expression",
        unary="unary_expression",
        cast="as_expression",
        choice="if_expression when_expression",
        call="call_expression",
        arguments="value_arguments",
        tuple="multi_variable_declaration",
        pair="value_argument",
        infix="infix_expression",
        spread="spread_expression",
        declare="property_declaration",
        assign="assignment",
        RETURN="return_expression",
        loop="while_statement do_while_statement",
        each="for_statement",
        block="block",
        function="function_declaration secondary_constructor lambda_literal anonymous_function",
        signature="enum_entry",
        parameters="function_value_parameters lambda_parameters class_parameters",
        CLASS="class_declaration object_declaration",
        IMPORT="import",
    ),
    "parenthesized_expression value_argument variable_declaration property_delegate annotated_lambda"
    " function_body primary_constructor",
    shares_folder=True,
)
_JAVASCRIPT_ROLES = _roles(
    string="string template_string",
    member="member_expression",
    index="subscript_expression",
    unary="unary_expression",
    cast="as_expression satisfies_expression non_null_expression type_assertion",
    choice="ternary_expression",
    call="call_expression",
    new="new_expression",
    arguments="arguments",
    list="array",
    map="object",
    pair="pair",
    spread="spread_element",
    declare="variable_declarator field_definition public_field_definition enum_assignment",
    assign="assignment_expression augmented_assignment_expression update_expression",
    RETURN="return_statement",
    loop="for_statement while_statement do_statement",
    each="for_in_statement",
    block="statement_block",
    function="function_declaration function_expression arrow_function method_definition",
    signature="method_signature function_signature abstract_method_signature",
    parameters="formal_parameters",
    CLASS="class_declaration abstract_class_declaration class enum_declaration",
    IMPORT="import_statement",
)
JAVASCRIPT, TYPESCRIPT, TSX = (
    Language(*facts, _JAVASCRIPT_ROLES, "parenthesized_expression computed_property_name", needs_self=True)
    for facts in (
        ("JavaScript", "tree_sitter_javascript.language", ".js .mjs .cjs .jsx"),
        ("TypeScript", "tree_sitter_typescript.language_typescript", ".ts .mts .cts"),
        ("TypeScript", "tree_sitter_typescript.language_tsx", ".tsx"),
    )
)
RUST = Language(
    "Rust",
    "tree_sitter_rust.language",
    ".rs",
    _roles(
        string="string_literal raw_string_literal char_literal",
        member="field_expression scoped_identifier scoped_type_identifier",
        index="index_expression",
        unary="unary_expression reference_expression",
        cast="type_cast_expression generic_function generic_type try_expression",
        choice="if_expression match_expression",
        call="call_expression",
        new="struct_expression",
        arguments="arguments field_initializer_list",
        list="array_expression",
        tuple="tuple_expression tuple_pattern",
        pair="field_initializer",
        spread="base_field_initializer",
        declare="static_item const_item let_declaration",
        assign="assignment_expression compound_assignment_expr",
        RETURN="return_expression",
        loop="while_expression loop_expression",
        each="for_expression",
        block="block",
        function="function_item closure_expression",
        signature="function_signature_item enum_variant struct_item",
        parameters="parameters closure_parameters",
        CLASS="impl_item mod_item",
        IMPORT="use_declaration",
        macro="token_tree",
    ),
    "parenthesized_expression block",
    rewrites=((rb"\bvec!\[", b"["), (rb"\blazy_static!", b"extern"), (rb"\bstatic ref\b", b"static")),
)
_C_ROLES = _roles(
    string="string_literal raw_string_literal char_literal",
    member="field_expression qualified_identifier",
    index="subscript_expression",
    unary="pointer_expression",
    cast="cast_expression compound_literal_expression array_declarator pointer_declarator"
    " reference_declarator template_function template_method template_type dependent_name",
    choice="conditional_expression",
    call="call_expression",
    new="new_expression",
    arguments="argument_list",
    braces="initializer_list",
    pair="initializer_pair",
    declare="init_declarator field_declaration",
    assign="assignment_expression update_expression",
    RETURN="return_statement",
    loop="for_statement while_statement do_statement",
    each="for_range_loop",
    block="compound_statement",
    function="function_definition lambda_expression",
    signature="function_declarator abstract_function_declarator preproc_function_def",
    parameters="parameter_list",
    CLASS="class_specifier struct_specifier namespace_definition",
    IMPORT="preproc_include",
    macro="preproc_arg",
)
C, CPP = (
    Language(*facts, _C_ROLES, "parenthesized_expression subscript_designator field_designator")
    for facts in (
        ("C", "tree_sitter_c.language", ".c"),
        ("C++", "tree_sitter_cpp.language", ".cpp .cc .cxx .h .hpp .hh .hxx"),
    )
)
CSHARP = Language(
    "C#",
    "tree_sitter_c_sharp.language",
    ".cs",
    _roles(
        string="string_literal verbatim_string_literal raw_string_literal character_literal",
        member="member_access_expression qualified_name",
        index="element_access_expression",
        unary="postfix_unary_expression",
        cast="cast_expression generic_name array_creation_expression implicit_array_creation_expression",
        choice="conditional_expression switch_expression",
        call="invocation_expression",
        new="object_creation_expression implicit_object_creation_expression",
        arguments="argument_list",
        list="collection_expression",
        tuple="tuple_expression",
        braces="initializer_expression",
        pair="argument",
        spread="spread_element",
        declare="variable_declarator property_declaration",
        assign="assignment_expression",
        RETURN="return_statement",
        loop="for_statement while_statement do_statement",
        each="foreach_statement",
        block="block",
        function="method_declaration constructor_declaration local_function_statement lambda_expression",
        parameters="parameter_list",
        CLASS="class_declaration struct_declaration record_declaration",
        IMPORT="using_directive",
    ),
    "parenthesized_expression argument element_binding_expression member_binding_expression"
    " collection_element expression_element arrow_expression_clause",
    shares_folder=True,
    capitals_construct=False,
    rewrites=((rb"\btypeof\(", b"nameof("),),
)
LANGUAGES = (GO, PYTHON, JAVA, KOTLIN, TYPESCRIPT, TSX, JAVASCRIPT, RUST, C, CPP, CSHARP)
_BY_SUFFIX = {suffix: language for language in LANGUAGES for suffix in language.suffixes.split()}


def language_of(path: str) -> Language | None:
    return _BY_SUFFIX.get(posixpath.splitext(path)[1].lower())

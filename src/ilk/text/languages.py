"""Programming languages: their file names, and how they write comments and strings."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Language:
    name: str
    # Space-separated suffixes (with the dot) and whole file names, in lower case.
    files: str
    line_comments: tuple[str, ...] = ()
    block_comment: tuple[str, str] = ("", "")
    # Quotes whose strings end with the line, and those whose strings may span lines.
    quotes: str = "\"'"
    long_quotes: str = ""
    triple_quotes: bool = False
    long_brackets: bool = False
    regex_literals: bool = False
    # Apostrophes also stand alone (lifetimes, primes), so only 'x' and '\n' are strings.
    lone_apostrophes: bool = False


_SLASHES = ("//",)
_HASH = ("#",)
_STARS = ("/*", "*/")
_MARKUP = ("<!--", "-->")

LANGUAGES = (
    Language("", ""),
    Language("python", ".py .pyi .pyw .pyx .pxd .ipynb", _HASH, triple_quotes=True),
    Language("lua", ".lua .luau .rockspec", ("--",), long_brackets=True),
    Language(
        "javascript", ".js .mjs .cjs .jsx", _SLASHES, _STARS, long_quotes="`", regex_literals=True
    ),
    Language(
        "typescript", ".ts .mts .cts .tsx", _SLASHES, _STARS, long_quotes="`", regex_literals=True
    ),
    Language("java", ".java", _SLASHES, _STARS, triple_quotes=True),
    Language("c", ".c .h", _SLASHES, _STARS),
    Language("cpp", ".cc .cpp .cxx .hh .hpp .hxx .cu .ino", _SLASHES, _STARS),
    Language("csharp", ".cs", _SLASHES, _STARS, triple_quotes=True),
    Language("go", ".go", _SLASHES, _STARS, long_quotes="`"),
    Language("rust", ".rs", _SLASHES, _STARS, "'", '"', lone_apostrophes=True),
    Language("php", ".php .phtml", ("//", "#"), _STARS),
    Language("ruby", ".rb .rake .gemspec rakefile gemfile", _HASH, ("\n=begin", "\n=end")),
    Language("kotlin", ".kt .kts", _SLASHES, _STARS, triple_quotes=True),
    Language("scala", ".scala .sbt", _SLASHES, _STARS, triple_quotes=True, lone_apostrophes=True),
    Language("groovy", ".groovy .gradle jenkinsfile", _SLASHES, _STARS, triple_quotes=True),
    Language("swift", ".swift", _SLASHES, _STARS, '"', triple_quotes=True),
    Language("dart", ".dart", _SLASHES, _STARS, triple_quotes=True),
    Language("objective-c", ".m .mm", _SLASHES, _STARS),
    Language("zig", ".zig", _SLASHES),
    Language("solidity", ".sol", _SLASHES, _STARS),
    Language("protobuf", ".proto", _SLASHES, _STARS),
    Language("vue", ".vue .svelte", _SLASHES, _STARS, long_quotes="`"),
    Language("css", ".css", (), _STARS),
    Language("scss", ".scss .sass .less", _SLASHES, _STARS),
    Language("shell", ".sh .bash .zsh .ksh .fish", _HASH),
    Language("powershell", ".ps1 .psm1", _HASH, ("<#", "#>")),
    Language("batch", ".bat .cmd", ("::",), quotes='"'),
    Language("perl", ".pl .pm", _HASH),
    Language("r", ".r", _HASH),
    Language("julia", ".jl", _HASH, ("#=", "=#"), triple_quotes=True, lone_apostrophes=True),
    Language("elixir", ".ex .exs", _HASH, triple_quotes=True),
    Language("erlang", ".erl .hrl", ("%",)),
    Language("haskell", ".hs .elm", ("--",), ("{-", "-}"), lone_apostrophes=True),
    Language("ocaml", ".ml .mli", (), ("(*", "*)"), lone_apostrophes=True),
    Language("fsharp", ".fs .fsx", _SLASHES, ("(*", "*)"), lone_apostrophes=True),
    Language("lisp", ".lisp .el .clj .cljs .scm .rkt", (";",), quotes="", long_quotes='"'),
    Language("fortran", ".f .f90 .f95", ("!",)),
    Language("visual-basic", ".vb .vbs .bas", ("'",), quotes='"'),
    Language("pascal", ".pas", _SLASHES, ("{", "}"), "'"),
    Language("tcl", ".tcl", _HASH, quotes='"'),
    Language("assembly", ".s .asm", (";", "//"), _STARS),
    Language("sql", ".sql", ("--",), _STARS),
    Language("tex", ".tex .sty", ("%",), quotes=""),
    Language("terraform", ".tf .hcl", ("#", "//"), _STARS, '"'),
    Language("make", ".mk makefile gnumakefile", _HASH),
    Language("cmake", ".cmake cmakelists.txt", _HASH, quotes='"'),
    Language("dockerfile", ".dockerfile dockerfile containerfile", _HASH),
    Language("yaml", ".yaml .yml", _HASH),
    Language("toml", ".toml", _HASH, triple_quotes=True),
    Language("ini", ".ini .cfg .conf .properties", ("#", ";"), quotes='"'),
    Language("json", ".json .jsonc .json5", _SLASHES, _STARS, '"'),
    Language("xml", ".xml .xsd .xsl .xslt .csproj .plist", (), _MARKUP, '"'),
)

# A language's row in tables. Row 0 is for any other: strings, and no comments.
LANGUAGE_NUMBERS = {language.name: number for number, language in enumerate(LANGUAGES)}

_BY_FILE = {file: language.name for language in LANGUAGES for file in language.files.split()}
_ALIASES = {"c++": "cpp", "c#": "csharp", "f#": "fsharp", "golang": "go", "scribunto": "lua"}


def language_of_file(name: str) -> str:
    """The language that a file name (without folders) implies, or "" if none."""
    name = name.lower()
    return _BY_FILE.get(name) or _BY_FILE.get(name[name.rfind(".") :], "")


def canonical_language(name: str) -> str:
    """One spelling for `C++`, `cpp` and the like. An unknown name is only lower-cased."""
    name = name.strip().lower()
    if name in LANGUAGE_NUMBERS:
        return name
    return _ALIASES.get(name) or _BY_FILE.get(f".{name}", name)

//! Apple's macros, and the commonest C++ in Objective-C++.

use rutter_syntax::Rule;

pub(crate) const RULES: &[Rule] = &[
    // `typedef NS_ENUM(Type, Name)` becomes `enum Name`.
    (r"\b(typedef\s+\w+_(?:ENUM|OPTIONS)\s*\([^(),]*,)\s*\w+\s*(\))", &["enum ", " "]),
    (r"^((?:using \w+ = )?\w+_ENUM\(\w+\))\s*\{", &["enum "]),
    // A macro before a body defines a method: the one whose selector it is given, or else its first name.
    (
        r"^([A-Z][A-Z0-9]*_[A-Z0-9_]+\((?:[^(),]*,)*)\s*\w+\s*:(?:[^()]|\((?:[^()]|\((?:[^()]|\([^()]*\))*\))*\))*(\))\s*\{",
        &["-(id) ", " "],
    ),
    (
        r"^([A-Z][A-Z0-9]*_[A-Z0-9_]+\((?:[\w\s]*\*\s*,)?)\s*\w+((?:,(?:[^()]|\((?:[^()]|\((?:[^()]|\([^()]*\))*\))*\))*)?\))\s*\{",
        &["-(id) ", " "],
    ),
    // A macro that stands at the margin for a whole declaration, such as `NS_ASSUME_NONNULL_BEGIN`.
    (r"^([A-Z][A-Z0-9]*_[A-Z0-9_]+(?:\((?:[^()]|\((?:[^()]|\([^()]*\))*\))*\))?(?:;|[ \t]*$))", &[" "]),
    // A macro that stands for a statement, such as `NS_DURING`, and one that is given a selector.
    (r"[;}]\s*\n[ \t]+([A-Z][A-Z0-9]*_[A-Z0-9_]+(?: ?\((?:[^()]|\((?:[^()]|\([^()]*\))*\))*\))?)[ \t]*$", &[" "]),
    (
        r"\{\s*\n[ \t]+([A-Z][A-Z0-9]*_[A-Z0-9_]+(?: ?\((?:[^()]|\((?:[^()]|\([^()]*\))*\))*\))?)[ \t]*\r?\n\s*[\w{\[]",
        &[" "],
    ),
    (r"\b[A-Z_]{3,}\(((?:\w+:)+)\)", &["_"]),
    // Blanks after an import.
    (r#"^#import [<"][^>"\n]*[>"]([ \t]+)$"#, &["\n"]),
    // A macro before a declaration, such as `FOUNDATION_EXPORT`.
    (
        r"^[ \t]*(?:(?:static|extern|inline|const|class) +)*((?:[A-Z][A-Z0-9]*_[A-Z0-9_]+|__attribute__|__deprecated\w*)(?:\((?:[^()]|\((?:[^()]|\([^()]*\))*\))*\))?)\s+(?:@|\w+[\s*<]+\w|\w+ :)",
        &[" "],
    ),
    // An attribute after one, such as `NS_RETURNS_RETAINED` or `API_AVAILABLE(ios(13))`.
    (
        r"(?:\)|[)*] ?\w+)\s+((?:(?:NS|CF|API|OBJC|UI)_[A-Z_]+|__attribute__|(?i:\w*_(?:deprecated|unavailable))\w*)(?:\((?:[^()]|\((?:[^()]|\([^()]*\))*\))*\))?)\s*[;{]",
        &[" "],
    ),
    // C++ that declares nothing which a call can go to.
    (
        r"^[ \t]*(using\s[^;{}]*;|namespace \w+ =[^;]*;|template\s*<[^;{}()]*>[ \t]*$|(?:public|private|protected):)",
        &[" "],
    ),
    (r"\b(constexpr|noexcept|typename|explicit|virtual|mutable)\b", &[" "]),
    (r"^[ \t]*((?:inline )?namespace\b[\w\s:]*)\{", &["extern\"\" "]),
    // A constructor outside its class is given that class as its result. Any other qualified name becomes one word.
    (r"^\w+(::~?)\w+\(", &[" "]),
    (r"\w((?:<[\w\s*,:]*>)?::)[\w~]", &["_"]),
    // Template arguments go, and a reference becomes a pointer.
    (r"\w(<(?:[\w\s*,]|&[\s,>]|\([^()<>]*\))*&?>)", &[" "]),
    (r"\w *(&&?)[\w)>,\[]", &["*"]),
    (r"\w(&) \w", &["*"]),
    (r"\b(a)uto\b", &["_"]),
    (r"\b_uto[ *]*(\[[\w\s,]*\])", &["_"]),
    (r"(?:[=(,;{}]|\breturn)\s*(new|delete|throw) [\w(]", &[" "]),
    // A class is read as a function whose result is `class`, and its members as that function's statements.
    (r"^[ \t]*class +\w+(\s+final\b[^;{}]*|\s*:[^;{}]*)\{", &[" "]),
    (r"\benum( class) \w+", &[" "]),
    (r"\)((?:\s+(?:const|override|final))+(?: = 0)?| = (?:default|delete))\s*[;{]", &[" "]),
    (r"^[ \t]*( ~|  )[A-Z]\w*\((?:\)\s*\{|(?:const )?\w+ +\*?\w+[,)])", &["_ "]),
    (r"\)\s*(:\s*\w+ *[({][^;]*?[)}])\s*\{(?:\s*\}|\s*$)", &[" "]),
    // A default argument, and `Type value("argument");`
    (r"[(,]\s*(?:const )?\w+ +\*?\w+ (= [\w.-]+)\s*[,)]", &[" "]),
    (r#"^[ \t]+(?:[A-Z]|\w+__)\w* +(\w+)\((?:["_]|self\b|[a-z]+[A-Z]|[a-z]+_\b)"#, &[" "]),
    (r"^[ \t]*(try)\s*\{", &[" "]),
    (r"\}\s*(catch \([^()]*\))", &[" "]),
    // A range loop, and a lambda, which becomes a block.
    (r"\bfor \(([\w\s*]+) (:)\s", &["; ", ";"]),
    (r"[=(,:]\s*(\[[\w\s,&*=.]*\])\s*[({]", &["^ "]),
    (r"\)\s*(-> [\w\s*]+)\{", &[" "]),
    // Braces that make a value become parentheses.
    (r"[{,]\s*(\.)\w+ =", &[" "]),
    (r"(,)\s*\}\s*[;),}]", &[" "]),
    (r"(?:[=(,?]|\breturn|\w:)\s*(\{\})", &["0"]),
    (r"\w(\{[^{}();]*\});", &[" "]),
    (r"^[ \t]*(?:static |const )*\w+ +\w+(\{)[^{};]*(\});", &["=", " "]),
    (r"(?:(?:[=(,?]|\breturn)\s*|\w)(\{)[^{};]*(\})", &["(", ")"]),
];

//! Java that its grammar does not know.

use crate::Rule;

pub(super) const RULES: &[Rule] = &[
    // `case Shape.Circle(var radius)`, where a record's name must be one word.
    (r"\b(?:case|instanceof)\s+\w+(\.)[\w.]+\(", &["_"]),
    (r"[(,]\s*[A-Z]\w*(\.)[A-Z][\w.]*\(\s*(?:var|[A-Z]\w*|int|long|double|boolean) \w+\s*[,)]", &["_"]),
    // `case Circle _, Square _` and `case final Circle c`
    (r"\bcase\s+([\w.]+\s+_\s*,|final\b)", &[" "]),
    (r"^(import\s+module\s+[\w.]+;)", &[" "]),
    // A constructor that has statements before it calls another.
    (r"[;}]\s*(?:(s)uper|(t)his)\(", &["_", "_"]),
    // `String @Nullable ... names`
    (r"(@\w+)\s*\.\.\.", &[" "]),
];

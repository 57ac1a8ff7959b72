//! What Java and Kotlin import by themselves, and what annotation processors and other generators write.

use rutter_model::{DefFlags, Expr, Kind, LanguageId, Name, Role, ScopeKind};

use super::{Lexicon, Use, annotations, decorators, has_word, is_declared};
use crate::absence::{Sought, Supplier};
use crate::engine::Engine;
use crate::paths;
use crate::ty::{Place, Ty};

pub(super) struct Java;
pub(super) struct Kotlin;

const JAVA_LANG: &str = "AbstractMethodError Appendable ArithmeticException ArrayIndexOutOfBoundsException \
    ArrayStoreException AssertionError AutoCloseable Boolean BootstrapMethodError Byte CharSequence Character Class \
    ClassCastException ClassCircularityError ClassFormatError ClassLoader ClassNotFoundException ClassValue \
    CloneNotSupportedException Cloneable Comparable Compiler Deprecated Double Enum EnumConstantNotPresentException \
    Error Exception ExceptionInInitializerError Float FunctionalInterface IO IllegalAccessError IllegalAccessException \
    IllegalArgumentException IllegalCallerException IllegalMonitorStateException IllegalStateException \
    IllegalThreadStateException IncompatibleClassChangeError IndexOutOfBoundsException InheritableThreadLocal \
    InstantiationError InstantiationException Integer InternalError InterruptedException Iterable \
    LayerInstantiationException LinkageError Long MatchException Math Module ModuleLayer NegativeArraySizeException \
    NoClassDefFoundError NoSuchFieldError NoSuchFieldException NoSuchMethodError NoSuchMethodException \
    NullPointerException Number NumberFormatException Object OutOfMemoryError Override Package Process ProcessBuilder \
    ProcessHandle Readable Record ReflectiveOperationException Runnable Runtime RuntimeException RuntimePermission \
    SafeVarargs ScopedValue SecurityException SecurityManager Short StableValue StackOverflowError StackTraceElement \
    StackWalker StrictMath String StringBuffer StringBuilder StringIndexOutOfBoundsException SuppressWarnings System \
    Thread ThreadDeath ThreadGroup ThreadLocal Throwable TypeNotPresentException UnknownError UnsatisfiedLinkError \
    UnsupportedClassVersionError UnsupportedOperationException VerifyError VirtualMachineError Void \
    WrongThreadException var";
/// Of every object, enum or array.
const OF_EVERY_OBJECT: &str = "clone equals finalize getClass hashCode notify notifyAll toString wait class this super \
    new length name ordinal values valueOf compareTo getDeclaringClass";
const OF_THROWABLE: &str = "addSuppressed fillInStackTrace getCause getLocalizedMessage getMessage getStackTrace \
    getSuppressed initCause printStackTrace setStackTrace cause message localizedMessage stackTrace stackTraceToString \
    suppressed suppressedExceptions";
const TOP_PACKAGES: &str = "java javax jakarta jdk sun com org net io android androidx kotlin kotlinx scala groovy";
/// The names of Kotlin's default imports that a project is likely to define as well.
const KOTLIN_NAMES: &str = "Annotation Array ArrayDeque ArrayList Collection Comparator Function Grouping HashMap \
    HashSet IndexedValue Iterator Lazy List Map MatchGroup MatchResult Nothing Pair Regex Repeatable Result Retention \
    Sequence Set Strictfp Suppress Synchronized Target Throws Transient Triple Unit Volatile apply also assert check \
    checkNotNull compareBy error field it lazy let maxOf minOf print println readLine readln repeat require \
    requireNotNull run runCatching sequence synchronized with TODO";
const KOTLIN_MEMBERS: &str = "also apply let run runCatching takeIf takeUnless to use copy entries javaClass java \
    Companion INSTANCE serializer invoke rangeTo rangeUntil coerceIn coerceAtLeast coerceAtMost isInitialized \
    declaringJavaClass";
/// The annotations by which Lombok and its like add members.
const GENERATORS: &str = "Data Value Getter Setter Builder SuperBuilder With Accessors Delegate FieldNameConstants \
    AllArgsConstructor RequiredArgsConstructor NoArgsConstructor StandardException UtilityClass ExtensionMethod Log \
    Slf4j XSlf4j Log4j Log4j2 CommonsLog Flogger JBossLog CustomLog Parcelize optics";

impl Lexicon for Java {
    fn name<'a>(&self, engine: &mut Engine<'a>, site: Use<'a>) -> Supplier {
        if site.is_in(JAVA_LANG) || site.is_call() && site.is_in(OF_EVERY_OBJECT) || is_package(site) {
            return Supplier::Language;
        }
        match site {
            _ if site.is_like_a_type() || site.name == "R" => in_package(engine, site),
            _ if site.is_call() => Supplier::Nothing,
            // A constant in a `case`.
            _ if site.is_capitalised() => Supplier::Likely,
            _ => Supplier::Rare,
        }
    }

    fn member<'a>(&self, _engine: &mut Engine<'a>, site: Use<'a>, _owner: Ty<'a>) -> Supplier {
        Supplier::Language.when(site.is_in(OF_EVERY_OBJECT) || site.name == "Companion" || site.name == "DefaultImpls")
    }

    fn own_type<'a>(&self, _engine: &mut Engine<'a>, site: Use<'a>, ty: Place<'a>) -> Supplier {
        // Between the two languages, the compiler adds members that neither's text shows.
        let is_across = ty.file.language_id() != site.from.file.language_id();
        let is_generated = ty.chain().any(|around| decorators(around).any(|name| has_word(GENERATORS, name)))
            || annotations(ty.file).any(|name| has_word("Getter Setter With Delegate Builder", name));
        Supplier::Likely.when(is_across || is_generated || ty.symbol().is_none() && site.reference.role() != Role::Call)
    }

    fn library_type(&self, site: Use<'_>, ty: &str) -> Supplier {
        match ty {
            "Serializable" | "Cloneable" | "Comparable" | "Enum" | "Record" | "Object" => Supplier::Nothing,
            "AutoCloseable" | "Closeable" | "Runnable" => Supplier::Language.when(site.is_in("close run")),
            "Exception" | "RuntimeException" | "Throwable" | "Error" => {
                Supplier::Language.when(site.is_in(OF_THROWABLE))
            }
            _ => Supplier::Likely,
        }
    }

    fn namespace<'a>(&self, engine: &mut Engine<'a>, site: Use<'a>, path: &'a str) -> Option<Supplier> {
        let file = site.from.file;
        let is_own =
            is_declared(engine, file, path) && !["java", "android", "kotlin"].iter().any(|it| path.starts_with(it));
        let is_package = !site.is_capitalised() && file.language_id() == LanguageId::Java;
        if is_own && !is_package {
            return Some(in_package(engine, site));
        }
        // A package that the project lacks, beside those that it has.
        let own = file.scopes().iter().find(|scope| scope.kind() == ScopeKind::Namespace)?;
        let shared = file.str(own.path).split('.').zip(path.split('.')).take_while(|(a, b)| a == b).count();
        (shared >= 2 && !is_package).then_some(Supplier::Likely)
    }

    fn wildcard<'a>(&self, engine: &mut Engine<'a>, site: Use<'a>, source: Ty<'a>) -> Supplier {
        match source {
            Ty::Namespace(_) if !site.is_capitalised() => Supplier::Nothing,
            Ty::Namespace(path) => Supplier::Likely.when(!is_declared(engine, site.from.file, path)),
            _ => Supplier::Likely.when(!site.is_like_a_type()).max(Supplier::Standard),
        }
    }

    fn member_stem(&self, path: &str, name: &str) -> Option<String> {
        paths::join(paths::folder(path), name)
            .filter(|_| path.ends_with(".java") && name.starts_with(char::is_uppercase))
    }

    /// An enum's constant needs no qualifier in a `case`.
    fn guards(&self, name: &str, sought: &Sought) -> Vec<String> {
        let forms = [format!("case {name}"), format!(", {name}:"), format!(", {name} ->")];
        if matches!(sought, Sought::Name { .. }) { forms.into() } else { Vec::new() }
    }

    fn checks_members(&self, _site: Use<'_>) -> bool {
        true
    }

    fn holds_to_header<'a>(&self, engine: &mut Engine<'a>, site: Use<'a>, callee: Ty<'a>, function: Place<'a>) -> bool {
        let class = function.chain().find(|around| around.kind() == ScopeKind::Type);
        let is_whole = class.is_none_or(|class| self.own_type(engine, site, class) == Supplier::Nothing);
        let is_inherited = matches!(callee, Ty::Function(_))
            && (engine.may_inherit_overloads(function)
                || site.is_in(OF_EVERY_OBJECT)
                || engine.has_open_receiver(site.reference));
        // A record has a constructor for its components beside those that are written.
        is_whole && !is_inherited && !is_compact(function)
    }
}

impl Lexicon for Kotlin {
    fn name<'a>(&self, _engine: &mut Engine<'a>, site: Use<'a>) -> Supplier {
        let is_standard = site.is_in(JAVA_LANG) || site.is_in(KOTLIN_NAMES) || site.is_in(OF_EVERY_OBJECT);
        if is_standard || site.is_in(KOTLIN_MEMBERS) || is_package(site) || site.name.contains('@') {
            return Supplier::Language;
        }
        // A script's names are given by the tool that runs it.
        let is_script = site.from.file.path().ends_with(".kts");
        Supplier::Standard.max(Supplier::Likely.when(is_script || is_generated(site.name)))
    }

    fn member<'a>(&self, engine: &mut Engine<'a>, site: Use<'a>, _owner: Ty<'a>) -> Supplier {
        let file = site.from.file;
        let is_imported = !file.bindings_of(Name::new(site.name)).is_empty();
        let is_standard =
            site.is_in(OF_EVERY_OBJECT) || site.is_in(KOTLIN_MEMBERS) || site.name.starts_with("component");
        if is_imported || is_standard {
            return Supplier::Language;
        }
        // An extension may come from a wildcard, or be a member of any receiver around the call.
        let has_wildcard =
            engine.wildcard_sources(file).into_iter().any(|it| self.wildcard(engine, site, it) != Supplier::Nothing);
        let has_receiver = site.from.chain().any(|place| {
            let receiver = match place.kind() {
                ScopeKind::Type => Some(Ty::Instance(place, &[])),
                _ => engine.implicit_receiver(place),
            };
            receiver.is_some_and(|ty| engine.lineage(ty).iter().any(|it| it.is_library() || *it == Ty::Unknown))
        });
        Supplier::Likely.when(has_wildcard || has_receiver || file.path().ends_with(".kts"))
    }

    fn own_type<'a>(&self, engine: &mut Engine<'a>, site: Use<'a>, ty: Place<'a>) -> Supplier {
        Java.own_type(engine, site, ty)
    }

    fn library_type(&self, site: Use<'_>, ty: &str) -> Supplier {
        Java.library_type(site, ty)
    }

    fn namespace<'a>(&self, engine: &mut Engine<'a>, site: Use<'a>, path: &'a str) -> Option<Supplier> {
        // A generator writes functions too, as protobuf's does.
        Java.namespace(engine, site, path).map(|it| it.max(Supplier::Rare.when(!site.is_capitalised())))
    }

    fn wildcard<'a>(&self, engine: &mut Engine<'a>, site: Use<'a>, source: Ty<'a>) -> Supplier {
        Supplier::Likely.when(!matches!(source, Ty::Namespace(path) if is_declared(engine, site.from.file, path)))
    }

    fn holds_to_header<'a>(&self, engine: &mut Engine<'a>, site: Use<'a>, callee: Ty<'a>, function: Place<'a>) -> bool {
        // A function of that name may stand beside a class, an extension beside a method, or a library's beside either.
        let rows = site.from.file.bindings_of(Name::new(site.name));
        let is_member = matches!(site.from.file.expr(site.reference.expr), Expr::Call { callee, .. }
            if matches!(site.from.file.expr(callee), Expr::Member { .. }));
        let is_alone = rows.len() <= usize::from(!is_member || function.file == site.from.file)
            && self.member(engine, Use { name: "", ..site }, callee) == Supplier::Nothing
            && !engine.has_builtin(site.name);
        is_alone
            && !function.has(DefFlags::OVERRIDE | DefFlags::EXTENSION)
            && Java.holds_to_header(engine, site, callee, function)
    }
}

fn is_package(site: Use<'_>) -> bool {
    let leads_to_type =
        || site.members().any(|name| name.starts_with(char::is_uppercase) && name.contains(char::is_lowercase));
    !site.is_call() && (site.is_in(TOP_PACKAGES) || !site.is_capitalised() && leads_to_type())
}

/// For a type that a package of the project's lacks. A build may generate it, or a library share the package.
fn in_package(engine: &mut Engine<'_>, site: Use<'_>) -> Supplier {
    if is_generated(site.name) {
        return Supplier::Likely;
    }
    let builds = ["pom.xml", "build.gradle", "build.gradle.kts", "BUILD", "BUILD.bazel", "build.xml"];
    let mut paths =
        paths::folders(site.from.file.path()).flat_map(|folder| builds.map(|name| paths::join(folder, name)));
    Supplier::Rare.when(paths.any(|path| path.is_some_and(|path| engine.file(&path).is_some())))
}

/// Whether it is named as the types are that common generators write.
fn is_generated(name: &str) -> bool {
    let is_query_type = name.strip_prefix('Q').is_some_and(|rest| rest.starts_with(char::is_uppercase));
    has_word("R BR BuildConfig Manifest Res", name)
        || is_query_type
        || name.contains('_') && name.contains(char::is_lowercase)
        || ["Dagger", "Immutable"].iter().any(|start| name.starts_with(start))
        || ["Binding", "Builder", "Grpc", "Proto", "Protos", "Impl", "Directions", "Args", "Kt"]
            .iter()
            .any(|end| name.ends_with(end))
}

/// `Point { … }`, which takes the record's components without listing them.
fn is_compact(function: Place<'_>) -> bool {
    let def = function.symbol().and_then(|symbol| symbol.row());
    def.is_some_and(|def| def.kind() == Kind::Constructor && !function.file.str(def.signature).contains('('))
}

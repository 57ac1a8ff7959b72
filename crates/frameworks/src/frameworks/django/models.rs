//! Models: the types of their fields, both ends of their relations, and their tables.

use std::rc::Rc;

use rustc_hash::FxHashMap;
use rutter_model::{DefId, ExprId, Kind, Role, Scope, ScopeId, ScopeKind};
use rutter_resolve::Symbol;

use super::{managers, settings, signals};
use crate::announce::{Address, Announcement, Announcements};
use crate::frameworks::python::{
    self, Class, flag, keyword, owner_of, scope_of, site_of, string_attribute, string_keyword,
};
use crate::reader::{Reader, Site, Term};
use crate::shared_names::Shared;
use crate::tables::{Source, Step};
use crate::writer::{Definition, Writer};

const BASES: &[&str] = &["django.*.models.Model", "django.db.models.base.Model", "django.contrib.auth.*User"];
const FIELDS: &[&str] = &["django.db.models.*", "django.contrib.postgres.fields.*", "django.contrib.gis.db.models.*"];
pub(super) const USER: &str = "django.contrib.auth.models.User";

/// The fields whose values are of a type that the stubs know.
const TEXTS: &[&str] = &["CharField", "TextField", "SlugField", "EmailField", "URLField"];
const VALUES: &[&str] =
    &["DateField", "DateTimeField", "TimeField", "DecimalField", "UUIDField", "FileField", "ImageField"];

pub(super) struct Model<'a> {
    class: Class<'a>,
    /// Its own and those that it inherits.
    pub(super) fields: Vec<Field<'a>>,
    /// An abstract model has none.
    pub(super) table: Option<String>,
    is_proxy: bool,
}

#[derive(Clone)]
pub(super) struct Field<'a> {
    pub(super) symbol: Symbol<'a>,
    call: Term<'a>,
    /// The class of Django's that it is or extends.
    kind: String,
    /// Its table and its name there.
    pub(super) column: Option<(String, String)>,
}

/// The other end of a relation.
#[derive(Clone, Copy)]
pub(super) enum Related<'a> {
    Own(Symbol<'a>),
    /// Django's own model of users.
    User,
}

impl Related<'_> {
    pub(super) fn ty(self, writer: &mut Writer<'_, '_>) -> ExprId {
        match self {
            Self::Own(model) => writer.link(model),
            Self::User => writer.stub("_DjangoUser", &[]),
        }
    }
}

/// Those that one file has asked about.
#[derive(Default)]
pub(super) struct Models<'a>(FxHashMap<Symbol<'a>, Option<Rc<Model<'a>>>>);

impl<'a> Models<'a> {
    pub(super) fn get(&mut self, reader: &mut Reader<'_, 'a>, class: Symbol<'a>) -> Option<Rc<Model<'a>>> {
        if let Some(known) = self.0.get(&class) {
            return known.clone();
        }
        // Classes may inherit from each other.
        self.0.insert(class, None);
        let model = self.read(reader, class).map(Rc::new);
        self.0.insert(class, model.clone());
        model
    }

    fn read(&mut self, reader: &mut Reader<'_, 'a>, symbol: Symbol<'a>) -> Option<Model<'a>> {
        let class = Some(Class::of(reader, symbol)).filter(|class| !class.libraries.is_empty())?;
        let members = reader.members(symbol);
        let mut fields = Vec::from_iter(members.iter().filter_map(|&member| field(reader, member)));
        let parents = Vec::from_iter(class.own.iter().skip(1).filter_map(|&parent| self.get(reader, parent)));
        if fields.is_empty() && parents.is_empty() && !class.inherits(BASES) {
            return None;
        }
        let meta = members.iter().copied().find(|member| member.name().text == "Meta");
        let options = meta.map(|meta| reader.members(meta)).unwrap_or_default();
        let mut is_set = |name: &str| {
            let option = options.iter().find(|option| option.name().text == name);
            flag(option.and_then(|&option| python::value(reader, option))) == Some(true)
        };
        let (is_abstract, is_proxy) = (is_set("abstract"), is_set("proxy"));
        let table = match meta.and_then(|meta| python::attribute(reader, meta, "db_table")) {
            _ if is_abstract => None,
            _ if is_proxy => parents.iter().find_map(|parent| parent.table.clone()),
            Some(given) => reader.string(given),
            None => Some(format!("{}_{}", app_label(reader, symbol), symbol.name().text.to_lowercase())),
        };
        // The nearest concrete parent knows the table of what it has from an abstract one.
        let (concrete, abstracts): (Vec<_>, Vec<_>) = parents.iter().partition(|parent| parent.table.is_some());
        for inherited in concrete.into_iter().chain(abstracts).flat_map(|parent| &parent.fields) {
            let name = inherited.symbol.name().text;
            if !fields.iter().any(|it| it.symbol.name().text == name) {
                fields.push(inherited.clone());
            }
        }
        for field in fields.iter_mut().filter(|it| it.column.is_none() && it.kind != "ManyToManyField") {
            let suffix = if field.is_relation() { "_id" } else { "" };
            let given = string_keyword(reader, field.call, "db_column");
            field.column = table.clone().zip(given.or_else(|| Some(format!("{}{suffix}", field.symbol.name().text))));
        }
        Some(Model { class, fields, table, is_proxy })
    }
}

impl<'a> Model<'a> {
    /// The columns of its own table, each with its field. Django adds a key where none is declared.
    fn columns(&self) -> Vec<(&str, &str, Option<&Field<'a>>)> {
        let Some(table) = self.table.as_deref().filter(|_| !self.is_proxy) else { return Vec::new() };
        let all =
            self.fields.iter().filter_map(|it| it.column.as_ref().map(|(table, name)| (&**table, &**name, Some(it))));
        let (mut own, of_parents): (Vec<_>, Vec<_>) = all.partition(|column| column.0 == table);
        if of_parents.is_empty() && !self.fields.iter().any(|it| flag(keyword(it.call, "primary_key")) == Some(true)) {
            own.push((table, "id", None));
        }
        own
    }
}

impl<'a> Field<'a> {
    fn is_relation(&self) -> bool {
        matches!(&*self.kind, "ForeignKey" | "OneToOneField" | "ManyToManyField")
    }

    /// Where it stands in a model of the home file, which may inherit it.
    fn place(&self, model: Symbol<'a>) -> Site {
        site_of(if owner_of(self.symbol) == Some(model) { self.symbol } else { model })
    }

    /// `model` is the one that has it, or inherits it.
    pub(super) fn related(&self, writer: &mut Writer<'_, 'a>, model: Symbol<'a>) -> Option<Related<'a>> {
        let to = self.is_relation().then(|| writer.argument(self.call, 0, "to"))??;
        named(writer, to, model)
    }
}

fn field<'a>(reader: &mut Reader<'_, 'a>, symbol: Symbol<'a>) -> Option<Field<'a>> {
    let is_named = |name: &str| name.ends_with("Field") || name.ends_with("ForeignKey") && !name.starts_with("Generic");
    let call = python::value(reader, symbol).map(|value| reader.follow(value))?;
    if !python::is_call(call) || !is_named(call.name()) {
        return None;
    }
    let paths = match Class::named(reader, call.callee()) {
        Some(class) => class.libraries,
        None => reader.paths(call.file, call.id),
    };
    let path = paths.iter().find(|path| crate::reader::matches_any(path, FIELDS))?;
    // A class of the project's may give its values any type.
    let kind = path
        .rsplit('.')
        .next()
        .filter(|&kind| kind == call.name() || !TEXTS.contains(&kind) && !VALUES.contains(&kind));
    Some(Field { symbol, call, kind: kind.unwrap_or("Field").into(), column: None })
}

/// The name of the package that has `models`, unless `Meta` or its `AppConfig` gives another.
fn app_label<'a>(reader: &mut Reader<'_, 'a>, model: Symbol<'a>) -> String {
    let path = format!("/{}", model.file.path());
    let folder = path.rsplit_once("/models/").or(path.rsplit_once('/')).map_or("", |(folder, _)| folder);
    let config = reader.file(format!("{folder}/apps.py").trim_start_matches('/'));
    let configs = config.map(|file| reader.members(Symbol { file, def: DefId::NONE })).unwrap_or_default();
    let own = reader.member(model, "Meta").and_then(|meta| string_attribute(reader, meta, "app_label"));
    let given = own.or_else(|| configs.into_iter().find_map(|config| string_attribute(reader, config, "label")));
    given.unwrap_or_else(|| folder.rsplit('/').next().unwrap_or_default().into())
}

fn topic(label: &str) -> String {
    format!("Django model {}", label.to_lowercase())
}

/// The model that is called `app.Name`.
pub(super) fn labelled<'a>(writer: &mut Writer<'_, 'a>, label: &str) -> Option<Related<'a>> {
    match &writer.announced(&topic(label))[..] {
        [Announcement { symbol: Some(Address { file, name, .. }), .. }] => {
            let file = writer.file(file)?;
            writer.member(Symbol { file, def: DefId::NONE }, name).map(Related::Own)
        }
        [] if label == "auth.User" => Some(Related::User),
        _ => None,
    }
}

/// The model that a class or a string names, as seen from the model `from`.
pub(super) fn named<'a>(writer: &mut Writer<'_, 'a>, term: Term<'a>, from: Symbol<'a>) -> Option<Related<'a>> {
    let term = writer.follow(term);
    match writer.string(term) {
        Some(name) if name == "self" => Some(Related::Own(from)),
        Some(name) if name.contains('.') => labelled(writer, &name),
        Some(name) => {
            let app = app_label(writer, from);
            labelled(writer, &format!("{app}.{name}"))
        }
        None if writer.is(term, &["django.conf.settings.AUTH_USER_MODEL", "django.contrib.auth.get_user_model"]) => {
            settings::user_model(writer)
        }
        None if writer.is(term, &[USER]) => Some(Related::User),
        None => python::class_named(writer, term).map(Related::Own),
    }
}

pub(super) fn announce(reader: &mut Reader<'_, '_>, out: &mut Announcements) {
    let (module, mut models, mut steps) = (reader.own(DefId::NONE), Models::default(), Vec::new());
    for symbol in reader.members(module) {
        let is_class = symbol.row().is_some_and(|def| def.kind() == Kind::Class);
        let Some(model) = is_class.then(|| models.get(reader, symbol)).flatten() else { continue };
        out.add(&topic(&format!("{}.{}", app_label(reader, symbol), symbol.name().text)), Announcement::of(symbol));
        let columns = model.columns();
        steps.extend(columns.first().map(|it| Step::add(it.0, "", "", site_of(symbol).line)));
        for (table, column, field) in columns {
            let ty = field.map_or("AutoField", |it| it.call.name());
            steps.push(Step::add(table, column, ty, field.map_or(site_of(symbol), |it| it.place(symbol)).line));
        }
    }
    out.alter(reader, Source::Listing, steps);
}

pub(super) fn derive<'a>(writer: &mut Writer<'_, 'a>, models: &mut Models<'a>, class: Symbol<'a>) {
    let Some(model) = models.get(writer, class) else { return };
    let stub = writer.stub("_DjangoModel", &[]);
    python::extend(writer, class, stub);
    managers::bind(writer, class);
    signals::of_model(writer, class);
    for field in &model.fields {
        let (owner, related) = (owner_of(field.symbol).unwrap_or(class), field.related(writer, class));
        if owner == class {
            add_type(writer, class, field, related);
        }
        // A field of an abstract model is a field of each of its heirs.
        let heirs = model.class.own.iter().skip(1).filter_map(|&parent| models.get(writer, parent));
        let is_taken = Vec::from_iter(heirs).iter().any(|it| it.table.is_some() && it.class.own.contains(&owner));
        if let Some(related) = related.filter(|_| model.table.is_some() && !is_taken) {
            add_reverse(writer, class, field, related, field.place(class));
        }
    }
    let columns = model.columns();
    columns.first().into_iter().for_each(|it| writer.reads(site_of(class), Shared::Table(it.0)));
    for (table, column, field) in columns {
        field.into_iter().for_each(|field| writer.reads(field.place(class), Shared::Column(table, column)));
    }
}

/// The value of one record of a model, or of the manager of several.
fn end(writer: &mut Writer<'_, '_>, model: ExprId, is_many: bool) -> ExprId {
    if is_many { writer.member_of(model, managers::DEFAULT) } else { writer.instance(model) }
}

fn add_type<'a>(writer: &mut Writer<'_, 'a>, class: Symbol<'a>, field: &Field<'a>, related: Option<Related<'a>>) {
    let ty = match related {
        Some(related) => related.ty(writer),
        None if TEXTS.contains(&&*field.kind) => writer.stub("str", &[]),
        None if VALUES.contains(&&*field.kind) => writer.stub("_DjangoValue", &[]),
        None => return,
    };
    let value = end(writer, ty, field.kind == "ManyToManyField");
    writer.bind(scope_of(class), field.symbol.name().text, field.symbol.def, value);
    let is_string = writer.argument(field.call, 0, "to").is_some_and(|to| to.literal().is_some());
    if let (Some(Related::Own(other)), true) = (related, is_string) {
        writer.refer(site_of(field.symbol), Role::Type, other.name().text, ty);
    }
}

/// The other model gains a member, which is defined where the relation is.
fn add_reverse<'a>(
    writer: &mut Writer<'_, 'a>,
    class: Symbol<'a>,
    field: &Field<'a>,
    related: Related<'a>,
    site: Site,
) {
    let (model, is_many) = (class.name().text.to_lowercase(), field.kind != "OneToOneField");
    let given = match keyword(field.call, "related_name") {
        Some(name) => Some(writer.string(name).unwrap_or_else(|| "+".into())),
        None => writer.member(class, "Meta").and_then(|meta| string_attribute(writer, meta, "default_related_name")),
    };
    let name = given.unwrap_or_else(|| if is_many { format!("{model}_set") } else { model.clone() });
    if name.ends_with('+') {
        return;
    }
    let name = name.replace("%(class)s", &model).replace("%(app_label)s", &app_label(writer, class));
    let (qualifier, extended) =
        if let Related::Own(it) = related { (it.name().text, it.name().text) } else { ("User", "_DjangoUser") };
    let signature = format!("{name}: the reverse of {}.{}", class.name().text, field.symbol.name().text);
    let def = writer.define(Definition {
        qualifier,
        signature: &signature,
        ..Definition::new(Kind::Field, &name, site.line)
    });
    let mut extension = Scope::new(ScopeKind::Extension, ScopeId::FILE);
    (extension.path, extension.subject) = (writer.str(extended), related.ty(writer));
    let scopes = &mut writer.tables().scopes;
    let scope = ScopeId(scopes.len() as u32);
    scopes.push(extension);
    let (own, forward) = (writer.link(class), writer.link(field.symbol));
    let value = end(writer, own, is_many);
    writer.bind(scope, &name, def, value);
    writer.refer(Site { within: def, ..site }, Role::Value, field.symbol.name().text, forward);
}
